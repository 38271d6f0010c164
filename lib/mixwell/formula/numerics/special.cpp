#include "mixwell/formula/numerics/special.h"

#include <algorithm>
#include <array>
#include <boost/math/quadrature/gauss.hpp>
#include <boost/math/special_functions/digamma.hpp>
#include <numbers>

#include "mixwell/formula/numerics/quiet_policy.h"

namespace mixwell::formula::special {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double log_two_pi = 1.8378770664093454836;
constexpr double rounding = 0x1p-53;
constexpr int most_terms = 2000;  // far more than any series here needs, unless it is of NaN

/// Of 1 / x, 1 / x³ and so on in Stirling's series, which has full precision from `stirling_start` on.
constexpr std::array stirling{1.0 / 12,   -1.0 / 360,      1.0 / 1260, -1.0 / 1680,
                              1.0 / 1188, -691.0 / 360360, 1.0 / 156};
constexpr double stirling_start = 10;
/// Below this, a difference of log gammas loses at most three digits.
constexpr double moderate = 200;
/// Near the centre, series need ever more terms as the shapes grow. From here on, quadrature takes over.
constexpr double large_shape = 200;

bool negligible(double term, double total) { return !(std::abs(term) > rounding * std::abs(total)); }

bool negligible(Dual term, Dual total) {
  return !(std::abs(term.value) > rounding * std::abs(total.value)) &&
         !(std::abs(term.slope) > 8 * rounding * (std::abs(total.slope) + std::abs(total.value)));
}

/// The sum of t[n] = t[n - 1] ratio(n), from t[0] = 1.
template <class Ratio>
auto series(Ratio ratio) {
  decltype(ratio(1)) term = 1;
  auto total = term;
  for (int n = 1; n < most_terms && !negligible(term, total); ++n) {
    term = term * ratio(n);
    total = total + term;
  }
  return total;
}

/// a[1] / (b[1] + a[2] / (b[2] + ...)) by Steed's method, where part(n) is {a[n], b[n]}.
template <class Part>
auto continued_fraction(Part part) {
  const auto [first, below] = part(1);
  auto inverse = 1 / below;
  auto change = first * inverse;
  auto total = change;
  for (int n = 2; n < most_terms && !negligible(change, total); ++n) {
    const auto [a, b] = part(n);
    const auto rest = a * inverse;
    inverse = 1 / (b + rest);
    change = -(change * (rest * inverse));
    total = total + change;
  }
  return total;
}

/// The log of the integral of exp(-drop(s)) from 0 to `end`. The drop rises smoothly from 0, at first with
/// this slope and curvature.
template <class Drop>
Dual log_integral(Drop drop, double slope, double curvature, Dual end = infinity) {
  constexpr double deep = 38;
  Dual length = 1 / std::abs(slope / deep + std::sqrt(curvature / (2 * deep)));
  while (length < end && drop(length) < deep) length = 1.25 * length;
  length = std::min(length, end);
  using Rule = boost::math::quadrature::gauss<double, 30>;
  Dual total = 0;
  for (std::size_t i = 0; i < Rule::abscissa().size(); ++i) {
    for (const double node : {-Rule::abscissa()[i], Rule::abscissa()[i]})
      total = total + Rule::weights()[i] / 2 * exp(-drop(length * ((1 + node) / 2)));
  }
  return log(total) + log(length);
}

/// (t - log1p(t)) / t, for |t| < 1/2.
Dual shortfall_of_log(Dual t) {
  if (abs(t) > 0.1) return 1 - log1p(t) / t;
  const Dual u = t / (2 + t);
  const Dual square = u * u;
  return u - 2.0 / 3 * square / (2 + t) * series([&](int n) { return (2 * n + 1.0) / (2 * n + 3) * square; });
}

/// (expm1(s) - s) / s
Dual excess_of_exp(Dual s) {
  if (abs(s) > 0.1) return expm1(s) / s - 1;
  return 0.5 * s * series([&](int n) { return 1.0 / (n + 2) * s; });
}

/// m - a - a log(m / a), where m = a + gap.
Dual deviance(Dual a, Dual gap, Dual log_of_ratio) {
  if (gap == infinity) return infinity;
  return abs(gap) < 0.5 * a ? gap * shortfall_of_log(gap / a) : gap - a * log_of_ratio;
}

/// a log a - a - log Γ(a)
Dual log_peak(Dual a) {
  if (a < stirling_start) return a * log(a) - a - log_gamma(a);
  const Dual inverse = 1 / a;
  Dual rest = 0;
  for (std::size_t i = stirling.size(); i-- > 0;) rest = rest * inverse * inverse + stirling[i];
  return 0.5 * (log(a) - log_two_pi) - rest * inverse;
}

/// log(1 + a / b)
Dual log1p_ratio(Dual a, Dual b) { return a < b ? log1p(a / b) : log_ratio(a + b, b); }

/// log Γ(x + k) - log Γ(x), which keeps its digits however small k is beside x.
Dual log_rising(Dual x, Dual k) {
  if (!(x > 0)) return std::nan("");
  Dual total = 0;
  for (; x < stirling_start; x = x + 1) total = total - log1p_ratio(k, x);
  const Dual u = 1 / (x + k);
  const Dual v = 1 / x;
  const Dual first = -(k * u * v);
  Dual difference = first;  // of the odd powers of u and v
  Dual power = v;
  for (const double coefficient : stirling) {
    total = total + coefficient * difference;
    difference = u * u * difference + power * first * (u + v);
    power = power * v * v;
  }
  const Dual t = k / x;
  const Dual rest = t < 0.5 ? -(k * shortfall_of_log(t)) : x * log1p(t) - k;
  return total + rest - 0.5 * log1p(t) + k * log(x + k);
}

/// log(1 + a (t[1] / (a + 1) + t[2] / (a + 2) + ...)), where t[n] = t[n - 1] ratio(n) and t[0] = 1. With it a
/// lower tail keeps its distance from 1, however small the shape a is.
template <class Ratio>
Dual log_small_shape_series(Dual a, Ratio ratio) {
  return log1p(a * ratio(1) / (a + 1) *
               series([&](int n) { return ratio(n + 1) * ((a + n) / (a + (n + 1))); }));
}

/// The lower tail of the gamma law, over x^a exp(-x) / Γ(a + 1).
template <class Number, class Point>
Number lower_gamma_series(Number a, Point x) {
  return series([&](int n) { return x / (a + n); });
}

/// The upper tail is x^a exp(-x) / Γ(a) / first / (1 + this), where first is x - a + 1.
template <class Number>
Number upper_gamma_fraction(Number a, Number first) {
  return continued_fraction(
      [&](int n) { return std::pair(n * ((a - n) / first) / first, 1 + 2 * n / first); });
}

/// For a point below the middle of the law.
Dual lower_beta_tail(const BetaPoint& point) {
  const auto& [a, b, log_x, log_y, gap] = point;
  const Dual x = exp(log_x);
  if (a < 1) {
    return a * log_x + log_rising(b, a) - log_rising(1, a) +
           log_small_shape_series(a, [&, b = b](int n) { return (n - b) * x / n; });
  }
  const Dual kernel = point.log_kernel();
  if (kernel == -infinity) return kernel;
  const Dual y = exp(log_y);
  const Dual spread = (a + b) * x * y;
  if (std::min(a, b) > large_shape && -gap.value < 5 * std::sqrt(spread.value)) {
    // Along the logit, with whichever of x and y is small.
    const Dual share = x < y ? x : y;
    const auto drop = [&, gap = gap, n = a + b](Dual distance) {
      const Dual s = x < y ? -distance : distance;
      const Dual excess = s * excess_of_exp(s);
      const Dual t = share * (s + excess);
      return n * share * (excess - (s + excess) * shortfall_of_log(t)) - gap * distance;
    };
    return kernel + log_integral(drop, std::abs(gap.value), spread.value);
  }
  // DiDonato and Morris, "Significant digit computation of the incomplete beta function ratios". Each level
  // is divided by the scale, lest it overflow.
  const Dual scale = 1 + std::abs(gap.value);
  const Dual rest = continued_fraction([&, a = a, b = b, gap = gap](int m) {
    const Dual width = a + (2 * m - 1);
    const Dual step = m * ((b - m) * x / scale);
    return std::pair((a + (m - 1)) / width * ((a + b + (m - 1)) * x / width) * step / scale,
                     m / scale + step / width + (a + m) / (width + 2) * ((1 - gap + m * (1 + y)) / scale));
  });
  return kernel - log(scale) - log(a / (a + 1) * ((1 - gap) / scale) + rest);
}

}  // namespace

