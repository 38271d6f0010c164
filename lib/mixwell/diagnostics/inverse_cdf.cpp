#include "mixwell/diagnostics/inverse_cdf.h"

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <numbers>

namespace mixwell::diagnostics {

// Long double would be several times slower, for digits that are then thrown away.
using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

double normal_quantile(double probability) {
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * probability, InDouble());
}

double beta_quantile(double a, double b, double probability) {
  return boost::math::ibeta_inv(a, b, probability, InDouble());
}

}  // namespace mixwell::diagnostics
