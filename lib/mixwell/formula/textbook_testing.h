#pragma once

// For tests: formulas of scalars, worked out as a textbook writes them, with so many digits that nothing can
// cancel. It shares only the parser with the library.

#include <boost/multiprecision/mpfr.hpp>
#include <map>

#include "mixwell/formula/distributions/distributions.h"

namespace mixwell::testing {

/// A difference of terms of 1e300, over a step of 1e-320, still has 20 digits.
using Exact = boost::multiprecision::number<boost::multiprecision::mpfr_float_backend<650>,
                                            boost::multiprecision::et_off>;
using Exacts = std::vector<Exact>;

/// Thrown where a continued fraction would take too long: near the centre, for huge shapes.
struct TooSlow {};

class Textbook {
 public:
  using Names = std::map<std::string, Exact>;

  Textbook() {
    mpfr_set_emin(mpfr_get_emin_min());
    mpfr_set_emax(mpfr_get_emax_max());
    for (const auto& family : formula::families()) {
      std::string head = "(y";
      for (const std::string& parameter : family.parameters) head += ", " + parameter;
      head += ")";
      define(family.name + (family.discrete() ? "_lpmf" : "_lpdf") + head, family.log_density);
      if (family.lcdf.empty()) continue;
      define(family.name + "_lcdf" + head, family.lcdf);
      define(family.name + "_lccdf" + head, family.lccdf);
      define(family.name + "_cdf" + head, family.cdf.empty() ? "exp(" + family.lcdf + ")" : family.cdf);
    }
    for (const auto& [head, body] : std::initializer_list<std::pair<const char*, const char*>>{
             {"sign(a)", "(a > 0) - (a < 0)"},
             {"step(a)", "a >= 0"},
             {"square(a)", "a * a"},
             {"inv(a)", "1 / a"},
             {"inv_sqrt(a)", "1 / sqrt(a)"},
             {"min(a, b)", "a < b ? a : b"},
             {"max(a, b)", "a > b ? a : b"},
             {"log1m(a)", "log1p(-a)"},
             {"logit(a)", "log(a / (1 - a))"},
             {"inv_logit(a)", "1 / (1 + exp(-a))"},
             {"log1p_exp(a)", "a > 0 ? a + log1p(exp(-a)) : log1p(exp(a))"},
             {"log1m_exp(a)", "a > -1 ? log(-expm1(a)) : log1p(-exp(a))"},
             {"log_inv_logit(a)", "-log1p_exp(-a)"},
             {"log1m_inv_logit(a)", "-log1p_exp(a)"},
             {"log_add_exp(a, b)", "max(a, b) + log1p_exp(-abs(a - b))"},
             {"log_sum_exp(a, b)", "log_add_exp(a, b)"},
             {"log_diff_exp(a, b)", "a + log1m_exp(b - a)"},
             {"log_mix(p, a, b)", "log_add_exp(log(p) + a, log(1 - p) + b)"},
             {"lmultiply(a, b)", "a == 0 ? 0 : a * log(b)"},
             {"Phi(z)", "exp(_log_Phi(z))"},
             {"lbeta(a, b)", "lgamma(a) + lgamma(b) - lgamma(a + b)"},
             {"lchoose(n, k)", "lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)"},
             {"gamma_p(a, x)", "exp(_gamma_lcdf(x, a, 1))"},
             {"gamma_q(a, x)", "exp(_gamma_lccdf(x, a, 1))"},
             {"inc_beta(a, b, x)", "exp(_beta_lcdf(x, a, b))"},
             {"_standardised(y, mu, sigma)", "(y - mu) / sigma"},
             {"_times(a, b)", "a == 0 ? 0 : a * b"},
             {"_log(a)", "log(a)"},
             {"_log_complement(a)", "log(1 - a)"},
             {"_log1p_square(a)", "log1p(a^2)"},
             {"_plain_lbeta(a, b)", "lbeta(a, b)"},
             {"_plain_lchoose(n, k)", "lchoose(n, k)"},
             {"_log_multisets(n, k)", "lgamma(n + k) - lgamma(n) - lgamma(k + 1)"},
             {"_log_trials(k, n, a)", "k * log_inv_logit(a) + (n - k) * log_inv_logit(-a)"},
             {"_log_overdispersed(k, a, n)", "_log_multisets(n, k) + _log_trials(k, n + k, a)"},
             {"_log_share(p, q)", "p <= 0 ? -inf : q <= 0 ? 0 : log(p)"},
             {"_laplace_lcdf(z)", "z < 0 ? z - log(2) : log1p(-exp(-z) / 2)"},
             {"_log_Phi(z)",
              "z > 0 ? log1m_exp(_log_Phi(-z)) : z > -1e8 ? log(erfc(-z / sqrt(2)) / 2)"
              " : -z^2 / 2 - log(-z * sqrt(2 * pi)) - 1 / z^2"},
             {"_t_lcdf(t, nu)", "_beta_lcdf(nu / (nu + t^2), nu / 2, 0.5) - log(2)"},
             {"_student_t_lcdf(t, nu)", "t < 0 ? _t_lcdf(t, nu) : log1m_exp(_t_lcdf(t, nu))"},
             {"_student_t_lccdf(t, nu)", "_student_t_lcdf(-t, nu)"},
             {"_inv_gamma_lcdf(y, a, b)", "_gamma_lccdf(1 / y, a, b)"},
             {"_inv_gamma_lccdf(y, a, b)", "_gamma_lcdf(1 / y, a, b)"},
             {"_exponential_lcdf(y, b)", "log1m_exp(-b * y)"},
             {"_weibull_lccdf(y, a, s)", "-(y / s)^a"},
             {"_weibull_lcdf(y, a, s)", "a * log(y / s) < -1e4 ? a * log(y / s) : log1m_exp(-(y / s)^a)"},
             {"_pareto_lccdf(y, m, a)", "a * log(m / y)"},
             {"_pareto_lcdf(y, m, a)", "log1m_exp(a * log(m / y))"},
             {"_beta_lccdf(y, a, b)", "_beta_lcdf(1 - y, b, a)"},
             {"_binomial_lcdf(k, n, p)", "k >= n ? 0 : _beta_lccdf(p, k + 1, n - k)"},
             {"_binomial_lccdf(k, n, p)", "k >= n ? -inf : _beta_lcdf(p, k + 1, n - k)"},
             {"_binomial_logit_lcdf(k, n, a)", "k >= n ? 0 : _logit_beta_lcdf(-a, n - k, k + 1)"},
             {"_binomial_logit_lccdf(k, n, a)", "k >= n ? -inf : _logit_beta_lcdf(a, k + 1, n - k)"},
             {"_beta_lcdf(y, a, b)", "_logit_beta_lcdf(logit(y), a, b)"},
             {"_poisson_lcdf(k, m)", "_gamma_lccdf(m, k + 1, 1)"},
             {"_poisson_lccdf(k, m)", "_gamma_lcdf(m, k + 1, 1)"},
             {"_poisson_log_lcdf(k, a)", "_poisson_lcdf(k, exp(a))"},
             {"_poisson_log_lccdf(k, a)", "_poisson_lccdf(k, exp(a))"},
             {"_neg_binomial_lcdf(k, a, b)", "_logit_beta_lcdf(log(b), a, k + 1)"},
             {"_neg_binomial_lccdf(k, a, b)", "_logit_beta_lcdf(-log(b), k + 1, a)"},
             {"_neg_binomial_2_lcdf(k, m, a)", "_neg_binomial_lcdf(k, a, a / m)"},
             {"_neg_binomial_2_lccdf(k, m, a)", "_neg_binomial_lccdf(k, a, a / m)"},
             {"_neg_binomial_2_log_lcdf(k, x, a)", "_logit_beta_lcdf(log(a) - x, a, k + 1)"},
             {"_neg_binomial_2_log_lccdf(k, x, a)", "_logit_beta_lcdf(x - log(a), k + 1, a)"},
             {"_beta_binomial_lcdf(k, n, a, b)",
              "k < 0 ? -inf : k >= n ? 0 : k > 8 ? _too_slow(k)"
              " : log_add_exp(_beta_binomial_lcdf(k - 1, n, a, b), beta_binomial_lpmf(k, n, a, b))"},
             {"_beta_binomial_lccdf(k, n, a, b)", "_beta_binomial_lcdf(n - k - 1, n, b, a)"},
             {"_von_mises_lccdf(x, kappa)", "_von_mises_lcdf(-x, kappa)"},
         }) {
      define(head, body);
    }
  }

