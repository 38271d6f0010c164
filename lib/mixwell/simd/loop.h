#pragma once

// Arithmetic over a batch of chains. A batch's arrays are indexed [element][chain], chain fastest.

#include <algorithm>
#include <array>
#include <cstddef>

namespace mixwell::simd {

struct Grid {
  std::size_t elements = 1;
  std::size_t chains = 1;

  [[nodiscard]] std::size_t size() const { return elements * chains; }
};

/// An array that varies along the axes it names, and is repeated along the others.
struct Operand {
  const double* data = nullptr;
  bool by_element = false;
  bool by_chain = false;
};

inline Operand each(const double* data) { return {data, true, true}; }
inline Operand each_chain(const double* data) { return {data, false, true}; }
inline Operand everywhere(const double* data) { return {data, false, false}; }

/// Comparisons give 0 or 1, and any value but 0 counts as true. `minimum` and `maximum` keep a NaN.
enum class Op {
  copy,
  abs,
  floor,
  ceil,
  sqrt,
  exp,
  expm1,
  log,
  log1p,
  inv_logit,
  log1p_exp,
  tanh,
  sin,
  cos,
  erfc,
  log_gamma,  // this and the next are for positive numbers, and accurate in absolute terms near their zeros
  digamma,
  add,
  subtract,
  multiply,
  divide,
  modulo,  // with the sign of the second operand
  offset,  // of an index from 1 along an axis of a given extent: the index less 1, or NaN if it is not one
  multiply_or_zero,  // 0 where the first operand is 0, even if the second is not finite
  log_sum_exp,
  minimum,
  maximum,
  less,
  less_equal,
  equal,
  both,
  either,
  accept,  // of a log acceptance ratio and an exponential variate; never of a NaN or infinite ratio
  select,
  multiply_add,  // rounded twice, so that fusing a product into a sum changes nothing
  sum,           // over the elements, one result for each chain
  dot,           // the same for the product of two operands
};

/// Whether it gives one result for each chain, and not for each element.
[[nodiscard]] constexpr bool reduces(Op op) { return op == Op::sum || op == Op::dot; }

[[nodiscard]] constexpr unsigned arity(Op op) {
  for (const Op unary : {Op::copy, Op::abs, Op::floor, Op::ceil, Op::sqrt, Op::exp, Op::expm1, Op::log,
                         Op::log1p, Op::inv_logit, Op::log1p_exp, Op::tanh, Op::sin, Op::cos, Op::erfc,
                         Op::log_gamma, Op::digamma, Op::sum}) {
    if (op == unary) return 1;
  }
  return op == Op::select || op == Op::multiply_add ? 3 : 2;
}

/// One operation with its arrays and the code for this CPU chosen, ready to be run many times.
/// The output may be one of the inputs. The pointers may be changed between runs.
struct Loop {
  Loop() = default;
  Loop(Op op, Grid grid, double* output, Operand a, Operand b = {}, Operand c = {});

  void operator()() const { kernel(*this); }

  /// Makes a loop over several elements cover another number of them.
  void cover(std::size_t elements) {
    (columns_per_element > 0 ? columns : rows) = elements * std::max<std::size_t>(columns_per_element, 1);
  }

  void (*kernel)(const Loop&) = nullptr;
  double* out = nullptr;
  std::array<const double*, 3> in{};
  std::size_t rows = 1;
  std::size_t columns = 1;
  std::array<std::size_t, 3> row_step{};
  std::size_t columns_per_element = 0;  // 0 if each element has a row
};

/// momentum += kick * gradient, then position += drift * momentum, with a kick and a drift for each chain.
using KickAndDrift = void (*)(Grid grid, const double* kick, const double* drift, const double* gradient,
                              double* momentum, double* position);
/// With `some_wait`, a chain whose drift is 0 stays as it is, even where its numbers are not finite.
[[nodiscard]] KickAndDrift kick_and_drift(bool some_wait = false);

}  // namespace mixwell::simd
