#pragma once

#include <span>

#include "mixwell/simd/buffer.h"
#include "mixwell/simd/matrix.h"

namespace mixwell::simd {

/// A lower triangular matrix L, laid out for many products with vectors. One copy serves L and its transpose,
/// so that about 100 dimensions stay in the first-level cache. No sum's order depends on a vector's width.
class Triangle {
 public:
  Triangle() = default;
  /// The matrix is square, and what lies above its diagonal is not read.
  explicit Triangle(const ConstMatrixView& lower);

  /// out = L in, and out = Lᵀ in. The two may not overlap.
  void multiply(const double* in, double* out) { apply(multiply_, in, out); }
  void multiply_transposed(const double* in, double* out) { apply(multiply_transposed_, in, out); }

  using Product = void (*)(std::span<const double> tiles, std::span<const double> in, double* out);

 private:
  void apply(Product product, const double* in, double* out);

  std::size_t size_ = 0;
  Buffer tiles_;
  Buffer in_, out_;  // padded to whole tiles
  Product multiply_ = nullptr, multiply_transposed_ = nullptr;
};

}  // namespace mixwell::simd
