#pragma once

// Recognises a long array that is linear in a few numbers, as the predictor of a regression is.

#include "mixwell/formula/graph/graph.h"

namespace mixwell::formula {

/// The array is offset + design @ coefficients + group_weight * effects[groups], and only the coefficients
/// and the effects vary. Wherever a constant has a number for each row, a scalar may stand.
struct Affine {
  Value offset;
  /// Pairs of constants: some columns of the design, and a weight for each of their rows.
  Values design;
  Value coefficients;
  Value effects, groups, group_weight;  // empty if there are no groups; `groups` count from 0
};

/// Empty if the array is not of this form, or has more than a few hundred coefficients.
[[nodiscard]] std::optional<Affine> as_affine(Value array);

/// Calls `store(row, column, value)` for the whole of a design, given as a step's arguments.
template <class Store>
void for_design(std::span<const Argument> design, std::size_t rows, Store store) {
  std::size_t column = 0;
  for (std::size_t i = 0; i < design.size(); i += 2) {
    const Argument& block = design[i];
    const Argument& weight = design[i + 1];
    for (std::size_t first = 0; first < block.size; first += rows, ++column) {
      for (std::size_t row = 0; row < rows; ++row)
        store(row, column, block(block.size == 1 ? 0 : first + row) * weight(weight.size == 1 ? 0 : row));
    }
  }
}

}  // namespace mixwell::formula
