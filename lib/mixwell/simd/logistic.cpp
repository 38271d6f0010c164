#include "mixwell/simd/logistic.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <cmath>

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

/// One vector's worth of each group of a block. As log(1 + exp(x)) = max(x, 0) + log(1 + exp(-|x|)), the
/// logarithms can wait until many of their arguments have been multiplied.
HWY_INLINE void add_lanes(const double* block, std::size_t next_block, std::span<const double> coefficients,
                          double* rows, double* maxima, double* products, double* gradient) {
  const Tag d;
  const auto one = hn::Set(d, 1.0);
  hn::Vec<Tag> x[groups];
#pragma GCC unroll 8
  for (std::size_t g = 0; g < groups; ++g) x[g] = hn::LoadU(d, rows + g * parts);
  for (std::size_t j = 0; j < coefficients.size(); ++j) {
#pragma GCC unroll 8
    for (std::size_t g = 0; g < groups; ++g)
      x[g] =
          hn::MulAdd(hn::LoadU(d, block + j * logistic_block + g * parts), hn::Set(d, coefficients[j]), x[g]);
  }
#pragma GCC unroll 8
  for (std::size_t g = 0; g < groups; ++g) {
    const auto negative = hn::Lt(x[g], hn::Zero(d));
    const auto small = exp_of(d, hn::Neg(hn::Abs(x[g])));
    hn::StoreU(hn::Add(hn::LoadU(d, maxima), hn::IfThenZeroElse(negative, x[g])), d, maxima);
    hn::StoreU(hn::Mul(hn::LoadU(d, products), hn::Add(one, small)), d, products);
    x[g] = hn::Div(hn::IfThenElse(negative, small, one), hn::Add(one, small));
    hn::StoreU(x[g], d, rows + g * parts);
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

double sum_blocks(const double* predictors, std::span<const double> coefficients, std::span<double> rows,
                  double* gradient, double* scratch) {
  constexpr std::size_t rows_a_logarithm = 512;  // each at most doubles the product
  const std::size_t width = coefficients.size();
  std::fill_n(scratch, width * parts, 0);
  Parts maxima{};
  double logarithms = 0;
  for (std::size_t row = 0; row < rows.size();) {
    Parts products;
    products.fill(1);
    for (const std::size_t end = std::min(rows.size(), row + rows_a_logarithm); row < end;
         row += logistic_block) {
      const std::size_t next_block = row + logistic_block < rows.size() ? width * logistic_block : 0;
      for (std::size_t lane = 0; lane < parts; lane += hn::Lanes(Tag())) {
        add_lanes(predictors + row * width + lane, next_block, coefficients, &rows[row + lane], &maxima[lane],
                  &products[lane], scratch + lane);
      }
    }
    double product = 1;
    for (const double part : products) product *= part;
    logarithms += std::log(product);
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

double sum_log1p_exp(const double* predictors, std::span<const double> coefficients, std::span<double> rows,
                     double* gradient, double* scratch) {
  return HWY_DYNAMIC_DISPATCH(sum_blocks)(predictors, coefficients, rows, gradient, scratch);
}

}  // namespace mixwell::simd
#endif
