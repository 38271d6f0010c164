// The functions of one or two numbers, applied by element.

#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/trigamma.hpp>
#include <cmath>

#include "mixwell/formula/compiler/compiler.h"
#include "mixwell/formula/distributions/careful.h"
#include "mixwell/formula/numerics/quiet_policy.h"
#include "mixwell/formula/numerics/special.h"
#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/simd/curves.h"

namespace mixwell::formula {
namespace {

using simd::Curve;
using simd::Op;

struct Scalars {
  double a, b;
};
using ScalarFunction = double (*)(Scalars);

/// In a partial derivative, a and b are the arguments and y is the result. "0" means that there is none.
std::function<Value(const Backward&)> partials_from(const std::vector<std::string>& sources) {
  return [partials = std::vector<BuiltIn>(sources.begin(), sources.end())](const Backward& at) {
    Values values{at.result};
    values.insert(values.end(), at.result->arguments.begin(), at.result->arguments.end());
    const Value partial = expand(*at.result->graph, partials[at.index].get(), {"y", "a", "b"}, values);
    return partial->is(0) ? Value() : partial;
  };
}

void add_operation(Functions& functions, std::size_t arity, const Operation& operation) {
  functions.add(operation.name, arity,
                [kept = std::make_shared<const Operation>(operation)](const Call& call) {
                  return by_element(*kept, call.arguments);
                });
}

void add_loop(Functions& functions, const std::string& name, Op op,
              const std::vector<std::string>& partials) {
  add_operation(functions, partials.size(), {.name = name, .loop = op, .partial = partials_from(partials)});
}

void add_step(Functions& functions, const std::string& name, std::function<Step(const Node&)> prepare,
              const std::vector<std::string>& partials) {
  add_operation(functions, std::max<std::size_t>(partials.size(), 1),
                {.name = name,
                 .prepare = std::move(prepare),
                 .batched = true,
                 .tiling = tiling_by_element,
                 .partial = partials.empty() ? nullptr : partials_from(partials)});
}

void add_curve(Functions& functions, const std::string& name, Curve curve,
               const std::vector<std::string>& partials) {
  const auto prepare = [curve](const Node&) -> Step {
    return [loop = simd::curve_loop(curve)](const Frame& frame) {
      loop(frame.in[0].data, frame.out, frame.grid.size());
    };
  };
  add_step(functions, name, prepare, partials);
}

/// For a function that has no vector form.
Step one_by_one(ScalarFunction function) {
  return [function](const Frame& frame) {
    std::array in{frame.in.front(), frame.in.back()};
    for (Argument& each : in) each.element_step = each.size == 1 ? 0 : each.element_step;
    double* out = frame.out;
    for (std::size_t i = 0; i < frame.grid.elements; ++i) {
      for (std::size_t chain = 0; chain < frame.grid.chains; ++chain)
        *out++ = function({in[0](i, chain), in[1](i, chain)});
    }
  };
}

double choose(Scalars x) {
  const auto [n, k] = x;
  if (k > n || k < 0) return 0;
  if (n != std::floor(n) || k != std::floor(k)) return std::round(std::exp(special::log_choose(n, k).value));
  // With 64 bits, every product is exact if the result is below 2^53.
  const double fewer = std::min(k, n - k);
  long double result = 1;
  for (int i = 1; i <= fewer && result <= std::numeric_limits<double>::max(); ++i)
    result = result * (static_cast<long double>(n) - fewer + i) / i;
  return static_cast<double>(result);
}

double hypotenuse(Scalars x) {
  const double square = x.a * x.a + x.b * x.b;
  return square > 1e-290 && square < 1e290 ? std::sqrt(square) : std::hypot(x.a, x.b);
}

/// The power of two to divide by, so that the square of a number can neither overflow nor vanish.
double unit_for(Scalars x) { return x.a > 1e100 ? 0x1p600 : x.a < 1e-100 ? 0x1p-600 : 1; }

/// As `of_two`, but a NaN on one side gives the other.
Value ignoring_nan(const Call& x, std::string_view of_two) {
  const auto or_else = [](Value a, Value b) {
    const Value known = equal(a, a);
    return known->is(1) ? a : select(known, a, b);
  };
  return call(of_two, {or_else(x[0], x[1]), or_else(x[1], x[0])});
}

Value whole_power(Value base, int exponent) {
  if (exponent < 0) return 1 / whole_power(base, -exponent);
  if (exponent == 1) return base;
  const Value half = whole_power(base, exponent / 2);
  return exponent % 2 == 0 ? half * half : half * half * base;
}

Value power(const Call& call) {
  constexpr int largest_product = 8;
  if (!call[0]->constant || call[1]->is(2)) {
    if (call[1]->is(0.5)) return formula::call("sqrt", {call[0]});
    for (int exponent = -largest_product; exponent <= largest_product; ++exponent) {
      if (exponent != 0 && call[1]->is(exponent)) return whole_power(call[0], exponent);
    }
  }
  return formula::call("pow", call.arguments);
}

}  // namespace

void add_elementary(Functions& functions) {
  add_loop(functions, "abs", Op::abs, {"(a > 0) - (a < 0)"});
  add_loop(functions, "floor", Op::floor, {"0"});
  add_loop(functions, "ceil", Op::ceil, {"0"});
  add_loop(functions, "sqrt", Op::sqrt, {"0.5 / y"});
  add_loop(functions, "expm1", Op::expm1, {"exp(a)"});
  add_loop(functions, "log1p", Op::log1p, {"1 / (1 + a)"});
  add_loop(functions, "inv_logit", Op::inv_logit, {"y * inv_logit(-a)"});
  add_loop(functions, "log1p_exp", Op::log1p_exp, {"inv_logit(a)"});
  add_loop(functions, "sin", Op::sin, {"cos(a)"});
  add_loop(functions, "cos", Op::cos, {"-sin(a)"});
  add_loop(functions, "tanh", Op::tanh, {"_slope_of_tanh(a)"});
  add_curve(functions, "_slope_of_tanh", Curve::slope_of_tanh, {});
  add_curve(functions, "logit", Curve::logit, {"1 / (a * (1 - a))"});
  add_curve(functions, "asinh", Curve::asinh, {"1 / hypot(a, 1)"});
  add_curve(functions, "_log1p_square", Curve::log1p_square, {"_slope_of_log1p_square(a)"});
  add_curve(functions, "_slope_of_log1p_square", Curve::slope_of_log1p_square, {});
  add_curve(functions, "_log_Phi", Curve::log_normal_cdf,
            {"a < -500 ? (a > -inf ? -a - 1 / a : 0) : exp(-a^2 / 2 - y - log(2 * pi) / 2)"});
  add_curve(functions, "inv_Phi", Curve::normal_quantile, {"sqrt(2 * pi) * exp(y^2 / 2)"});
  add_curve(functions, "_lcdf_by_hazard", Curve::lcdf_by_hazard, {"exp(min(a, 7) - y - exp(min(a, 7)))"});
  add_loop(functions, "erfc", Op::erfc, {"-2 / sqrt(pi) * exp(-a^2)"});
  add_loop(functions, "log_add_exp", Op::log_sum_exp, {"inv_logit(a - b)", "inv_logit(b - a)"});
  add_loop(functions, "%", Op::modulo, {"1", "-floor(a / b)"});
  add_loop(functions, "_positive_lgamma", Op::log_gamma, {"_positive_digamma(a)"});
  add_operation(functions, 1, {.name = "_positive_digamma", .loop = Op::digamma});
  add_loop(functions, "_min", Op::minimum, {"a < b", "a >= b"});
  add_loop(functions, "_max", Op::maximum, {"a > b", "a <= b"});
  // As when an extreme is picked from an array, no slope of the loser reaches the gradient, even if it is
  // NaN.
  add_operation(
      functions, 2,
      {.name = "_least", .loop = Op::minimum, .partial = partials_from({"a < b", "a >= b"}), .gates = true});
  add_operation(functions, 2,
                {.name = "_greatest",
                 .loop = Op::maximum,
                 .partial = partials_from({"a > b", "a <= b"}),
                 .gates = true});

  const auto add = [&](const std::string& name, ScalarFunction function,
                       const std::vector<std::string>& partials) {
    add_step(functions, name, stateless(one_by_one(function)), partials);
  };
  add("pow", [](Scalars x) { return std::pow(x.a, x.b); },
      {"b == 0 ? 0 : b * (a == 0 ? pow(0, b - 1) : y / a)", "lmultiply(y, a)"});
  add("fmod", [](Scalars x) { return std::fmod(x.a, x.b); }, {"1", "(y - a) / b"});
  add("cbrt", [](Scalars x) { return std::cbrt(x.a); }, {"1 / (3 * y^2)"});
  add("round", [](Scalars x) { return std::round(x.a); }, {"0"});
  add("tan", [](Scalars x) { return std::tan(x.a); }, {"1 + y^2"});
  add("asin", [](Scalars x) { return std::asin(x.a); }, {"1 / sqrt((1 - a) * (1 + a))"});
  add("acos", [](Scalars x) { return std::acos(x.a); }, {"-1 / sqrt((1 - a) * (1 + a))"});
  add("atan", [](Scalars x) { return std::atan(x.a); }, {"1 / (1 + a^2)"});
  add("atan2", [](Scalars x) { return std::atan2(x.a, x.b); },
      {"b / hypot(a, b) / hypot(a, b)", "-a / hypot(a, b) / hypot(a, b)"});
  add("hypot", hypotenuse, {"a / y", "b / y"});
  add("_unit", unit_for, {"0"});
  add("choose", choose, {"0", "0"});
  add("sinh", [](Scalars x) { return std::sinh(x.a); }, {"cosh(a)"});
  add("cosh", [](Scalars x) { return std::cosh(x.a); }, {"sinh(a)"});
  add("acosh", [](Scalars x) { return std::acosh(x.a); }, {"1 / sqrt(a - 1) / sqrt(a + 1)"});
  add("atanh", [](Scalars x) { return std::atanh(x.a); }, {"1 / ((1 - a) * (1 + a))"});
  add("log2", [](Scalars x) { return std::log2(x.a); }, {"1 / (a * log(2))"});
  add("log10", [](Scalars x) { return std::log10(x.a); }, {"1 / (a * log(10))"});
  add("erf", [](Scalars x) { return std::erf(x.a); }, {"2 / sqrt(pi) * exp(-a^2)"});
  add("_any_lgamma", [](Scalars x) { return special::log_gamma(x.a).value; }, {"digamma(a)"});
  add("tgamma", [](Scalars x) { return std::tgamma(x.a); }, {"y * digamma(a)"});
  add("digamma", [](Scalars x) { return boost::math::digamma(x.a, QuietPolicy()); }, {"trigamma(a)"});
  add("trigamma", [](Scalars x) { return boost::math::trigamma(x.a, QuietPolicy()); }, {});
  // The slope of each by its point follows from the differential equation of its CDF.
  add("_gamma_ratio", [](Scalars x) { return special::gamma_ratio(x.a, x.b); },
      {"_slope_of_gamma_ratio(a, b)", "((b < a + 3 ? 1 : -1) - y * (a - b)) / b"});
  add("_student_ratio", [](Scalars x) { return special::student_ratio(x.a, x.b); },
      {"_slope_of_student_ratio(a, b)", "1 + y * (a + 1) * b / (a + b^2)"});
  const auto add_slope = [&](const std::string& name, ScalarFunction function) {
    add_operation(functions, 2,
                  {.name = name,
                   .prepare = stateless(one_by_one(function)),
                   .batched = true,
                   .tiling = tiling_by_element});
  };
  add_slope("_slope_of_gamma_ratio", [](Scalars x) { return special::gamma_ratio(Dual(x.a, 1), x.b).slope; });
  add_slope("_slope_of_student_ratio",
            [](Scalars x) { return special::student_ratio(Dual(x.a, 1), x.b).slope; });

  functions.add("^", 2, power);
  functions.add("fmin", 2, [](const Call& x) { return ignoring_nan(x, "_min"); });
  functions.add("fmax", 2, [](const Call& x) { return ignoring_nan(x, "_max"); });
  // In a built-in density the argument is positive wherever the result counts, and only absolute errors do.
  functions.add("lgamma", 1, [](const Call& x) {
    return call(x.graph.regrouping && !x[0]->constant ? "_positive_lgamma" : "_any_lgamma", x.arguments);
  });
  functions.define("square", {"a"}, "a^2");
  functions.define("inv", {"a"}, "1 / a");
  functions.define("sign", {"a"}, "is_nan(a) ? 0 / 0 : (a > 0) - (a < 0)");
  functions.define("inv_sqrt", {"a"}, "1 / sqrt(a)");
  functions.define("step", {"a"}, "a >= 0");
  functions.define("log1m_exp", {"a"}, "a > -log(2) ? log(-expm1(a)) : log1m(exp(a))");
  functions.define("log_diff_exp", {"a", "b"}, "a + log1m_exp(b - (a == -inf ? (b == a ? 0 : a) : a))");
  // The nearest normal numbers on either side.
  functions.define("_above", {"a"}, "a + max(abs(a) * 1.12e-16, 2.2250738585072014e-308)");
  functions.define("_below", {"a"}, "-_above(-a)");
  functions.define("is_nan", {"a"}, "a != a");
  functions.define("is_inf", {"a"}, "abs(a) == inf");
  functions.define("log1m", {"a"}, "log1p(-a)");
  functions.define("log_inv_logit", {"a"}, "-log1p_exp(-a)");
  functions.define("log1m_inv_logit", {"a"}, "-log1p_exp(a)");
  functions.define("log_mix", {"theta", "a", "b"}, "log_add_exp(log(theta) + a, log1m(theta) + b)");
  functions.define("Phi", {"a"}, "erfc(-a / sqrt(2)) / 2");
  functions.define("_plain_lbeta", {"a", "b"}, "lgamma(a) + lgamma(b) - lgamma(a + b)");
  functions.define("_plain_lchoose", {"n", "k"}, "lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)");
  define_guarded(functions, "lbeta", {"a", "b"}, "_plain_lbeta(a, b)", "a + b < 1e5", "_lbeta(a, b)");
  define_guarded(functions, "lchoose", {"n", "k"}, "_plain_lchoose(n, k)", "n < 1e5", "_lchoose(n, k)");
  functions.define("pi", {}, "pi");
  functions.define("e", {}, "e");
}

}  // namespace mixwell::formula
