#include "mixwell/random/variates.h"

#include <boost/random/binomial_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>
#include <cmath>
#include <limits>

namespace mixwell {
namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr double largest_count = 0x1p53;

/// Boost's distributions, unlike the standard library's, are the same code everywhere.
struct Engine {
  using result_type = double;
  Stream& stream;

  static constexpr double min() { return 0; }
  static constexpr double max() { return 1; }
  double operator()() { return stream.uniform(); }
};

}  // namespace

// Marsaglia and Tsang, "A simple method for generating gamma variables".
double gamma_variate(Stream& stream, double shape) {
  if (!(shape > 0 && std::isfinite(shape))) return nan;
  const double scale = shape < 1 ? std::exp(-stream.exponential() / shape) : 1;
  const double d = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
  const double c = 1 / std::sqrt(9 * d);
  while (true) {
    const double z = stream.normal();
    const double root = 1 + c * z;
    if (root <= 0) continue;
    const double v = root * root * root;
    const double u = stream.uniform();
    if (u < 1 - 0.0331 * z * z * z * z || std::log(u) < z * z / 2 + d * (1 - v + std::log(v))) {
      return d * v * scale;
    }
  }
}

double poisson_variate(Stream& stream, double mean) {
  if (!(mean >= 0 && mean < largest_count)) return nan;
  if (mean == 0) return 0;
  Engine engine{stream};
  return static_cast<double>(boost::random::poisson_distribution<std::int64_t>(mean)(engine));
}

double binomial_variate(Stream& stream, double trials, double probability) {
  if (!(trials >= 0 && trials < largest_count && trials == std::floor(trials))) return nan;
  if (!(probability >= 0 && probability <= 1)) return nan;
  Engine engine{stream};
  return static_cast<double>(boost::random::binomial_distribution<std::int64_t>(
      static_cast<std::int64_t>(trials), probability)(engine));
}

}  // namespace mixwell
