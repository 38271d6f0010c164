#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace mixwell::testing {

/// The chance that a statistical test fails although the code is right.
inline constexpr double false_alarm_rate = 1e-7;

/// A bound on the chance of so large a Kolmogorov distance (Dvoretzky, Kiefer, Wolfowitz and Massart). It
/// holds for any law, given its probabilities `at_most(x)` and `below(x)`.
template <class AtMost, class Below>
double kolmogorov_p_value(std::vector<double> draws, AtMost at_most, Below below) {
  if (std::ranges::any_of(draws, [](double x) { return std::isnan(x); })) return 0;
  std::ranges::sort(draws);
  const auto n = static_cast<double>(draws.size());
  double distance = 0;
  for (auto first = draws.begin(); first != draws.end();) {
    const auto last = std::upper_bound(first, draws.end(), *first);
    distance = std::max({distance, std::abs(below(*first) - static_cast<double>(first - draws.begin()) / n),
                         std::abs(at_most(*first) - static_cast<double>(last - draws.begin()) / n)});
    first = last;
  }
  return 2 * std::exp(-2 * n * distance * distance);
}

template <class Cdf>
double kolmogorov_p_value(std::vector<double> draws, Cdf cdf) {
  return kolmogorov_p_value(std::move(draws), cdf, cdf);
}

inline double normal_cdf(double x) { return std::erfc(-x / std::sqrt(2.0)) / 2; }

}  // namespace mixwell::testing
