#pragma once

#include <vector>

#include "mixwell/random/stream.h"
#include "mixwell/simd/buffer.h"
#include "mixwell/simd/loop.h"
#include "mixwell/simd/trials.h"

namespace mixwell {

/// Draws an array of variates that need rejection sampling. Each is NaN if a parameter is outside its range.
class Rejection {
 public:
  Rejection(simd::Trial trial, simd::Grid grid);

  /// The caller fills these, [element][chain], before each draw.
  [[nodiscard]] double* parameter(std::size_t which) { return parameters_[which].data(); }

  void draw(Stream& stream, double* out);

 private:
  std::size_t chains_;
  simd::TrialLoop loop_;
  std::array<Variate, 2> variates_;
  std::array<simd::Buffer, 2> parameters_, noise_;
  simd::Buffer retried_;
  std::vector<std::size_t> pending_;
};

}  // namespace mixwell
