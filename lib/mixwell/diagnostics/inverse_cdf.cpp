#include "mixwell/diagnostics/inverse_cdf.h"

#include <boost/math/special_functions/beta.hpp>

#include "mixwell/simd/curves.h"

namespace mixwell::diagnostics {

// Long double would be several times slower, for digits that are then thrown away.
using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

double normal_quantile(double probability) {
  double quantile = 0;
  simd::curve_loop(simd::Curve::normal_quantile)(&probability, &quantile, 1);
  return quantile;
}

double beta_quantile(double a, double b, double probability) {
  return boost::math::ibeta_inv(a, b, probability, InDouble());
}

}  // namespace mixwell::diagnostics
