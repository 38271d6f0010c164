// The special functions of formulas, and the families' densities and tails at any size of their parameters.
// A family's functions take y first. They may give anything where the parameters are invalid.

#include <numbers>

#include "mixwell/formula/distributions/careful.h"
#include "mixwell/formula/numerics/special.h"

namespace mixwell::formula {
namespace {

using namespace special;
using X = const CarefulFunction::Arguments&;

constexpr double infinity = std::numeric_limits<double>::infinity();
const Tails before_all{-infinity, 0};
const Tails after_all{0, -infinity};

/// a log x from log x, with 0 log 0 = 0.
Dual times(Dual a, Dual log_x) { return a == 0 && std::isinf(log_x.value) ? 0 : a * log_x; }

Dual whole(Dual y) { return std::floor(y.value); }

GammaPoint gamma_at(Dual y, Dual shape, Dual rate) {
  return {shape, log(y) + log(rate), cross(y, rate, shape, 1)};
}

GammaPoint inverse_gamma_at(Dual y, Dual shape, Dual scale) {
  const Dual x = scale / y;
  const double remainder = std::isfinite(x.value) ? std::fma(-x.value, y.value, scale.value) / y.value : 0;
  return {shape, log(scale) - log(y), x - shape + remainder};
}

/// Of x and y = 1 - x, the smaller is taken to be exact.
BetaPoint beta_at(Dual x, Dual y, Dual a, Dual b) {
  if (x > y) {
    const BetaPoint mirrored = beta_at(y, x, b, a);
    return {a, b, mirrored.log_y, mirrored.log_x, -mirrored.gap};
  }
  const Dual rest = 1 - x;
  return {a, b, log(x), log1p(-x), cross(b, x, a, rest) - a * ((1 - rest.value) - x.value)};
}

BetaPoint beta_at_logit(Dual logit, Dual a, Dual b) {
  const Dual log_x = -log1p_exp(-logit);
  const Dual log_y = -log1p_exp(logit);
  return {a, b, log_x, log_y, cross(b, exp(log_x), a, exp(log_y))};
}

/// The shapes of the point are the numbers of successes and of failures.
Dual binomial_mass(const BetaPoint& point) {
  if (point.a == 0) return times(point.b, point.log_y);
  if (point.b == 0) return times(point.a, point.log_x);
  return point.log_kernel() + log(1 / point.a + 1 / point.b);
}

/// The point for k successes and n - k + extra failures, whose gap does not suffer from rounding the latter.
BetaPoint binomial_at(Dual k, Dual n, Dual theta, double extra = 0) {
  return {k + extra, n - k, log(theta), log1p(-theta), cross(n, theta, k, 1) - extra * (1 - theta)};
}

/// The point phi / (phi + mu), with the shapes phi and k + extra.
BetaPoint negative_binomial_at(Dual k, Dual mu, Dual log_odds, Dual phi, double extra = 0) {
  const Dual log_x = -log1p_exp(log_odds);
  const Dual log_y = -log1p_exp(-log_odds);
  // The gap is x (k - mu), but x may have vanished or mu overflowed.
  const Dual excess = k - mu + extra;
  Dual gap = exp(log_x) * excess;
  if (log_odds > 1) gap = exp(log_y) * (mu > 1 ? phi * (excess / mu) : phi / mu * excess);
  if (mu == infinity) gap = exp(log_x) * (k + extra) - exp(log_y) * phi;
  return {phi, k + extra, log_x, log_y, gap};
}

BetaPoint by_rate(X x, Dual k, double extra) {
  BetaPoint point = negative_binomial_at(k, x[1] / x[2], -log(x[2]), x[1], extra);
  if (std::isfinite((k * x[2]).value)) point.gap = (cross(k, x[2], x[1], 1) + extra * x[2]) / (1 + x[2]);
  return point;
}
BetaPoint by_mean(X x, Dual k, double extra) {
  return negative_binomial_at(k, x[1], log_ratio(x[1], x[2]), x[2], extra);
}
BetaPoint by_log_mean(X x, Dual k, double extra) {
  return negative_binomial_at(k, exp(x[1]), x[1] - log(x[2]), x[2], extra);
}

template <auto point_of>
Dual negative_binomial_mass(X x) {
  const BetaPoint point = point_of(x, x[0], 0);
  return x[0] == 0 ? point.a * point.log_x : point.log_kernel() - log(x[0]);
}

template <auto point_of>
Tails negative_binomial_tails(X x) {
  return x[0] < 0 ? before_all : x[0] == infinity ? after_all : point_of(x, whole(x[0]), 1).tails();
}

Dual poisson_mass(Dual k, Dual mean, Dual log_mean) {
  return k == 0 ? -mean : GammaPoint{k, log_mean, mean - k}.log_kernel() - log(k);
}

Tails poisson_tails(Dual y, Dual mean, Dual log_mean) {
  if (y < 0 || y == infinity) return y < 0 ? before_all : after_all;
  return GammaPoint{whole(y) + 1, log_mean, mean - whole(y) - 1}.tails().swapped();
}

/// Bayes's rule, at the posterior mean of the probability.
Dual beta_binomial_mass(Dual successes, Dual failures, Dual a, Dual b) {
  const Dual log_odds = log_ratio(a + successes, b + failures);
  const Dual log_x = -log1p_exp(-log_odds);
  const Dual log_y = -log1p_exp(log_odds);
  const Dual total = a + b + successes + failures;
  const double unit = std::ldexp(1.0, -std::max(std::ilogb(total.value), 0));
  const auto scaled = [&](Dual p, Dual q) { return p < q ? std::pair(q * unit, p) : std::pair(p * unit, q); };
  const auto [p, q] = scaled(successes, b);
  const auto [r, s] = scaled(failures, a);
  const Dual gap = cross(p, q, r, s) / (total * unit);
  return binomial_mass({successes, failures, log_x, log_y, -gap}) +
         BetaPoint{a, b, log_x, log_y, gap}.log_kernel() -
         BetaPoint{a + successes, b + failures, log_x, log_y, 0}.log_kernel();
}

/// Adds up the masses from k successes down. NaN if that takes too many terms.
Dual beta_binomial_lower(double successes, double failures, Dual a, Dual b) {
  constexpr int most_terms = 10'000'000;
  Dual log_unit = beta_binomial_mass(successes, failures, a, b);
  Dual term = 1;
  Dual total = 1;
  for (int i = 0; i < most_terms; ++i) {
    const double k = successes - i;
    if (k == 0 || (a >= 1 && term.value * k < 1e-18 * total.value)) return log_unit + log(total);
    const Dual ratio = k / (failures + i + 1) * ((b + (failures + i)) / (a + (k - 1)));
    if (!(term * ratio < 1e100)) {
      // The sum starts afresh, in units of the new term.
      const Dual next = beta_binomial_mass(k - 1, failures + i + 1, a, b);
      total = 1 + exp(log(total) + log_unit - next);
      log_unit = next;
      term = 1;
      continue;
    }
    term = term * ratio;
    total = total + term;
  }
  return NAN;
}

Tails beta_binomial_tails(X x) {
  const double k = std::floor(x[0].value);
  const double n = x[1].value;
  if (k < 0 || k >= n) return k < 0 ? before_all : after_all;
  if (!(x[2] > 0 && x[3] > 0)) return {NAN, NAN};
  const auto tail = [&](bool lower) {
    return lower ? beta_binomial_lower(k, n - k, x[2], x[3])
                 : beta_binomial_lower(n - k - 1, k + 1, x[3], x[2]);
  };
  bool lower = k < n * (x[2] / (x[2] + x[3]));
  Dual found = tail(lower);
  if (!(found < -1e-3)) {
    // The other tail is better summed than found from this one.
    const Dual other = tail(!lower);
    if (!std::isnan(other.value) || !(found < -1e-5)) {
      found = other;
      lower = !lower;
    }
  }
  return lower ? Tails::from_lower(found) : Tails::from_lower(found).swapped();
}

Tails student_tails(X x) {
  const auto& [t, nu, unused, unused_too] = x;
  // At the centre the slope of t² vanishes, but not that of the tails.
  if (t == 0) return Tails::from_lower(log(0.5 + t * exp(-log_beta(0.5 * nu, 0.5) - 0.5 * log(nu))));
  if (std::isinf(t.value)) return t < 0 ? before_all : after_all;
  const Dual log_odds = 2 * log(abs(t)) - log(nu);
  const Dual both = negative_binomial_at(0.5, 0.5 * t * t, log_odds, 0.5 * nu).tails().lower;
  const Tails tails = Tails::from_lower(both - std::numbers::ln2);
  return t < 0 ? tails : tails.swapped();
}

/// From the log of the cumulative hazard.
Tails hazard_tails(Dual log_hazard) {
  const Dual hazard = exp(log_hazard);
  return {log_hazard < -40 ? log_hazard : log1m_exp(-hazard), -hazard};
}

bool is_shape(Dual a) { return a > 0 && a < infinity; }

Tails incomplete_gamma(X x) {
  if (!is_shape(x[0]) || x[1] < 0) return {NAN, NAN};
  return x[1] == infinity ? after_all : gamma_at(x[1], x[0], 1).tails();
}

Dual incomplete_beta(X x) {
  if (!is_shape(x[0]) || !is_shape(x[1]) || x[2] < 0 || x[2] > 1) return NAN;
  return exp(beta_at(x[2], 1 - x[2], x[0], x[1]).tails().lower);
}

Dual gamma_density(X x) {
  if (x[0] == 0) return x[1] == 1 ? log(x[2]) : x[1] < 1 ? infinity : -infinity;
  return gamma_at(x[0], x[1], x[2]).log_kernel() - log(x[0]);
}

Dual beta_density(X x) {
  const BetaPoint point = beta_at(x[0], x[1], x[2], x[3]);
  if (x[0] > 0 && x[1] > 0) return point.log_kernel() - point.log_x - point.log_y;
  return times(x[2] - 1, point.log_x) + times(x[3] - 1, point.log_y) - log_beta(x[2], x[3]);
}

/// One part's share of the density, from y, its shape, the sum of the shapes and their number.
Dual dirichlet_term(X x) { return gamma_density(x) - GammaPoint{x[2], log(x[2]), 0}.log_kernel() / x[3]; }

Dual weibull_density(X x) {
  const Dual log_scaled = log_ratio(x[0], x[2]);
  return log(x[1]) - log(x[2]) + times(x[1] - 1, log_scaled) - exp(x[1] * log_scaled);
}

/// Of a family over the positive numbers.
template <class Inside>
auto on_positive(Inside inside) {
  return [inside](X x) { return x[0] <= 0 ? before_all : x[0] == infinity ? after_all : inside(x); };
}

/// Of a family over the counts up to x[1], whose beta point has the shapes k + 1 and n - k.
template <class Point>
auto binomial_tails(Point point) {
  return [point](X x) {
    return x[0] < 0 ? before_all : x[0] >= x[1] ? after_all : point(x, whole(x[0])).tails().swapped();
  };
}

/// Those called careful have a fast form too, in ingredients.cpp.
void add_tails(std::vector<CarefulFunction>& table) {
  const auto add = [&](const std::string& family, const char* arguments,
                       const std::function<Tails(X)>& tails) {
    table.push_back({"_" + family + "_lcdf", arguments, [tails](X x) { return tails(x).lower; }});
    table.push_back({"_" + family + "_lccdf", arguments, [tails](X x) { return tails(x).upper; }});
  };
  add("careful_student_t", "ss", student_tails);
  add("careful_gamma", "sss", on_positive([](X x) { return gamma_at(x[0], x[1], x[2]).tails(); }));
  add("careful_inv_gamma", "sss",
      on_positive([](X x) { return inverse_gamma_at(x[0], x[1], x[2]).tails().swapped(); }));
  add("careful_exponential", "ss", on_positive([](X x) { return hazard_tails(log(x[0]) + log(x[1])); }));
  add("careful_weibull", "sss", on_positive([](X x) { return hazard_tails(x[1] * log_ratio(x[0], x[2])); }));
  add("careful_pareto", "sss", on_positive([](X x) {
        return x[0] <= x[1] ? before_all : hazard_tails(log(x[2]) + log(log_ratio(x[0], x[1])));
      }));
  add("beta", "sss",
      on_positive([](X x) { return x[0] >= 1 ? after_all : beta_at(x[0], 1 - x[0], x[1], x[2]).tails(); }));
  add("von_mises", "rs", [](X x) {
    if (std::isinf(x[0].value)) return x[0] < 0 ? before_all : after_all;
    const Dual angle =
        abs(x[0]) > std::numbers::pi ? std::atan2(std::sin(x[0].value), std::cos(x[0].value)) : x[0];
    return von_mises_tails({angle.value, x[0].slope}, x[1]);
  });
  add("binomial", "rrs", binomial_tails([](X x, Dual k) { return binomial_at(k, x[1], x[2], 1); }));
  add("binomial_logit", "rrr",
      binomial_tails([](X x, Dual k) { return beta_at_logit(x[2], k + 1, x[1] - k); }));
  add("beta_binomial", "rrss", beta_binomial_tails);
  add("careful_poisson", "rs", [](X x) { return poisson_tails(x[0], x[1], log(x[1])); });
  add("careful_poisson_log", "rr", [](X x) { return poisson_tails(x[0], exp(x[1]), x[1]); });
  add("neg_binomial", "rss", negative_binomial_tails<by_rate>);
  add("neg_binomial_2", "rss", negative_binomial_tails<by_mean>);
  add("neg_binomial_2_log", "rrs", negative_binomial_tails<by_log_mean>);
}

}  // namespace

const std::vector<CarefulFunction>& careful_functions() {
  static const std::vector<CarefulFunction> all = [] {
    std::vector<CarefulFunction> table{
        {"_lbeta", "ss", [](X x) { return log_beta(x[0], x[1]); }},
        {"_lchoose", "ss", [](X x) { return log_choose(x[0], x[1]); }},
        {"gamma_p", "ss", [](X x) { return exp(incomplete_gamma(x).lower); }},
        {"gamma_q", "ss", [](X x) { return exp(incomplete_gamma(x).upper); }},
        {"inc_beta", "sss", incomplete_beta},
        {"_log_scaled_bessel", "s", [](X x) { return log_scaled_bessel(x[0]); }},
        {"_gamma_lpdf", "sss", gamma_density},
        {"_inv_gamma_lpdf", "sss",
         [](X x) { return inverse_gamma_at(x[0], x[1], x[2]).log_kernel() - log(x[0]); }},
        {"_beta_lpdf", "ssss", beta_density},
        {"_dirichlet_lpdf", "sssr", dirichlet_term},
        {"_weibull_lpdf", "sss", weibull_density},
        {"_pareto_lpdf", "sss", [](X x) { return log(x[2]) - log(x[0]) - x[2] * log_ratio(x[0], x[1]); }},
        {"_binomial_lpmf", "rrs", [](X x) { return binomial_mass(binomial_at(x[0], x[1], x[2])); }},
        {"_binomial_logit_lpmf", "rrr",
         [](X x) { return binomial_mass(beta_at_logit(x[2], x[0], x[1] - x[0])); }},
        {"_beta_binomial_lpmf", "rrss",
         [](X x) { return beta_binomial_mass(x[0], x[1] - x[0], x[2], x[3]); }},
        {"_poisson_lpmf", "rs", [](X x) { return poisson_mass(x[0], x[1], log(x[1])); }},
        {"_poisson_log_lpmf", "rr", [](X x) { return poisson_mass(x[0], exp(x[1]), x[1]); }},
        {"_neg_binomial_lpmf", "rss", negative_binomial_mass<by_rate>},
        {"_neg_binomial_2_lpmf", "rss", negative_binomial_mass<by_mean>},
        {"_neg_binomial_2_log_lpmf", "rrs", negative_binomial_mass<by_log_mean>},
    };
    add_tails(table);
    return table;
  }();
  return all;
}

}  // namespace mixwell::formula
