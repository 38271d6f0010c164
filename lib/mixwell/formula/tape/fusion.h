#pragma once

#include "mixwell/formula/tape/instruction.h"
#include "mixwell/simd/native/code.h"

namespace mixwell::formula {

/// A program for one number of chains, in which machine code stands for the runs of cheap loops. It has an
/// order and a layout of scratch space of its own.
struct Fusion {
  /// The table has these pointers, and then those to constants.
  static constexpr std::size_t scratch_pointer = 0, numbers_pointer = 1, first_caller_pointer = 2;

  /// Instructions of a group that works in tiles. Their table has a pointer for each place of the group.
  struct InTile {
    std::size_t first = 0, end = 0;
    std::size_t routine = 0;  // for a whole tile; the next is for the last, which may be shorter
    /// The temporaries of one tile that it stores. They need space that none of its arguments has had.
    std::vector<std::size_t> stored;
  };

  /// One of the program's groups, or if that is empty, one of the routines.
  struct Piece {
    std::size_t number = 0;
    std::vector<Instruction> group;
    std::vector<InTile> in_tiles;
  };

  std::vector<Piece> pieces;
  std::shared_ptr<const simd::native::Code> code;
  std::vector<const double*> table;  // a tape fills in the pointers to scratch space and the caller's arrays
  /// Constants of one element. They are not in the code, which the points of a sweep can therefore share.
  std::vector<double> numbers;
  std::size_t scratch_size = 0;
};

/// Null if there is no machine code for it, or nothing to gain.
[[nodiscard]] std::unique_ptr<const Fusion> fuse(std::span<const Instruction> instructions,
                                                 std::vector<std::size_t> temporary_sizes,
                                                 std::size_t caller_arrays, std::size_t chains);

}  // namespace mixwell::formula
