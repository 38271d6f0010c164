#include <map>

#include "mixwell/formula/tape/instruction.h"

namespace mixwell::formula {
namespace {

/// Takes instructions in order, and keeps one group open. What does not depend on the group goes before
/// it, and small work on its results waits until it is closed.
class Scheduler {
 public:
  void add(Instruction instruction) {
    const std::size_t length = instruction.tiling.length;
    if (length > 0) {
      if (!group_.empty() && (group_[0].tiling.length != length || waits(instruction))) close();
      instruction.continues = !group_.empty();
      return hold(std::move(instruction), group_);
    }
    if (waits(instruction)) {
      if (instruction.node->size <= longest_untiled && !instruction.node->draws())
        return hold(std::move(instruction), waiting_);
      close();
    }
    done_.push_back(std::move(instruction));
  }

  std::vector<Instruction> finish() && {
    close();
    return std::move(done_);
  }

 private:
  struct Write {
    std::size_t size;
    bool by_tile;
  };
  using Address = std::tuple<Place::Kind, std::size_t, std::size_t>;

  /// Whether it reads something of the open group, other than the tile that has just been written.
  [[nodiscard]] bool waits(const Instruction& instruction) const {
    for (std::size_t i = 1; i <= instruction.in.size(); ++i) {
      const auto [kind, array, offset, unshared] = instruction.place(i);
      // Writes do not overlap, so the last that starts before the end of this read tells all.
      const auto after = writes_.lower_bound({kind, array, offset + instruction.value(i)->size});
      if (after == writes_.begin()) continue;
      const auto& [address, write] = *std::prev(after);
      const auto [its_kind, its_array, start] = address;
      if (its_kind != kind || its_array != array || start + write.size <= offset) continue;
      if (!write.by_tile || !instruction.runs_along(i) || start != offset) return true;
    }
    return false;
  }

  void hold(Instruction instruction, std::vector<Instruction>& list) {
    const Place& out = instruction.out;
    writes_[{out.kind, out.array, out.offset}] = {instruction.node->size, instruction.runs_along(0)};
    list.push_back(std::move(instruction));
  }

  void close() {
    for (std::vector<Instruction>* list : {&group_, &waiting_}) {
      std::ranges::move(*list, std::back_inserter(done_));
      list->clear();
    }
    writes_.clear();
  }

  std::vector<Instruction> done_, group_, waiting_;
  std::map<Address, Write> writes_;  // of the group and of those that wait
};

}  // namespace

void arrange_tiles(std::vector<Instruction>& instructions, std::span<const std::size_t> temporary_sizes) {
  if (std::ranges::none_of(instructions, [](const Instruction& each) { return each.tiling.length > 0; }))
    return;
  Scheduler scheduler;
  for (Instruction& instruction : instructions) scheduler.add(std::move(instruction));
  instructions = std::move(scheduler).finish();

  struct Use {
    const Instruction* group = nullptr;
    bool escapes = false;
    std::vector<Place*> places;
  };
  std::vector<Use> uses(temporary_sizes.size());
  for (const std::span<Instruction> group : groups_of(instructions)) {
    for (Instruction& instruction : group) {
      for (std::size_t i = 0; i <= instruction.in.size(); ++i) {
        Place& place = instruction.place(i);
        if (place.kind != Place::Kind::scratch) continue;
        Use& use = uses[place.array];
        use.escapes = use.escapes || (use.group != nullptr && use.group != group.data()) ||
                      !instruction.runs_along(i) || temporary_sizes[place.array] != instruction.tiling.length;
        use.group = group.data();
        use.places.push_back(&place);
      }
    }
  }
  for (const Use& use : uses) {
    for (Place* place : use.places) place->kind = use.escapes ? Place::Kind::scratch : Place::Kind::tile;
  }
}

}  // namespace mixwell::formula