Dual cross(Dual a, Dual b, Dual c, Dual d) {
  const double product = c.value * d.value;
  const double result = std::fma(a.value, b.value, -product) - std::fma(c.value, d.value, -product);
  return {result, (a * b - c * d).slope};
}

Dual log_ratio(Dual a, Dual b) { return a < 2 * b && b < 2 * a ? log1p((a - b) / b) : log(a) - log(b); }

Dual log1p_exp(Dual x) { return x > 0 ? x + log1p(exp(-x)) : log1p(exp(x)); }

Dual log1m_exp(Dual x) { return x > -std::numbers::ln2 ? log(-expm1(x)) : log1p(-exp(x)); }

Dual log_gamma(Dual x) {
  int sign = 0;
  const double result = lgamma_r(x.value, &sign);  // std::lgamma writes to a global
  return x.mapped(result, x.slope == 0 ? 0 : boost::math::digamma(x.value, QuietPolicy()));
}

Dual log_beta(Dual a, Dual b) {
  if (a < b) std::swap(a, b);
  if (!(b > 0) || (a < moderate && a < moderate * b)) return log_gamma(a) + log_gamma(b) - log_gamma(a + b);
  return a == infinity ? -infinity : log_gamma(b) - log_rising(a, b);
}

Dual log_choose(Dual n, Dual k) {
  Dual fewer = k;
  Dual more = n - k;
  if (more < fewer) std::swap(fewer, more);
  if (!(fewer > -1 && more > -1) || (n < moderate && fewer >= 1))
    return log_gamma(n + 1) - log_gamma(fewer + 1) - log_gamma(more + 1);
  return log_rising(more + 1, fewer) - (fewer < 1 ? log_rising(1, fewer) : log_gamma(fewer + 1));
}

