#include <map>

#include "mixwell/formula/tape/instruction.h"

namespace mixwell::formula {
namespace {

template <class Visit>
void for_temporaries(std::span<Instruction> instructions, Visit visit) {
  for (Instruction& instruction : instructions) {
    // The result comes first, so it never takes the space of one of its own arguments.
    for (std::size_t i = 0; i <= instruction.in.size(); ++i) {
      Place& place = instruction.place(i);
      if (place.kind == Place::Kind::scratch || place.kind == Place::Kind::tile) visit(place);
    }
  }
}

class Space {
 public:
  std::size_t claim(std::vector<std::size_t>& vacant, std::size_t size) {
    if (!vacant.empty()) {
      const std::size_t start = vacant.back();
      vacant.pop_back();
      return start;
    }
    constexpr std::size_t cache_line = 8;
    if (size >= cache_line) end_ = (end_ + cache_line - 1) / cache_line * cache_line;
    return std::exchange(end_, end_ + size);
  }

  [[nodiscard]] std::size_t size() const { return end_; }

 private:
  std::size_t end_ = 0;
};

}  // namespace

std::size_t share_scratch(std::vector<Instruction>& instructions,
                          std::span<const std::size_t> temporary_sizes) {
  std::vector<std::size_t> remaining(temporary_sizes.size());
  for_temporaries(instructions, [&](const Place& place) { ++remaining[place.array]; });
  Space space;
  std::vector<std::optional<std::size_t>> starts(temporary_sizes.size());
  std::map<std::size_t, std::vector<std::size_t>> vacant;  // by size
  std::vector<std::size_t> vacant_tiles;
  std::vector<std::pair<std::size_t, std::size_t>> left;  // needed for as long as their group repeats
  for (const std::span<Instruction> group : groups_of(instructions)) {
    for_temporaries(group, [&](Place& place) {
      const bool tile = place.kind == Place::Kind::tile;
      const std::size_t size = temporary_sizes[place.array];
      auto& start = starts[place.array];
      if (!start) start = tile ? space.claim(vacant_tiles, tile_length) : space.claim(vacant[size], size);
      place.start = *start;
      if (--remaining[place.array] > 0) return;
      tile ? vacant_tiles.push_back(*start) : left.push_back({size, *start});
    });
    for (const auto& [size, start] : left) vacant[size].push_back(start);
    left.clear();
  }
  return space.size();
}

}  // namespace mixwell::formula