  Exact operator()(const std::string& source, const Names& names) {
    return value(parsed_.try_emplace(source, source, "").first->second.root(), names);
  }

 private:
  using Syntax = formula::Syntax;
  using Kind = Syntax::Kind;

  struct Definition {
    formula::Formula head;
    std::string body;
  };

  void define(const std::string& head, const std::string& body) {
    const formula::Formula call(head, "");
    definitions_.emplace(call.root().text, Definition{call, body});
  }

  Exact value(const Syntax& syntax, const Names& names) {
    const auto& parts = syntax.children;
    if (syntax.kind == Kind::number) return syntax.number;
    if (syntax.kind == Kind::name) return (names.contains(syntax.text) ? names : constants_).at(syntax.text);
    if (syntax.kind == Kind::choice) return value(parts[value(parts[0], names) != 0 ? 1 : 2], names);
    if (syntax.kind == Kind::chain) {
      Exact result = value(parts[0], names);
      for (const Syntax& link : std::span(parts).subspan(1))
        result = call(link.text, {result, value(link.children.at(0), names)});
      return result;
    }
    Exacts arguments;
    for (const Syntax& part : parts) arguments.push_back(value(part, names));
    return call(syntax.text, arguments);
  }

  Exact call(const std::string& name, const Exacts& x) {
    if (const auto found = definitions_.find(name); found != definitions_.end()) {
      Names names;
      for (std::size_t i = 0; i < x.size(); ++i) names[found->second.head.root().children.at(i).text] = x[i];
      return (*this)(found->second.body, names);
    }
    if (name == "lgamma") return log_gamma(x[0]);
    if (name == "_too_slow") throw TooSlow();
    if (name == "_gamma_lcdf" || name == "_gamma_lccdf")
      return gamma_tail(x[1], x[0] * x[2], name == "_gamma_lcdf");
    if (name == "_logit_beta_lcdf") return beta_tail(x[0], x[1], x[2]);
    if (name == "_log_scaled_bessel") return log_scaled_bessel(x[0]);
    if (name == "_von_mises_lcdf") return von_mises_tail(x[0], x[1]);
    return x.size() == 1 ? unary(name, x[0]) : binary(name, x.at(0), x.at(1));
  }

