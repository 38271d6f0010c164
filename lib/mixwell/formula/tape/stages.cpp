#include "mixwell/formula/tape/stages.h"

#include <map>
#include <set>

#include "mixwell/formula/operations/arrays.h"
#include "mixwell/simd/native/lowering.h"

namespace mixwell::formula {
namespace {

namespace native = simd::native;

class StageScheduler {
 public:
  StageScheduler(std::span<const std::span<const Instruction>> groups, std::size_t chains, bool in_tile)
      : groups_(groups), chains_(chains), in_tile_(in_tile), tasks_(groups.size()) {
    std::optional<std::size_t> last_call;
    for (std::size_t i = 0; i < groups.size(); ++i) {
      tasks_[i].length = fused_length(groups[i][0]);
      for (const Instruction& instruction : groups[i]) note(instruction, i);
      if (std::ranges::any_of(groups[i],
                              [](const Instruction& each) { return !each.loop && !picks_few(each); })) {
        if (last_call) link(*last_call, i, false);
        last_call = i;
      }
      if (tasks_[i].waits_for == 0) ready_.emplace(tasks_[i].length, i);
    }
  }

  /// Whatever is shorter goes first, so that as much as possible is ready when a long stage opens.
  std::vector<GroupsInStage> finish() && {
    std::vector<GroupsInStage> stages;
    while (!ready_.empty()) {
      const std::size_t shortest = ready_.begin()->first;
      const bool picks = shortest > 1 && ready_.rbegin()->first == picking;
      GroupsInStage stage = take_stage(picks ? picking : shortest);
      for (const std::size_t group : stage.groups) release(tasks_[group].after_stage);
      if (stage.length == picking) {
        stage.length = groups_[stage.groups[0]][0].node->size;
      } else if (stage.length > 0 && !gains(stage)) {
        for (const std::size_t group : stage.groups) stages.push_back({0, {group}});
        continue;
      }
      stages.push_back(std::move(stage));
    }
    return stages;
  }

 private:
  static constexpr std::size_t picking = SIZE_MAX;  // stands for a length

  struct Task {
    std::size_t length = 0;
    std::size_t waits_for = 0;
    std::vector<std::size_t> within_stage, after_stage;  // those that wait for it
  };
  struct Written {
    std::size_t size, group;
  };

  [[nodiscard]] std::size_t fused_length(const Instruction& instruction) const {
    if (picks_few(instruction) && native::has_code(simd::Op::copy)) return picking;
    if (!instruction.loop || !native::has_code(*instruction.loop)) return 0;
    if (instruction.tiling.length > 0 && !in_tile_) return 0;
    return instruction.value(reduces(instruction.loop) ? 1 : 0)->size;
  }

  /// Whether it treats every number of a batch alike.
  static bool is_flat(const Instruction& instruction) {
    return !reduces(instruction.loop) && std::ranges::all_of(instruction.arguments, [](Value argument) {
      return argument->constant == (argument->size == 1);
    });
  }

  /// Whether it would be faster than its loops. It is made flat where that helps.
  bool gains(GroupsInStage& stage) const {
    constexpr std::size_t few_numbers = 128, worth_strides = 4, worth_conflicts = 16;
    const auto all = [&](auto test) {
      return std::ranges::all_of(stage.groups, [&](std::size_t group) { return test(groups_[group][0]); });
    };
    const simd::Grid grid{in_tile_ ? tile_length : stage.length, chains_};
    const std::size_t terms = stage.groups.size();
    if (chains_ > 1 && all([](const Instruction& each) { return reduces(each.loop); })) return true;
    if (terms == 1 && grid.elements > 1 && grid.size() > few_numbers) return false;
    const native::Fit fit = native::fit_of(grid);
    if (fit == native::Fit::good) return true;
    if (all(is_flat)) return stage.flat = !in_tile_;
    if (fit == native::Fit::gaps) return true;
    return terms >= (fit == native::Fit::strides ? worth_strides : worth_conflicts);
  }

  void link(std::size_t from, std::size_t to, bool by_element) {
    (by_element ? tasks_[from].within_stage : tasks_[from].after_stage).push_back(to);
    ++tasks_[to].waits_for;
  }

  void note(const Instruction& instruction, std::size_t group) {
    const std::size_t length = tasks_[group].length;
    for (std::size_t i = 1; i <= instruction.in.size(); ++i) {
      const Place& place = instruction.place(i);
      const std::size_t size = instruction.value(i)->size;
      const auto first = writes_.lower_bound({place.kind, place.array, 0});
      // Writes do not overlap.
      for (auto after = writes_.lower_bound({place.kind, place.array, place.offset + size});
           after != first;) {
        const auto& [address, write] = *--after;
        const std::size_t start = std::get<2>(address);
        if (start + write.size <= place.offset) break;
        if (write.group == group) continue;
        link(write.group, group,
             length > 0 && tasks_[write.group].length == length && !reduces(groups_[write.group][0].loop) &&
                 start == place.offset && size == length);
      }
    }
    const Place& out = instruction.out;
    if (instruction.node->size > 0)
      writes_[{out.kind, out.array, out.offset}] = {instruction.node->size, group};
  }

  void release(const std::vector<std::size_t>& waiting) {
    for (const std::size_t group : waiting) {
      if (--tasks_[group].waits_for == 0) ready_.emplace(tasks_[group].length, group);
    }
  }

  GroupsInStage take_stage(std::size_t length) {
    const std::size_t most_terms = length == 0 || length == picking ? 1 : length == 1 ? SIZE_MAX : 128;
    GroupsInStage stage{length};
    for (std::size_t sums = 0; stage.groups.size() < most_terms && sums < native::Stage::most_sums;) {
      const auto next = ready_.lower_bound({length, 0});
      if (next == ready_.end() || next->first != length) break;
      const std::size_t group = stage.groups.emplace_back(ready_.extract(next).value().second);
      sums += reduces(groups_[group][0].loop) ? 1 : 0;
      release(tasks_[group].within_stage);
    }
    return stage;
  }

  std::span<const std::span<const Instruction>> groups_;
  std::size_t chains_;
  bool in_tile_;
  std::vector<Task> tasks_;
  std::map<std::tuple<Place::Kind, std::size_t, std::size_t>, Written> writes_;
  std::set<std::pair<std::size_t, std::size_t>> ready_;  // lengths and groups
};

}  // namespace

bool picks_few(const Instruction& instruction) {
  constexpr std::size_t few = 128;
  if (instruction.loop || instruction.tiling.length > 0) return false;
  const Node& node = *instruction.node;
  if (!node.is(operations::gathering) && node.operation->name != "scatter") return false;
  const Node& positions = *node.arguments[1];
  return positions.constant && std::max(positions.size, node.size) <= few &&
         std::ranges::all_of(positions.values, [](double position) { return position >= 0; });
}

std::vector<GroupsInStage> arrange_stages(std::span<const std::span<const Instruction>> groups,
                                          std::size_t chains) {
  return StageScheduler(groups, chains, false).finish();
}

std::vector<GroupsInStage> arrange_tile(std::span<const Instruction> group, std::size_t chains) {
  std::vector<std::span<const Instruction>> singles;
  for (std::size_t i = 0; i < group.size(); ++i) singles.push_back(group.subspan(i, 1));
  return StageScheduler(singles, chains, true).finish();
}

}  // namespace mixwell::formula
