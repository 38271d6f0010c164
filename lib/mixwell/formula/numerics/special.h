#pragma once

// Special functions that keep their digits at any size of argument. Their logarithms are written as a peak
// less a deviance, in which no large terms cancel (Loader, "Fast and accurate computation of binomial
// probabilities").

#include "mixwell/formula/numerics/dual.h"

namespace mixwell::formula::special {

/// a b - c d, rounded once or twice.
[[nodiscard]] Dual cross(Dual a, Dual b, Dual c, Dual d);
/// log(a / b), where the ratio may be near 1 or overflow.
[[nodiscard]] Dual log_ratio(Dual a, Dual b);
[[nodiscard]] Dual log1p_exp(Dual x);
[[nodiscard]] Dual log1m_exp(Dual x);

[[nodiscard]] Dual log_gamma(Dual x);
[[nodiscard]] Dual log_beta(Dual a, Dual b);
[[nodiscard]] Dual log_choose(Dual n, Dual k);
/// log I0(x) - x.
[[nodiscard]] Dual log_scaled_bessel(Dual x);

// The next two are quick, and serve moderate arguments only; for others they give 1. A number is a double or
// a Dual.

/// The gamma law's lower tail at x < a + 3, and else its upper one, over x^a exp(-x) / Γ(a).
template <class Number>
[[nodiscard]] Number gamma_ratio(Number a, double x);
/// Student's CDF less a base, over his density. The base is 1/2 where t² < min(ν, 9), and else the nearer of
/// 0 and 1.
template <class Number>
[[nodiscard]] Number student_ratio(Number nu, double t);

/// The logarithms of the probabilities up to a point, and beyond it.
struct Tails {
  Dual lower, upper;

  [[nodiscard]] static Tails from_lower(Dual lower);
  [[nodiscard]] Tails swapped() const { return {upper, lower}; }
};

/// A point x of the gamma law of shape a. The caller can often find log x and x - a better than from x.
struct GammaPoint {
  Dual a, log_x, gap;

  /// log(x^a exp(-x) / Γ(a))
  [[nodiscard]] Dual log_kernel() const;
  [[nodiscard]] Tails tails() const;
};

/// A point x = 1 - y of the beta law of shapes a and b. The gap is (a + b) x - a.
struct BetaPoint {
  Dual a, b, log_x, log_y, gap;

  /// log(x^a y^b / B(a, b))
  [[nodiscard]] Dual log_kernel() const;
  [[nodiscard]] Tails tails() const;
};

/// Of an angle from the centre, in [-π, π].
[[nodiscard]] Tails von_mises_tails(Dual angle, Dual kappa);

}  // namespace mixwell::formula::special
