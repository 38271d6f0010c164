// The functions of one or two numbers, applied by element.

#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>

#include "mixwell/formula/arithmetic.h"
#include "mixwell/formula/built_in.h"
#include "mixwell/formula/compiler.h"
#include "mixwell/formula/elementary.h"

namespace mixwell::formula {
namespace {

using simd::Op;

/// In a partial derivative, a, b and c are the arguments and y is the result. "0" means that there is none.
std::function<Value(const Backward&)> partials_from(const std::vector<std::string>& sources) {
  return [partials = std::vector<BuiltIn>(sources.begin(), sources.end())](const Backward& at) {
    Values values{at.result};
    values.insert(values.end(), at.result->arguments.begin(), at.result->arguments.end());
    const Value partial = expand(*at.result->graph, partials[at.index].get(), {"y", "a", "b", "c"}, values);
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

double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);  // std::lgamma writes to a global
}

double normal_quantile(double p) {
  if (!(p >= 0 && p <= 1)) return std::numeric_limits<double>::quiet_NaN();
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * p, QuietPolicy());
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

void add_scalar_function(Functions& functions, const std::string& name, std::size_t arity,
                         ScalarFunction function, const std::vector<std::string>& partials) {
  const Step step = [function](const Frame& frame) {
    std::array<Argument, 3> in;
    for (std::size_t i = 0; i < in.size(); ++i) {
      in[i] = frame.in[std::min(i, frame.in.size() - 1)];
      if (in[i].size == 1) in[i].element_step = 0;
    }
    double* out = frame.out;
    for (std::size_t i = 0; i < frame.grid.elements; ++i) {
      for (std::size_t chain = 0; chain < frame.grid.chains; ++chain) {
        *out++ = function({in[0](i, chain), in[1](i, chain), in[2](i, chain)});
      }
    }
  };
  add_operation(functions, arity,
                {.name = name,
                 .prepare = stateless(step),
                 .batched = true,
                 .tiling = tiling_by_element,
                 .partial = partials.empty() ? nullptr : partials_from(partials)});
}

void add_elementary(Functions& functions) {
  add_loop(functions, "abs", Op::abs, {"sign(a)"});
  add_loop(functions, "floor", Op::floor, {"0"});
  add_loop(functions, "ceil", Op::ceil, {"0"});
  add_loop(functions, "sqrt", Op::sqrt, {"0.5 / y"});
  add_loop(functions, "expm1", Op::expm1, {"exp(a)"});
  add_loop(functions, "log1p", Op::log1p, {"1 / (1 + a)"});
  add_loop(functions, "inv_logit", Op::inv_logit, {"y * inv_logit(-a)"});
  add_loop(functions, "log1p_exp", Op::log1p_exp, {"inv_logit(a)"});
  add_loop(functions, "sin", Op::sin, {"cos(a)"});
  add_loop(functions, "cos", Op::cos, {"-sin(a)"});
  add_loop(functions, "tanh", Op::tanh, {"1 - y^2"});
  add_loop(functions, "erfc", Op::erfc, {"-2 / sqrt(pi) * exp(-a^2)"});
  add_loop(functions, "log_add_exp", Op::log_sum_exp, {"inv_logit(a - b)", "inv_logit(b - a)"});
  add_loop(functions, "%", Op::modulo, {"1", "-floor(a / b)"});
  add_loop(functions, "_positive_lgamma", Op::log_gamma, {"_positive_digamma(a)"});
  add_operation(functions, 1, {.name = "_positive_digamma", .loop = Op::digamma});
  add_loop(functions, "fmin", Op::minimum, {"a < b", "a >= b"});
  add_loop(functions, "fmax", Op::maximum, {"a > b", "a <= b"});

  const auto add = [&](const std::string& name, ScalarFunction function,
                       const std::vector<std::string>& partials) {
    add_scalar_function(functions, name, std::max<std::size_t>(partials.size(), 1), function, partials);
  };
  add("pow", [](Scalars x) { return std::pow(x.a, x.b); },
      {"b == 0 ? 0 : b * (a == 0 ? pow(0, b - 1) : y / a)", "lmultiply(y, a)"});
  add("fmod", [](Scalars x) { return std::fmod(x.a, x.b); }, {"1", "(y - a) / b"});
  add("cbrt", [](Scalars x) { return std::cbrt(x.a); }, {"1 / (3 * y^2)"});
  add("round", [](Scalars x) { return std::round(x.a); }, {"0"});
  add("tan", [](Scalars x) { return std::tan(x.a); }, {"1 + y^2"});
  add("asin", [](Scalars x) { return std::asin(x.a); }, {"1 / sqrt(1 - a^2)"});
  add("acos", [](Scalars x) { return std::acos(x.a); }, {"-1 / sqrt(1 - a^2)"});
  add("atan", [](Scalars x) { return std::atan(x.a); }, {"1 / (1 + a^2)"});
  add("atan2", [](Scalars x) { return std::atan2(x.a, x.b); }, {"b / (a^2 + b^2)", "-a / (a^2 + b^2)"});
  add("sinh", [](Scalars x) { return std::sinh(x.a); }, {"cosh(a)"});
  add("cosh", [](Scalars x) { return std::cosh(x.a); }, {"sinh(a)"});
  add("log2", [](Scalars x) { return std::log2(x.a); }, {"1 / (a * log(2))"});
  add("log10", [](Scalars x) { return std::log10(x.a); }, {"1 / (a * log(10))"});
  add("erf", [](Scalars x) { return std::erf(x.a); }, {"2 / sqrt(pi) * exp(-a^2)"});
  add("inv_Phi", [](Scalars x) { return normal_quantile(x.a); }, {"sqrt(2 * pi) * exp(y^2 / 2)"});
  add("_any_lgamma", [](Scalars x) { return log_gamma(x.a); }, {"digamma(a)"});
  add("tgamma", [](Scalars x) { return std::tgamma(x.a); }, {"y * digamma(a)"});
  add("digamma", [](Scalars x) { return boost::math::digamma(x.a, QuietPolicy()); }, {});

  functions.add("^", 2, power);
  // In a built-in density the argument is positive wherever the result counts, and only absolute errors do.
  functions.add("lgamma", 1, [](const Call& x) {
    return call(x.graph.regrouping && !x[0]->constant ? "_positive_lgamma" : "_any_lgamma", x.arguments);
  });
  functions.define("square", {"a"}, "a^2");
  functions.define("inv", {"a"}, "1 / a");
  functions.define("sign", {"a"}, "(a > 0) - (a < 0)");
  functions.define("inv_sqrt", {"a"}, "1 / sqrt(a)");
  functions.define("step", {"a"}, "a >= 0");
  functions.define("log1m_exp", {"a"}, "a > -log(2) ? log(-expm1(a)) : log1m(exp(a))");
  functions.define("log_diff_exp", {"a", "b"}, "a + log1m_exp(b - a)");
  functions.define("choose", {"n", "k"}, "k > n ? 0 : round(exp(lchoose(n, k)))");
  functions.define("hypot", {"a", "b"}, "sqrt(a^2 + b^2)");
  functions.define("is_nan", {"a"}, "a != a");
  functions.define("is_inf", {"a"}, "abs(a) == inf");
  functions.define("log1m", {"a"}, "log1p(-a)");
  functions.define("logit", {"a"}, "log(a) - log1m(a)");
  functions.define("log_inv_logit", {"a"}, "-log1p_exp(-a)");
  functions.define("log1m_inv_logit", {"a"}, "-log1p_exp(a)");
  functions.define("log_mix", {"theta", "a", "b"}, "log_add_exp(log(theta) + a, log1m(theta) + b)");
  functions.define("Phi", {"a"}, "erfc(-a / sqrt(2)) / 2");
  functions.define("lbeta", {"a", "b"}, "lgamma(a) + lgamma(b) - lgamma(a + b)");
  functions.define("lchoose", {"n", "k"}, "lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)");
  functions.define("pi", {}, "pi");
  functions.define("e", {}, "e");
}

}  // namespace mixwell::formula
