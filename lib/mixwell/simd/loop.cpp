#include "mixwell/simd/loop.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mixwell/simd/loop.cpp"
#include <hwy/foreach_target.h>

#include "mixwell/simd/gamma-inl.h"
#include "mixwell/simd/sweep-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixwell::simd::HWY_NAMESPACE {
namespace {

using Kernel = void (*)(const Loop&);

template <Op op, class D, class V>
HWY_INLINE V compute_unary([[maybe_unused]] D d, V a) {
  if constexpr (op == Op::copy) return a;
  if constexpr (op == Op::abs) return hn::Abs(a);
  if constexpr (op == Op::floor) return hn::Floor(a);
  if constexpr (op == Op::ceil) return hn::Ceil(a);
  if constexpr (op == Op::sqrt) return hn::Sqrt(a);
  if constexpr (op == Op::exp) return exp_of(d, a);
  if constexpr (op == Op::expm1) return expm1_of(d, a);
  if constexpr (op == Op::log) return log_of(d, a);
  if constexpr (op == Op::log1p) return log1p_of(d, a);
  if constexpr (op == Op::inv_logit) return inv_logit_of(d, a);
  if constexpr (op == Op::log1p_exp) return log1p_exp_of(d, a);
  if constexpr (op == Op::tanh) return tanh_of(d, a);
  if constexpr (op == Op::sin || op == Op::cos) return wave_of<op == Op::sin>(d, a);
  if constexpr (op == Op::erfc) return erfc_of(d, a);
  if constexpr (op == Op::log_gamma) return log_gamma_of(d, a);
  if constexpr (op == Op::digamma) return digamma_of(d, a);
}

template <Op op, class D, class V>
HWY_INLINE V compute(D d, V a, [[maybe_unused]] V b, [[maybe_unused]] V c) {
  [[maybe_unused]] const V zero = hn::Zero(d);
  [[maybe_unused]] const V one = hn::Set(d, 1.0);
  if constexpr (arity(op) == 1 && !reduces(op)) return compute_unary<op>(d, a);
  if constexpr (op == Op::add) return hn::Add(a, b);
  if constexpr (op == Op::subtract) return hn::Sub(a, b);
  if constexpr (op == Op::multiply) return hn::Mul(a, b);
  if constexpr (op == Op::divide) return hn::Div(a, b);
  if constexpr (op == Op::modulo) return hn::Sub(a, hn::Mul(b, hn::Floor(hn::Div(a, b))));
  if constexpr (op == Op::offset) {
    const auto inside = hn::And(hn::And(hn::Ge(a, one), hn::Le(a, b)), hn::Eq(a, hn::Floor(a)));
    return hn::IfThenElse(inside, hn::Sub(a, one), hn::Set(d, not_a_number));
  }
  if constexpr (op == Op::multiply_or_zero) return hn::IfThenZeroElse(hn::Eq(a, zero), hn::Mul(a, b));
  if constexpr (op == Op::log_sum_exp) return log_sum_exp_of(d, a, b);
  if constexpr (op == Op::minimum) return keep_nan(a, hn::IfThenElse(hn::Lt(a, b), a, b));
  if constexpr (op == Op::maximum) return keep_nan(a, hn::IfThenElse(hn::Gt(a, b), a, b));
  if constexpr (op == Op::less) return hn::IfThenElseZero(hn::Lt(a, b), one);
  if constexpr (op == Op::less_equal) return hn::IfThenElseZero(hn::Le(a, b), one);
  if constexpr (op == Op::equal) return hn::IfThenElseZero(hn::Eq(a, b), one);
  if constexpr (op == Op::both) return hn::IfThenZeroElse(hn::Or(hn::Eq(a, zero), hn::Eq(b, zero)), one);
  if constexpr (op == Op::either) return hn::IfThenZeroElse(hn::And(hn::Eq(a, zero), hn::Eq(b, zero)), one);
  if constexpr (op == Op::accept) {
    return hn::IfThenElseZero(hn::And(hn::Gt(a, hn::Neg(b)), hn::Lt(a, hn::Set(d, infinity))), one);
  }
  if constexpr (op == Op::select) return hn::IfThenElse(hn::Eq(a, zero), c, b);
  if constexpr (op == Op::multiply_add) return hn::Add(hn::Mul(a, b), c);
}

/// One row of a loop's inputs. Bit i of `moving` says that input i varies along the row.
template <unsigned inputs, unsigned moving>
struct Row {
  std::array<const double*, 3> data{};
  std::array<double, 3> first{};

  HWY_INLINE Row(const Loop& loop, std::size_t row) {
    for (unsigned i = 0; i < inputs; ++i) {
      data[i] = loop.in[i] + row * loop.row_step[i];
      if ((moving >> i & 1U) == 0) first[i] = *data[i];
    }
  }

