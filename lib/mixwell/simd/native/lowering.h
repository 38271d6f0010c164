#pragma once

// A routine as steps on single vectors, before they are given registers.

#include <cstdint>
#include <limits>

#include "mixwell/simd/native/routine.h"

namespace mixwell::simd::native {

/// A sum has this many partial sums, and takes this many elements at a time; see `reduce_row` in loop.cpp.
inline constexpr std::size_t partial_sums = 32, sum_group = 8;

enum class Literal { zero, one, not_a_number, all_but_sign, in_pairs, in_fours = in_pairs + 8 };

struct Address {
  enum class Base : std::uint8_t { table, literals, sums };
  /// What a loop adds to it.
  enum class Index : std::uint8_t { none, chain, element_and_chain, element, partial_sum };

  Base base = Base::table;
  Index index = Index::none;
  std::size_t pointer = 0;  // of the table
  std::size_t offset = 0;   // in numbers

  auto operator<=>(const Address&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// A step's result, by the step's place in the list. Its first lanes serve as a narrower vector.
using Result = std::uint32_t;
inline constexpr Result no_result = std::numeric_limits<Result>::max();

struct Step {
  enum class Kind : std::uint8_t {
    load,  // of `count` numbers, repeated to fill the lanes
    store,
    add,
    subtract,
    multiply,
    divide,
    fused_multiply_add,
    sqrt,
    floor,
    ceil,
    bitwise_and,
    if_equal,  // these compare the first two operands, and give the third or else the fourth
    if_less,
    if_at_most,
    upper_half,
    join,
    broadcast,  // of the first lane
    in_pairs,   // lanes 0, 0, 1, 1
    permute,    // the second operand's lanes, by the first's indices
    // No result passes one of these.
    for_chains,    // `lanes` at a time
    for_elements,  // `lanes` at a time, in a loop of `count` elements in all
    end_chains,
    end_elements,
  };

  Kind kind = Kind::load;
  std::size_t lanes = 1;
  std::array<Result, 4> in{no_result, no_result, no_result, no_result};
  std::size_t count = 0;
  Address address;

  auto operator<=>(const Step&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct Lowered {
  std::vector<Step> steps;
  std::vector<bool> needed;  // for each
  std::size_t sums = 0;      // the numbers that partial sums take in memory
};

/// Whether a term may have this operation, under the instruction set in use.
[[nodiscard]] bool has_code(Op op);

/// How a stage would fare beside Loops, since it goes through all the elements of one vector of chains
/// before the next.
enum class Fit {
  good,
  gaps,      // the chains leave vectors half empty
  strides,   // it would step through more than the cache holds
  conflicts  // and its steps would fall into few of the cache's sets
};
[[nodiscard]] Fit fit_of(Grid grid);

/// For vectors of at most `width` lanes.
[[nodiscard]] Lowered lower(const Routine& routine, std::size_t width);

}  // namespace mixwell::simd::native
