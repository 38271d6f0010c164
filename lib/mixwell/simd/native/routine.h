#pragma once

// Cheap loops, joined into functions of machine code that keep their values in registers. Each gives the
// numbers that the same Loops would give one after another.

#include <compare>
#include <vector>

#include "mixwell/simd/loop.h"

namespace mixwell::simd::native {

/// It starts `offset` numbers after one of the pointers in a table. A routine writes no element twice.
struct Array {
  std::size_t pointer = 0, offset = 0;
  bool by_chain = false;
  bool kept = true;  // otherwise only this routine reads it, and it need not be stored

  auto operator<=>(const Array&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// One element of an array, or as many from there on as the stage is long.
struct Access {
  std::size_t array = 0, element = 0;
  bool by_element = false;

  auto operator<=>(const Access&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct Term {
  Op op = Op::copy;
  Access out;
  std::array<Access, 3> in;

  auto operator<=>(const Term&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// Terms of one length, all of which take an element before any takes the next. So one may read what another
/// writes only at the same element, and then not from memory, and never a sum.
struct Stage {
  static constexpr std::size_t most_sums = 8;

  std::size_t length = 1;
  std::vector<Term> terms;
  /// If there are any, the one term takes for each element of its result these elements of its argument. A
  /// copy takes one, and a sum adds any number to 0, in order.
  std::vector<std::vector<std::size_t>> picks;

  auto operator<=>(const Stage&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct Routine {
  std::size_t chains = 1;
  std::vector<Array> arrays;
  std::vector<Stage> stages;

  auto operator<=>(const Routine&) const = default;  // NOLINT(modernize-use-nullptr)
};

}  // namespace mixwell::simd::native