  template <unsigned i, class D>
  [[nodiscard]] HWY_INLINE auto load(D d, std::size_t column) const {
    if constexpr ((moving >> i & 1U) != 0) {
      return hn::LoadU(d, data[i] + column);
    } else {
      return hn::Set(d, first[i]);
    }
  }
};

template <Op op, unsigned moving>
struct MapRow : Row<arity(op), moving> {
  double* out;

  template <class D>
  HWY_INLINE void operator()(D d, std::size_t i) const {
    const auto value = compute<op>(d, this->template load<0>(d, i), this->template load<1>(d, i),
                                   this->template load<2>(d, i));
    hn::StoreU(value, d, out + i);
  }
};

template <Op op, unsigned moving>
void map(const Loop& loop) {
  for (std::size_t row = 0; row < loop.rows; ++row) {
    sweep(loop.columns, MapRow<op, moving>{{loop, row}, loop.out + row * loop.columns});
  }
}

template <Op op>
void map_one(const Loop& loop) {
  MapRow<op, 0>{{loop, 0}, loop.out}(hn::CappedTag<double, 1>(), 0);
}

template <Op op, class R, class D, class V>
HWY_INLINE V add_term(const R& row, D d, std::size_t i, V total) {
  if constexpr (op == Op::sum) {
    return hn::Add(row.template load<0>(d, i), total);
  } else {
    return hn::MulAdd(row.template load<0>(d, i), row.template load<1>(d, i), total);
  }
}

constexpr std::size_t group = 8;

/// Adds up one row in 32 partial sums, whatever the width of a vector.
template <Op op>
void reduce_row(const Loop& loop) {
  constexpr std::size_t vectors = group / widest;
  const hn::CappedTag<double, widest> d;
  const hn::CappedTag<double, 1> single;
  const Row<arity(op), 3> row(loop, 0);
  const std::size_t count = loop.columns;
  std::size_t i = 0;
  auto total = hn::Zero(single);
  if (count >= group) {
    std::array<hn::Vec<decltype(d)>, 4 * vectors> sums;
    for (auto& sum : sums) sum = hn::Zero(d);
    for (; i + 4 * group <= count; i += 4 * group) {
      for (std::size_t v = 0; v < 4 * vectors; ++v) sums[v] = add_term<op>(row, d, i + v * widest, sums[v]);
    }
    for (; i + group <= count; i += group) {
      for (std::size_t v = 0; v < vectors; ++v) sums[v] = add_term<op>(row, d, i + v * widest, sums[v]);
    }
    std::array<double, group> p{};
    for (std::size_t v = 0; v < vectors; ++v) {
      const auto folded =
          hn::Add(hn::Add(sums[v], sums[v + vectors]), hn::Add(sums[v + 2 * vectors], sums[v + 3 * vectors]));
      hn::StoreU(folded, d, &p[v * widest]);
    }
    total = hn::Set(single, ((p[0] + p[4]) + (p[2] + p[6])) + ((p[1] + p[5]) + (p[3] + p[7])));
  }
  for (; i < count; ++i) total = add_term<op>(row, single, i, total);
  hn::StoreU(total, single, loop.out);
}

/// Adds up each column in the order of `reduce_row`, so that a chain's sums do not depend on its batch.
template <Op op, unsigned moving>
struct ReduceColumns {
  const Loop& loop;

  template <class D, class V>
  [[nodiscard]] HWY_INLINE V add_row(D d, std::size_t row, std::size_t i, V total) const {
    return add_term<op>(Row<arity(op), moving>(loop, row), d, i, total);
  }

  /// The four partial sums that start at this row of the first group.
  template <class D>
  [[nodiscard]] HWY_INLINE auto partial_sums(D d, std::size_t row, std::size_t i) const {
    const std::size_t fours = loop.rows / (4 * group) * (4 * group);
    std::array<hn::Vec<D>, 4> sums;
    for (auto& sum : sums) sum = hn::Zero(d);
    for (; row < fours; row += 4 * group) {
      for (std::size_t k = 0; k < 4; ++k) sums[k] = add_row(d, row + k * group, i, sums[k]);
    }
    for (; row < loop.rows / group * group; row += group) sums[0] = add_row(d, row, i, sums[0]);
    return hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3]));
  }

  template <class D>
  HWY_INLINE void operator()(D d, std::size_t i) const {
    auto total = hn::Zero(d);
    if (loop.rows >= group) {
      std::array<hn::Vec<D>, group> p;
#pragma GCC unroll 1
      for (std::size_t row = 0; row < group; ++row) p[row] = partial_sums(d, row, i);
      total = hn::Add(hn::Add(hn::Add(p[0], p[4]), hn::Add(p[2], p[6])),
                      hn::Add(hn::Add(p[1], p[5]), hn::Add(p[3], p[7])));
    }
    for (std::size_t row = loop.rows / group * group; row < loop.rows; ++row)
      total = add_row(d, row, i, total);
    hn::StoreU(total, d, loop.out + i);
  }
};

