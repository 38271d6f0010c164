#include "mixwell/simd/curves.h"

#include <gtest/gtest.h>

#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <random>

#include "mixwell/simd/testing.h"

namespace mixwell::simd {
namespace {

std::vector<double> normal_quantiles(const std::vector<double>& probabilities) {
  std::vector<double> quantiles(probabilities.size());
  curve_loop(Curve::normal_quantile)(probabilities.data(), quantiles.data(), quantiles.size());
  return quantiles;
}

TEST(NormalQuantile, AgreesWithLongDoubleInTheMiddleAndBothTails) {
  std::mt19937_64 engine(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::uniform_real_distribution<double> uniform;
  std::vector<double> probabilities{0.5, 0.075, 0.925, 5e-324, 1 - 0x1p-53};
  for (int i = 0; i < 2000; ++i) {
    probabilities.insert(probabilities.end(), {uniform(engine), std::exp(-740 * uniform(engine)),
                                               -std::expm1(-36 * uniform(engine))});
  }
  testing::on_each_instruction_set([&](const std::string& /*name*/) {
    const std::vector<double> quantiles = normal_quantiles(probabilities);
    for (std::size_t i = 0; i < quantiles.size(); ++i) {
      const auto expected =
          static_cast<double>(-std::sqrt(2.0L) * boost::math::erfc_inv(2.0L * probabilities[i]));
      ASSERT_NEAR(quantiles[i], expected, 2e-15 * std::abs(expected)) << probabilities[i];
    }
  });
}

TEST(NormalQuantile, IsInfiniteAtTheEndsAndUndefinedBeyond) {
  testing::on_each_instruction_set([&](const std::string& /*name*/) {
    const std::vector<double> quantiles = normal_quantiles({0, 1, -1e-300, 1.001, HUGE_VAL, -HUGE_VAL, NAN});
    EXPECT_EQ(quantiles[0], -HUGE_VAL);
    EXPECT_EQ(quantiles[1], HUGE_VAL);
    for (std::size_t i = 2; i < quantiles.size(); ++i) EXPECT_TRUE(std::isnan(quantiles[i])) << i;
  });
}

}  // namespace
}  // namespace mixwell::simd