Dual log_scaled_bessel(Dual x) {
  if (!(x > 30)) return log(series([&](int n) { return x * x / (4.0 * n * n); })) - x;
  return log(series([&](int n) { return (n - 0.5) * (n - 0.5) / (2 * n) / x; })) -
         0.5 * (log(x) + log_two_pi);
}

template <class Number>
Number gamma_ratio(Number a, double x) {
  if (!(a > 0 && a < large_shape && x > 0 && x < infinity)) return 1;
  if (x < a + 3) return lower_gamma_series(a, x) / a;
  const Number first = x - a + 1;
  return 1 / (first * (1 + upper_gamma_fraction(a, first)));
}
template double gamma_ratio(double, double);
template Dual gamma_ratio(Dual, double);

template <class Number>
Number student_ratio(Number nu, double t) {
  const double square = t * t;
  if (!(nu > 0 && nu < large_shape && square < infinity)) return 1;
  // Both are the hypergeometric series of the incomplete beta function.
  const bool central = square < nu && square < 9;
  const Number share = (central ? Number(square) : nu) / (nu + square);
  const Number below = central ? Number(1) : nu;
  return (central ? t : -t) / below *
         series([&](int n) { return share * (nu + (2 * n - 1)) / (below + 2 * n); });
}
template double student_ratio(double, double);
template Dual student_ratio(Dual, double);

Tails Tails::from_lower(Dual lower) {
  if (lower > 0) lower = 0;
  return {lower, log1m_exp(lower)};
}

Dual GammaPoint::log_kernel() const { return log_peak(a) - deviance(a, gap, log_x - log(a)); }

Tails GammaPoint::tails() const {
  if (log_x == -infinity) return {-infinity, 0};
  const Dual x = abs(gap) < 0.5 * a ? a + gap : exp(log_x);
  if (a < 1 && gap < 1) {
    return Tails::from_lower(a * log_x - log_rising(1, a) +
                             log_small_shape_series(a, [&](int n) { return -x / n; }));
  }
  const Dual kernel = log_kernel();
  const bool below = gap < 1;
  Dual tail;
  if (kernel == -infinity) {
    tail = -infinity;
  } else if (a > large_shape && abs(gap) < 0.5 * a) {
    const auto drop = [&](Dual distance) {  // along log x
      const Dual s = below ? -distance : distance;
      return s * (gap + x * excess_of_exp(s));
    };
    tail = kernel + log_integral(drop, std::abs(gap.value), x.value);
  } else if (below) {
    tail = kernel - log(a) + log(lower_gamma_series(a, x));
  } else {
    const Dual first = gap + 1;
    tail = kernel - log(first) - log1p(upper_gamma_fraction(a, first));
  }
  return below ? Tails::from_lower(tail) : Tails::from_lower(tail).swapped();
}

Dual BetaPoint::log_kernel() const {
  return log_peak(a) + log_peak(b) - log_peak(a + b) - deviance(a, gap, log_x + log1p_ratio(b, a)) -
         deviance(b, -gap, log_y + log1p_ratio(a, b));
}

Tails BetaPoint::tails() const {
  if (log_x == -infinity) return {-infinity, 0};
  if (log_y == -infinity) return {0, -infinity};
  // This is x < (a + 1) / (a + b + 2).
  if (gap.value < 1 - 2 * std::exp(log_x.value)) return Tails::from_lower(lower_beta_tail(*this));
  return Tails::from_lower(lower_beta_tail({b, a, log_y, log_x, -gap})).swapped();
}

Tails von_mises_tails(Dual angle, Dual kappa) {
  constexpr double rest_of_pi = 1.2246467991473532e-16;
  const Dual from = abs(angle);
  const auto drop = [&](Dual s) { return 2 * (kappa * sin(from + 0.5 * s)) * sin(0.5 * s); };
  const Dual half_chord = sin(0.5 * from);
  const Dual tail = log_integral(drop, kappa.value * std::sin(from.value), kappa.value,
                                 std::numbers::pi - from + rest_of_pi) -
                    2 * (kappa * half_chord) * half_chord - log_two_pi - log_scaled_bessel(kappa);
  return angle < 0 ? Tails::from_lower(tail) : Tails::from_lower(tail).swapped();
}

}  // namespace mixwell::formula::special