template <Op op, unsigned moving>
void reduce_columns(const Loop& loop) {
  sweep(loop.columns, ReduceColumns<op, moving>{loop});
}

template <Op op, unsigned candidate = 0>
Kernel kernel_for(unsigned moving, bool single) {
  if constexpr (candidate + 1 < 1U << arity(op)) {
    if (moving != candidate) return kernel_for<op, candidate + 1>(moving, single);
  }
  if constexpr (reduces(op)) {
    return single ? reduce_row<op> : reduce_columns<op, candidate>;
  } else {
    return single ? map_one<op> : map<op, candidate>;
  }
}

template <int candidate = 0>
Kernel find_kernel(Op op, unsigned moving, bool single) {
  if constexpr (static_cast<Op>(candidate) != Op::dot) {
    if (op != static_cast<Op>(candidate)) return find_kernel<candidate + 1>(op, moving, single);
  }
  return kernel_for<static_cast<Op>(candidate)>(moving, single);
}

template <bool by_chain, bool some_wait = false>
struct LeapRow {
  const double* kicks;
  const double* drifts;
  double kick, drift;
  const double* gradient;
  double* momentum;
  double* position;

  template <class D>
  HWY_INLINE void operator()(D d, std::size_t i) const {
    const auto p = hn::MulAdd(by_chain ? hn::LoadU(d, kicks + i) : hn::Set(d, kick),
                              hn::LoadU(d, gradient + i), hn::LoadU(d, momentum + i));
    const auto x =
        hn::MulAdd(by_chain ? hn::LoadU(d, drifts + i) : hn::Set(d, drift), p, hn::LoadU(d, position + i));
    if constexpr (some_wait) {
      const auto waits = hn::Eq(hn::LoadU(d, drifts + i), hn::Zero(d));
      hn::StoreU(hn::IfThenElse(waits, hn::LoadU(d, momentum + i), p), d, momentum + i);
      hn::StoreU(hn::IfThenElse(waits, hn::LoadU(d, position + i), x), d, position + i);
    } else {
      hn::StoreU(p, d, momentum + i);
      hn::StoreU(x, d, position + i);
    }
  }
};

template <bool some_wait>
void leap(Grid grid, const double* kick, const double* drift, const double* gradient,
          double* momentum,    // NOLINT(readability-non-const-parameter)
          double* position) {  // NOLINT(readability-non-const-parameter)
  if (grid.chains == 1) {
    return sweep(grid.elements, LeapRow<false>{kick, drift, *kick, *drift, gradient, momentum, position});
  }
  for (std::size_t i = 0; i < grid.size(); i += grid.chains) {
    sweep(grid.chains, LeapRow<true, some_wait>{kick, drift, 0, 0, gradient + i, momentum + i, position + i});
  }
}

}  // namespace

Kernel choose_kernel(Op op, unsigned moving, bool single) { return find_kernel(op, moving, single); }
KickAndDrift choose_leap(bool some_wait) { return some_wait ? leap<true> : leap<false>; }

}  // namespace mixwell::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixwell::simd {

HWY_EXPORT(choose_kernel);
HWY_EXPORT(choose_leap);

Loop::Loop(Op op, Grid grid, double* output, Operand a, Operand b, Operand c)
    : out(output), in{a.data, b.data, c.data} {
  const std::array operands{a, b, c};
  bool aligned = !reduces(op);
  for (const Operand& operand : operands) aligned = aligned && operand.by_element == operand.by_chain;
  // Where it can, the whole grid is one long row; otherwise a row is one element of every chain.
  const bool one_row = grid.chains == 1 || aligned;
  rows = one_row ? 1 : grid.elements;
  columns = one_row ? grid.size() : grid.chains;
  columns_per_element = one_row ? grid.chains : 0;
  unsigned moving = 0;
  for (unsigned i = 0; i < operands.size(); ++i) {
    if (one_row ? operands[i].by_element : operands[i].by_chain) moving |= 1U << i;
    if (operands[i].by_element) row_step[i] = operands[i].by_chain ? grid.chains : 1;
  }
  kernel = HWY_DYNAMIC_DISPATCH(choose_kernel)(op, moving, reduces(op) ? one_row : grid.size() == 1);
}

KickAndDrift kick_and_drift(bool some_wait) { return HWY_DYNAMIC_DISPATCH(choose_leap)(some_wait); }

}  // namespace mixwell::simd
#endif
