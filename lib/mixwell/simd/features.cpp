#include "mixwell/simd/features.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mixwell/simd/features.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mixwell::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::size_t;

struct Features {
  static constexpr size_t sums = 8;
  Standardisation how;
  const double* values;
  double* out;

  template <class D, class V>
  HWY_INLINE void add(D d, size_t i, V* sum) const {
    const V value = hn::LoadU(d, values + i);
    const V free = hn::Mul(hn::Sub(value, hn::Set(d, how.centre)), hn::Set(d, how.factor));
    const V limit = hn::Set(d, how.cut_off);
    const V z = hn::IfThenElse(hn::Gt(hn::Abs(free), limit), hn::CopySignToAbs(limit, free), free);
    hn::StoreU(z, d, out + i);
    sum[0] = hn::Add(sum[0], z);
    sum[1] = hn::MulAdd(z, z, sum[1]);
    sum[2] = hn::Add(sum[2], hn::Abs(z));
    sum[3] = hn::MulAdd(z, hn::Abs(z), sum[3]);
#pragma GCC unroll 4
    for (size_t tail = 0; tail < 4; ++tail) {
      const V edge = hn::Set(d, how.tails[tail]);
      const auto inside = tail % 2 == 0 ? hn::Lt(value, edge) : hn::Gt(value, edge);
      sum[4 + tail] = hn::IfThenElse(inside, hn::Add(sum[4 + tail], hn::Set(d, 1.0)), sum[4 + tail]);
    }
  }
};

struct Products {
  static constexpr size_t sums = 2;
  const double* a;
  const double* b;

  template <class D, class V>
  HWY_INLINE void add(D d, size_t i, V* sum) const {
    const V product = hn::Mul(hn::LoadU(d, a + i), hn::LoadU(d, b + i));
    sum[0] = hn::Add(sum[0], product);
    sum[1] = hn::Add(sum[1], hn::Abs(product));
  }
};

struct SquaredGaps {
  static constexpr size_t sums = 2;
  const double* a;
  const double* b;

  template <class D, class V>
  HWY_INLINE void add(D d, size_t i, V* sum) const {
    const V gap = hn::Sub(hn::LoadU(d, a + i), hn::LoadU(d, b + i));
    const V of_sizes = hn::Sub(hn::Abs(hn::LoadU(d, a + i)), hn::Abs(hn::LoadU(d, b + i)));
    sum[0] = hn::MulAdd(gap, gap, sum[0]);
    sum[1] = hn::MulAdd(of_sizes, of_sizes, sum[1]);
  }
};

/// Adds to one vector of each sum's parts.
template <class D, class Terms>
HWY_INLINE void add_to_parts(D d, const Terms& terms, size_t first, size_t end, double* parts) {
  hn::Vec<D> sum[Terms::sums];
#pragma GCC unroll 8
  for (size_t s = 0; s < Terms::sums; ++s) sum[s] = hn::LoadU(d, parts + s * parts_of_a_sum);
  for (size_t i = first; i < end; i += parts_of_a_sum) terms.add(d, i, sum);
#pragma GCC unroll 8
  for (size_t s = 0; s < Terms::sums; ++s) hn::StoreU(sum[s], d, parts + s * parts_of_a_sum);
}

template <class Terms>
HWY_INLINE void add_all(const Terms terms, size_t count, double* parts) {
  constexpr hn::CappedTag<double, parts_of_a_sum> d;
  const size_t whole = count - count % parts_of_a_sum;
  for (size_t part = 0; part < parts_of_a_sum && whole > 0; part += hn::MaxLanes(d))
    add_to_parts(d, terms, part, whole, parts + part);
  for (size_t i = whole; i < count; ++i)
    add_to_parts(hn::CappedTag<double, 1>(), terms, i, i + 1, parts + (i - whole));
}

}  // namespace

void sum_features(const Standardisation& how, std::span<const double> values, double* z, double* parts) {
  add_all(Features{how, values.data(), z}, values.size(), parts);
}

void sum_products(std::span<const double> a, const double* b, double* parts) {
  add_all(Products{a.data(), b}, a.size(), parts);
}

void sum_squared_gaps(std::span<const double> a, const double* b, double* parts) {
  add_all(SquaredGaps{a.data(), b}, a.size(), parts);
}

}  // namespace mixwell::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixwell::simd {

HWY_EXPORT(sum_features);
HWY_EXPORT(sum_products);
HWY_EXPORT(sum_squared_gaps);

void add_features(const Standardisation& how, std::span<const double> values, double* z, double* parts) {
  HWY_DYNAMIC_DISPATCH(sum_features)(how, values, z, parts);
}

void add_products(std::span<const double> a, const double* b, double* parts) {
  HWY_DYNAMIC_DISPATCH(sum_products)(a, b, parts);
}

void add_squared_gaps(std::span<const double> a, const double* b, double* parts) {
  HWY_DYNAMIC_DISPATCH(sum_squared_gaps)(a, b, parts);
}

}  // namespace mixwell::simd
#endif
