#include "mixwell/simd/triangle.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mixwell/simd/triangle.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "mixwell/simd/fold-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixwell::simd::HWY_NAMESPACE {

// Square tiles, each stored by columns, run down each strip of columns from the diagonal.
constexpr std::size_t side = 8;

namespace {

using std::size_t;
constexpr hn::CappedTag<double, side> d;
using Vector = hn::Vec<decltype(d)>;
constexpr size_t lanes = hn::MaxLanes(d);
constexpr size_t vectors = side / lanes;

void lower_product(std::span<const double> tiles, std::span<const double> in, double* out) {
  const double* tile = tiles.data();
  for (size_t j = 0; j < in.size(); j += side) {
    Vector factors[side];
#pragma GCC unroll 8
    for (size_t k = 0; k < side; ++k) factors[k] = hn::Set(d, in[j + k]);
    for (size_t i = j; i < in.size(); i += side, tile += side * side) {
      for (size_t lane = 0; lane < side; lane += lanes) {
        Vector sum = hn::Mul(hn::LoadU(d, tile + lane), factors[0]);
#pragma GCC unroll 8
        for (size_t k = 1; k < side; ++k)
          sum = hn::MulAdd(hn::LoadU(d, tile + k * side + lane), factors[k], sum);
        hn::StoreU(j == 0 ? sum : hn::Add(hn::LoadU(d, out + i + lane), sum), d, out + i + lane);
      }
    }
  }
}

/// The dot products of `lanes` columns of a strip with `in`, each in `side` partial sums.
HWY_INLINE void column_dots(const double* columns, std::span<const double> in, double* out) {
  Vector sums[side];
#pragma GCC unroll 8
  for (Vector& sum : sums) sum = hn::Zero(d);
  for (size_t i = 0; i < in.size(); i += side) {
#pragma GCC unroll 8
    for (size_t n = 0; n < side; ++n) {
      sums[n] = hn::MulAdd(hn::LoadU(d, columns + i * side + n * lanes),
                           hn::LoadU(d, &in[i + n % vectors * lanes]), sums[n]);
    }
  }
#pragma GCC unroll 8
  for (size_t k = 0; k < lanes; ++k) {
    for (size_t half = vectors / 2; half > 0; half /= 2) {
      for (size_t n = k * vectors; n < k * vectors + half; ++n) sums[n] = hn::Add(sums[n], sums[n + half]);
    }
    out[k] = fold<lanes>(sums[k * vectors]);
  }
}

/// It starts with the strips that the other product read last.
void upper_product(std::span<const double> tiles, std::span<const double> in, double* out) {
  const double* strip = tiles.data() + tiles.size();
  for (size_t height = side; height <= in.size(); height += side) {
    strip -= height * side;
    for (size_t k = 0; k < side; k += lanes)
      column_dots(strip + k * side, in.last(height), out + in.size() - height + k);
  }
}

}  // namespace

Triangle::Product choose_product(bool transposed) { return transposed ? upper_product : lower_product; }

}  // namespace mixwell::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixwell::simd {

using HWY_NAMESPACE::side;

HWY_EXPORT(choose_product);

Triangle::Triangle(const ConstMatrixView& lower)
    : size_(lower.rows),
      in_((size_ + side - 1) / side * side),
      out_(in_.size()),
      multiply_(HWY_DYNAMIC_DISPATCH(choose_product)(false)),
      multiply_transposed_(HWY_DYNAMIC_DISPATCH(choose_product)(true)) {
  const std::size_t padded = in_.size();
  tiles_.resize(padded * (padded + side) / 2);
  double* strip = tiles_.data();
  for (std::size_t first = 0; first < size_; strip += (padded - first) * side, first += side) {
    for (std::size_t j = first; j < std::min(first + side, size_); ++j) {
      for (std::size_t i = j; i < size_; ++i)
        strip[((i - first) / side * side + j % side) * side + i % side] = lower.data[i + j * lower.stride];
    }
  }
}

void Triangle::apply(Product product, const double* in, double* out) {
  if (in_.size() == size_) return product(tiles_, {in, size_}, out);
  std::copy_n(in, size_, in_.data());
  product(tiles_, in_, out_.data());
  std::copy_n(out_.data(), size_, out);
}

}  // namespace mixwell::simd
#endif
