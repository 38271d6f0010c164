#include "mixwell/simd/logistic.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mixwell/simd/logistic.cpp"
#include <hwy/foreach_target.h>

#include "mixwell/simd/functions-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixwell::simd::HWY_NAMESPACE {
namespace {

// Every sum has 8 parts whatever the width of a vector, and row i adds to part i % 8.
constexpr std::size_t parts = 8;
constexpr std::size_t groups = logistic_block / parts;
using Tag = hn::CappedTag<double, parts>;
using Parts = std::array<double, parts>;

double total(const double* p) { return ((p[0] + p[4]) + (p[2] + p[6])) + ((p[1] + p[5]) + (p[3] + p[7])); }

/// exp(-|x|), or 0 where that is subnormal. With no overflow to fear, it takes half the work of `exp_of`.
HWY_INLINE hn::Vec<Tag> decay(hn::Vec<Tag> signed_x) {
  const Tag d;
  const hn::RebindToUnsigned<Tag> bits;
  const auto x = hn::Or(signed_x, hn::SignBit(d));
  // The addition rounds to a whole number, and leaves in the lowest bits the exponent of that power of two.
  const auto rounder = hn::Set(d, 0x1.8p52 + 1023);
  const auto exponent = hn::MulAdd(x, hn::Set(d, std::numbers::log2e), rounder);
  const auto halvings = hn::Sub(rounder, exponent);
  const auto r = hn::MulAdd(halvings, hn::Set(d, 1.90821492927058770002e-10),
                            hn::MulAdd(halvings, hn::Set(d, 6.93147180369123816490e-01), x));
  // Taylor's series, economised for |r| up to log(2) / 2.
  const auto near_one =
      polynomial(d, r, 1, 1, 0.5000000000000001, 0.1666666666666667, 0.04166666666662413,
                 0.008333333333326136, 0.001388888891721154, 0.00019841269874817515, 2.4801521299750923e-05,
                 2.75572554044176e-06, 2.7620086491464514e-07, 2.5105215165649368e-08);
  const auto power = hn::BitCast(d, hn::ShiftLeft<52>(hn::BitCast(bits, exponent)));
  return hn::IfThenZeroElse(hn::Lt(x, hn::Set(d, -708.0)), hn::Mul(near_one, power));
}

/// One vector's worth of each group of a block. As log(1 + exp(x)) = max(x, 0) + log(1 + exp(-|x|)), the
/// logarithms can wait until many of their arguments have been multiplied.
HWY_INLINE void add_lanes(const double* block, std::size_t next_block, std::span<const double> coefficients,
                          const double* offsets, double* slopes, double* maxima, double* products,
                          double* gradient) {
  const Tag d;
  const auto one = hn::Set(d, 1.0);
  hn::Vec<Tag> x[groups];
#pragma GCC unroll 8
  for (std::size_t g = 0; g < groups; ++g) x[g] = hn::LoadU(d, offsets + g * parts);
  for (std::size_t j = 0; j < coefficients.size(); ++j) {
#pragma GCC unroll 8
    for (std::size_t g = 0; g < groups; ++g)
      x[g] =
          hn::MulAdd(hn::LoadU(d, block + j * logistic_block + g * parts), hn::Set(d, coefficients[j]), x[g]);
  }
  auto maximum = hn::LoadU(d, maxima);
  auto product = hn::LoadU(d, products);
#pragma GCC unroll 8
  for (auto& each : x) {
    const auto negative = hn::Lt(each, hn::Zero(d));
    const auto small = decay(each);
    maximum = hn::Add(maximum, hn::IfThenZeroElse(negative, each));
    product = hn::Mul(product, hn::Add(one, small));
    each = hn::Div(hn::IfThenElse(negative, small, one), hn::Add(one, small));
  }
  hn::StoreU(maximum, d, maxima);
  hn::StoreU(product, d, products);
  if (slopes != nullptr) {
#pragma GCC unroll 8
    for (std::size_t g = 0; g < groups; ++g) hn::StoreU(x[g], d, slopes + g * parts);
  }
  for (std::size_t j = 0; j < coefficients.size(); ++j) {
    auto sum = hn::LoadU(d, gradient + j * parts);
#pragma GCC unroll 8
    for (std::size_t g = 0; g < groups; ++g) {
      const double* column = block + j * logistic_block + g * parts;
      hwy::Prefetch(column + next_block);
      sum = hn::MulAdd(hn::LoadU(d, column), x[g], sum);
    }
    hn::StoreU(sum, d, gradient + j * parts);
  }
}

double sum_blocks(const double* predictors, std::span<const double> coefficients,
                  std::span<const double> offsets, double* slopes, double* gradient, double* scratch) {
  constexpr std::size_t rows_a_logarithm = 512;  // each at most doubles the product
  const std::size_t width = coefficients.size();
  std::fill_n(scratch, width * parts, 0);
  Parts maxima{};
  double logarithms = 0;
  for (std::size_t row = 0; row < offsets.size();) {
    Parts p;
    p.fill(1);
    for (const std::size_t end = std::min(offsets.size(), row + rows_a_logarithm); row < end;
         row += logistic_block) {
      const std::size_t next_block = row + logistic_block < offsets.size() ? width * logistic_block : 0;
      for (std::size_t lane = 0; lane < parts; lane += hn::Lanes(Tag())) {
        add_lanes(predictors + row * width + lane, next_block, coefficients, &offsets[row + lane],
                  slopes == nullptr ? nullptr : slopes + row + lane, &maxima[lane], &p[lane], scratch + lane);
      }
    }
    logarithms += std::log(((p[0] * p[4]) * (p[2] * p[6])) * ((p[1] * p[5]) * (p[3] * p[7])));
  }
  for (std::size_t j = 0; j < width; ++j) gradient[j] = total(scratch + j * parts);
  return total(maxima.data()) + logarithms;
}

}  // namespace
}  // namespace mixwell::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixwell::simd {

HWY_EXPORT(sum_blocks);

double sum_log1p_exp(const double* predictors, std::span<const double> coefficients,
                     std::span<const double> offsets, double* slopes, double* gradient, double* scratch) {
  return HWY_DYNAMIC_DISPATCH(sum_blocks)(predictors, coefficients, offsets, slopes, gradient, scratch);
}

}  // namespace mixwell::simd
#endif
