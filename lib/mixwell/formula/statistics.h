#pragma once

#include "mixwell/formula/functions.h"

namespace mixwell::formula {

/// An array read as draws: [chain, draw, ...], or a vector as one chain.
struct Pooling {
  explicit Pooling(const Shape& shape);

  std::size_t chains = 1;
  std::size_t draws = 1;
  Shape rest;

  [[nodiscard]] std::size_t count() const { return chains * draws; }
};

}  // namespace mixwell::formula