  static Exact unary(const std::string& name, const Exact& x) {
    static const std::map<std::string, int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t)> table{
        {"-", mpfr_neg},          {"abs", mpfr_abs},          {"floor", mpfr_rint_floor},
        {"ceil", mpfr_rint_ceil}, {"round", mpfr_rint_round}, {"sqrt", mpfr_sqrt},
        {"cbrt", mpfr_cbrt},      {"exp", mpfr_exp},          {"expm1", mpfr_expm1},
        {"log", mpfr_log},        {"log2", mpfr_log2},        {"log10", mpfr_log10},
        {"log1p", mpfr_log1p},    {"sin", mpfr_sin},          {"cos", mpfr_cos},
        {"tan", mpfr_tan},        {"asin", mpfr_asin},        {"acos", mpfr_acos},
        {"atan", mpfr_atan},      {"sinh", mpfr_sinh},        {"cosh", mpfr_cosh},
        {"tanh", mpfr_tanh},      {"asinh", mpfr_asinh},      {"acosh", mpfr_acosh},
        {"atanh", mpfr_atanh},    {"erf", mpfr_erf},          {"erfc", mpfr_erfc},
        {"tgamma", mpfr_gamma},   {"digamma", mpfr_digamma}};
    Exact result;
    table.at(name)(result.backend().data(), x.backend().data(), MPFR_RNDN);
    return result;
  }

