#pragma once

#include "mixwell/formula/tape/instruction.h"

namespace mixwell::formula {

/// Groups of instructions, by their numbers, that make one stage of machine code; or one that has none.
struct GroupsInStage {
  std::size_t length = 0;  // 0 for the latter
  std::vector<std::size_t> groups;
  bool flat = false;  // it takes the whole batch as one long chain
};

/// Whether it is a gather or a scatter with a few constant positions. In a stage, it is alone.
[[nodiscard]] bool picks_few(const Instruction& instruction);

/// Puts a program in an order that makes stages few and long. Only what can neither draw nor fail is
/// moved past the rest, so
/// variates are drawn, and errors met, as before.
[[nodiscard]] std::vector<GroupsInStage> arrange_stages(std::span<const std::span<const Instruction>> groups,
                                                        std::size_t chains);

/// The same for the instructions of a group that works in tiles, each of which counts as a group.
[[nodiscard]] std::vector<GroupsInStage> arrange_tile(std::span<const Instruction> group, std::size_t chains);

}  // namespace mixwell::formula
