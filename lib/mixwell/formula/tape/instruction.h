#pragma once

// The instructions of a Program, and the passes that arrange them.

#include "mixwell/formula/graph/graph.h"

namespace mixwell::formula {

/// Long arrays are worked through in tiles, so that what one instruction writes is in cache for the next.
inline constexpr std::size_t tile_length = 1024;
inline constexpr std::size_t longest_untiled = 4 * tile_length;

/// Offsets count elements; in a batch, each element takes one number for each chain.
struct Place {
  enum class Kind {
    scratch,
    tile,  // scratch that holds only the current tile
    caller,
    constant,
  } kind = Kind::scratch;
  /// Which of the caller's arrays, inputs first. In scratch, which temporary.
  std::size_t array = 0;
  std::size_t offset = 0;  // within it
  std::size_t start = 0;   // of a temporary, once they are shared out
};

struct Instruction {
  Value node;
  std::optional<simd::Op> loop;
  Values arguments;
  Place out;
  std::vector<Place> in;
  Tiling tiling;           // empty if it works on whole arrays
  bool continues = false;  // it takes each tile straight after the instruction before it

  /// 0 is the result, and the arguments follow.
  [[nodiscard]] Place& place(std::size_t i) { return i == 0 ? out : in[i - 1]; }
  [[nodiscard]] const Place& place(std::size_t i) const { return i == 0 ? out : in[i - 1]; }
  [[nodiscard]] Value value(std::size_t i) const { return i == 0 ? node : arguments[i - 1]; }
  [[nodiscard]] bool runs_along(std::size_t i) const {
    return i == 0 ? tiling.length > 0 && !tiling.reduces : tiling.runs_along(i - 1);
  }
};

/// A group is an instruction with those that continue it. All of a group runs on one tile before the next
/// tile.
template <class Instructions>
auto groups_of(Instructions& instructions) {
  std::vector<decltype(std::span(instructions))> groups;
  for (std::size_t first = 0, end = 1; first < instructions.size(); first = end++) {
    while (end < instructions.size() && instructions[end].continues) ++end;
    groups.push_back(std::span(instructions).subspan(first, end - first));
  }
  return groups;
}

/// Brings together the instructions that can take each tile in turn, and shrinks to one tile the temporaries
/// that never leave such a group. Random instructions keep their order.
void arrange_tiles(std::vector<Instruction>& instructions, std::span<const std::size_t> temporary_sizes);

/// Gives each temporary its start, reusing the space of those that are no longer needed, which keeps a tape
/// in cache. Returns the size of the whole.
[[nodiscard]] std::size_t share_scratch(std::vector<Instruction>& instructions,
                                        std::span<const std::size_t> temporary_sizes);

}  // namespace mixwell::formula