  static Exact binary(const std::string& name, const Exact& a, const Exact& b) {
    static const std::map<std::string, int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t)> table{
        {"+", mpfr_add},    {"-", mpfr_sub},       {"*", mpfr_mul},      {"/", mpfr_div},
        {"^", mpfr_pow},    {"pow", mpfr_pow},     {"fmod", mpfr_fmod},  {"fmin", mpfr_min},
        {"fmax", mpfr_max}, {"atan2", mpfr_atan2}, {"hypot", mpfr_hypot}};
    if (!table.contains(name)) {
      const std::map<std::string, bool> truths{
          {"<", a < b},   {"<=", a <= b},           {">", a > b},
          {">=", a >= b}, {"&&", a != 0 && b != 0}, {"||", a != 0 || b != 0},
          {"==", a == b}};
      return truths.at(name) ? 1 : 0;
    }
    Exact result;
    table.at(name)(result.backend().data(), a.backend().data(), b.backend().data(), MPFR_RNDN);
    return result;
  }

  /// It is slow, and often asked for again.
  Exact log_gamma(const Exact& x) {
    if (isnan(x)) return x;
    const auto [found, fresh] = log_gammas_.try_emplace(x);
    int sign = 0;
    if (fresh) mpfr_lgamma(found->second.backend().data(), &sign, x.backend().data(), MPFR_RNDN);
    return found->second;
  }

  /// 1 + d(1) / (1 + d(2) / (1 + ...)), to this relative error.
  template <class Numerator>
  static Exact fraction(Numerator d, Exact error, int most_terms) {
    Exact total = 1;
    Exact above = 1;
    Exact below = 0;
    for (int n = 1, settled = 0; settled < 2; ++n) {
      if (n > most_terms) throw TooSlow();
      const Exact numerator = d(n);
      // At a whole shape the fraction ends, but its derivative by that shape goes on.
      if (numerator != 0 && abs(numerator) < 1e-3 * abs(d(n + 2))) error *= abs(numerator / d(n + 2));
      below = 1 / (1 + numerator * below);
      above = 1 + numerator / above;
      total *= above * below;
      settled = abs(above * below - 1) < error ? settled + 1 : 0;
    }
    return total;
  }

  /// A tail of a tiny shape is within that shape of 1, and needs so many more digits.
  template <class Numerator>
  static Exact fraction_for(const Exact& shape, Numerator d) {
    return shape < 1 ? fraction(d, 1e-18 * shape, 900) : fraction(d, 1e-18, 300);
  }

  /// NIST Digital Library of Mathematical Functions, 8.9.
  Exact gamma_tail(const Exact& a, const Exact& x, bool lower) {
    const bool below = x < a + 1;
    const auto of_lower = [&](int n) {
      return Exact((n % 2 == 0 ? Exact(n / 2) : -(a + n / 2)) * x / ((a + (n - 1)) * (a + n)));
    };
    const auto of_upper = [&](int n) { return Exact((n % 2 == 0 ? Exact(n / 2) : (n + 1) / 2 - a) / x); };
    if (!below && x < 1.01 * a) throw TooSlow();
    const Exact tail = a * log(x) - x - log_gamma(a) -
                       log(below ? a * fraction_for(a, of_lower) : x * fraction_for(1, of_upper));
    return below == lower ? tail : call("log1m_exp", {tail});
  }

  /// The same, 8.17.22.
  Exact beta_tail(const Exact& logit, const Exact& a, const Exact& b, bool turned = false) {
    if (!turned && logit > log((a + 1) / (b + 1))) return call("log1m_exp", {beta_tail(-logit, b, a, true)});
    const Exact x = call("inv_logit", {logit});
    const auto d = [&](int n) {
      const int m = n / 2;
      return Exact((n % 2 == 0 ? m * (b - m) : -(a + m) * (a + b + m)) * x / ((a + (n - 1)) * (a + n)));
    };
    return call("_log_trials", {a, a + b, logit}) - call("lbeta", {a, b}) - log(a * fraction_for(a, d));
  }

  Exact log_scaled_bessel(const Exact& x) {
    if (x > 1e4) return unary("log1p", (1 + 9 / (16 * x)) / (8 * x)) - log(2 * constants_.at("pi") * x) / 2;
    Exact term = 1;
    Exact total = 1;
    for (int n = 1; term > 1e-40 * total; ++n) total += term *= x * x / (4 * n * n);
    return log(total) - x;
  }

  /// By its Fourier series, in which I(n) / I(n - 1) follows from the next such ratio.
  Exact von_mises_tail(const Exact& angle, const Exact& kappa) {
    const Exact& pi = constants_.at("pi");
    if (kappa > 100 || abs(angle) > pi) throw TooSlow();
    constexpr int terms = 250;
    const Exact twice_cosine = 2 * cos(angle);
    Exact sine = sin(terms * angle);
    Exact later = sin((terms + 1) * angle);
    Exact ratio = 0;
    Exact total = 0;
    for (int n = terms; n > 0; --n) {
      ratio = kappa / (2 * n + kappa * ratio);
      total = ratio * (sine / n + total);
      later = std::exchange(sine, twice_cosine * sine - later);
    }
    return log(0.5 + angle / (2 * pi) + total / pi);
  }

  const Names constants_{{"pi", unary("acos", -1)}, {"inf", HUGE_VAL}, {"true", 1}};
  std::map<std::string, Definition> definitions_;
  std::map<std::string, formula::Formula> parsed_;
  std::map<Exact, Exact> log_gammas_;
};

}  // namespace mixwell::testing
