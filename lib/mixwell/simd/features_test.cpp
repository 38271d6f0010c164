#include "mixwell/simd/features.h"

#include <cmath>
#include <vector>

#include "mixwell/simd/testing.h"

namespace mixwell::simd {
namespace {

// Every number is a small multiple of 1/8, so the sums are exact in any order.
TEST(Features, AreTheSumsOfTheirDefinitions) {
  constexpr Standardisation how{1, 0.5, 4, {-3, 5, -9, 10}};
  testing::on_each_instruction_set([&](const std::string& /*name*/) {
    for (const std::size_t count : {1, 7, 8, 29, 200}) {
      std::vector<double> values(count);
      std::vector<double> expected(12);
      for (std::size_t i = 0; i < count; ++i) {
        const double x = values[i] = static_cast<double>(i * 37 % 101) / 4 - 12;
        const double z = std::clamp((x - 1) / 2, -4.0, 4.0);
        const auto one_if = [](bool holds) { return holds ? 1.0 : 0.0; };
        const std::array terms{z,
                               z * z,
                               std::abs(z),
                               z * std::abs(z),
                               one_if(x < -3),
                               one_if(x > 5),
                               one_if(x < -9),
                               one_if(x > 10),
                               x * z,
                               std::abs(x * z),
                               std::pow(x - z, 2),
                               std::pow(std::abs(x) - std::abs(z), 2)};
        for (std::size_t sum = 0; sum < terms.size(); ++sum) expected[sum] += 2 * terms[sum];
      }
      std::vector<double> z(count);
      std::vector<double> parts(expected.size() * parts_of_a_sum);
      for (int time = 0; time < 2; ++time) {
        add_features(how, values, z.data(), parts.data());
        add_products(values, z.data(), &parts[8 * parts_of_a_sum]);
        add_squared_gaps(values, z.data(), &parts[10 * parts_of_a_sum]);
      }
      for (std::size_t sum = 0; sum < expected.size(); ++sum)
        EXPECT_EQ(total_of(parts.data(), sum), expected[sum]) << "sum " << sum << " of " << count;
    }
  });
}

}  // namespace
}  // namespace mixwell::simd
