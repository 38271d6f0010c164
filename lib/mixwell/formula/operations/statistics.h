#pragma once

#include "mixwell/formula/operations/functions.h"

namespace mixwell::formula {

/// An array read as draws: [chain, draw, ...], or a vector as one chain.
struct Pooling {
  explicit Pooling(const Shape& shape);

  std::size_t chains = 1;
  std::size_t draws = 1;
  Shape rest;

  [[nodiscard]] std::size_t count() const { return chains * draws; }
};

/// A reduction, as a function of two numbers applied to each element of an array and the result so far.
struct Fold {
  std::string_view pair;
  Value array;
};
/// Empty unless `node` is the least, the greatest or the product of an array.
[[nodiscard]] Fold as_fold(Value node);
/// Whether `node` only finds the element that `min` or `max` then reads.
[[nodiscard]] bool locates_extreme(Value node);

}  // namespace mixwell::formula
