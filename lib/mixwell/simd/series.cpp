#include "mixwell/simd/series.h"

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

Centring centre_series(double* x, size_t size) {
  constexpr size_t block = 16;
  const Tag d;
  const size_t tail = size - size % block;
  // Measured from its first value, a constant series sums to exactly 0.
  const double first = x[0];
  auto [sum] = sum_blocks<1, block>(size, [&](Vector partial, size_t, size_t t) HWY_ATTR {
    return hn::Add(partial, hn::Sub(hn::LoadU(d, x + t), hn::Set(d, first)));
  });
  for (size_t t = tail; t < size; ++t) sum += x[t] - first;
  const double mean = first + sum / static_cast<double>(size);
  auto [squares] = sum_blocks<1, block>(size, [&](Vector partial, size_t, size_t t) HWY_ATTR {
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
HWY_EXPORT(sum_lagged_products);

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
