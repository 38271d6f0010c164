#include "mixwell/simd/series.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mixwell/simd/series.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mixwell::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::size_t;
using Tag = hn::CappedTag<double, 8>;
using Vector = hn::Vec<Tag>;
constexpr size_t lanes = hn::MaxLanes(Tag{});

/// `Count` sums over the whole blocks of `Block` terms below `size`. Each has `Block` partial sums, whatever
/// the width of a vector. `add(sum, which, t)` adds the terms from t on to a vector of them.
template <size_t Count, size_t Block, class Add>
HWY_INLINE std::array<double, Count> sum_blocks(size_t size, Add add) {
  constexpr size_t vectors = Block / lanes;
  Vector sums[Count * vectors];
  for (Vector& sum : sums) sum = hn::Zero(Tag{});
  for (size_t t = 0; t + Block <= size; t += Block) {
#pragma GCC unroll 32
    for (size_t n = 0; n < Count * vectors; ++n) sums[n] = add(sums[n], n / vectors, t + n % vectors * lanes);
  }
  std::array<double, Count * Block> parts{};
  for (size_t n = 0; n < Count * vectors; ++n) hn::StoreU(sums[n], Tag{}, &parts[n * lanes]);
  std::array<double, Count> totals{};
  for (size_t which = 0; which < Count; ++which) {
    double* part = &parts[which * Block];
#pragma GCC unroll 4
    for (size_t half = Block / 2; half > 0; half /= 2) {
      for (size_t i = 0; i < half; ++i) part[i] += part[i + half];
    }
    totals[which] = part[0];
  }
  return totals;
}

constexpr size_t long_block = 16;

HWY_INLINE double scaled_mean(const double* x, size_t size, double scale) {
  const Tag d;
  // Measured from its first value, a constant series sums to exactly 0.
  const double first = x[0] * scale;
  auto [sum] = sum_blocks<1, long_block>(size, [&](Vector partial, size_t, size_t t) HWY_ATTR {
    return hn::Add(partial, hn::MulSub(hn::LoadU(d, x + t), hn::Set(d, scale), hn::Set(d, first)));
  });
  for (size_t t = size - size % long_block; t < size; ++t) sum += x[t] * scale - first;
  return first + sum / static_cast<double>(size);
}

/// As integers, the sizes of doubles keep their order, and NaN comes after infinity.
double find_largest_size(const double* x, size_t size) {
  constexpr std::int64_t without_sign = std::numeric_limits<std::int64_t>::max();
  std::int64_t largest = 0;
  for (size_t t = 0; t < size; ++t)
    largest = std::max(largest, std::bit_cast<std::int64_t>(x[t]) & without_sign);
  return std::bit_cast<double>(largest);
}

void sum_steps_and_deviations(const double* x, size_t size, double scale, double* sums) {
  const Tag d;
  const double mean = scaled_mean(x, size, scale);
  auto [steps, deviations] =
      sum_blocks<2, long_block>(size - 1, [&](Vector partial, size_t which, size_t t) HWY_ATTR {
        const Vector from = which == 0 ? hn::Mul(hn::LoadU(d, x + t), hn::Set(d, scale)) : hn::Set(d, mean);
        const Vector difference = hn::MulSub(hn::LoadU(d, x + t + 1), hn::Set(d, scale), from);
        return hn::MulAdd(difference, difference, partial);
      });
  for (size_t t = size - (size - 1) % long_block; t < size; ++t) {
    steps += std::pow(x[t] * scale - x[t - 1] * scale, 2);
    deviations += std::pow(x[t] * scale - mean, 2);
  }
  sums[0] = steps;
  sums[1] = deviations + std::pow(x[0] * scale - mean, 2);
}

Centring centre_series(double* x, size_t size) {
  const Tag d;
  const size_t tail = size - size % long_block;
  const double mean = scaled_mean(x, size, 1);
  auto [squares] = sum_blocks<1, long_block>(size, [&](Vector partial, size_t, size_t t) HWY_ATTR {
    const Vector deviation = hn::Sub(hn::LoadU(d, x + t), hn::Set(d, mean));
    hn::StoreU(deviation, d, x + t);
    return hn::MulAdd(deviation, deviation, partial);
  });
  for (size_t t = tail; t < size; ++t) {
    x[t] -= mean;
    squares += x[t] * x[t];
  }
  return {mean, squares};
}

void sum_lagged_products(const double* x, size_t size, size_t first_lag, double* products) {
  constexpr size_t block = 8;
  const Tag d;
  const size_t last_lag = first_lag + lags_a_pass - 1;
  const size_t shared = size > last_lag ? size - last_lag : 0;
  const auto sums = sum_blocks<lags_a_pass, block>(shared, [&](Vector partial, size_t k, size_t t) HWY_ATTR {
    return hn::MulAdd(hn::LoadU(d, x + t), hn::LoadU(d, x + t + first_lag + k), partial);
  });
  for (size_t k = 0; k < lags_a_pass; ++k) {
    double rest = 0;
    for (size_t t = shared - shared % block; t + first_lag + k < size; ++t)
      rest += x[t] * x[t + first_lag + k];
    products[k] = sums[k] + rest;
  }
}

}  // namespace
}  // namespace mixwell::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixwell::simd {

HWY_EXPORT(centre_series);
HWY_EXPORT(find_largest_size);
HWY_EXPORT(sum_steps_and_deviations);
HWY_EXPORT(sum_lagged_products);

double largest_size(std::span<const double> series) {
  if (series.empty()) return std::numeric_limits<double>::quiet_NaN();
  return HWY_DYNAMIC_DISPATCH(find_largest_size)(series.data(), series.size());
}

std::array<double, 2> squared_steps_and_deviations(std::span<const double> series, double scale) {
  std::array<double, 2> sums{};
  HWY_DYNAMIC_DISPATCH(sum_steps_and_deviations)(series.data(), series.size(), scale, sums.data());
  return sums;
}

Centring centre(std::span<double> series) {
  return HWY_DYNAMIC_DISPATCH(centre_series)(series.data(), series.size());
}

std::array<double, lags_a_pass> lagged_products(std::span<const double> series, std::size_t first_lag) {
  std::array<double, lags_a_pass> products{};
  HWY_DYNAMIC_DISPATCH(sum_lagged_products)(series.data(), series.size(), first_lag, products.data());
  return products;
}

}  // namespace mixwell::simd
#endif
