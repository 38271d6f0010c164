#include "mixwell/random/stream.h"

#include <gtest/gtest.h>

#include <numbers>

#include <bit>
#include <numeric>
#include <set>

#include "mixwell/random/testing.h"
#include "mixwell/simd/testing.h"

namespace mixwell {
namespace {

using namespace testing;
using Numbers = std::vector<double>;

// A normal score beyond this has a chance of 2e-9.
constexpr double surprising = 6;

Numbers draw(Seed seed, Variate variate, std::size_t count, std::size_t at_a_time = 1000) {
  Numbers numbers(count);
  Stream stream(seed);
  for (std::size_t i = 0; i < count; i += at_a_time) {
    stream.fill(variate, std::span(numbers).subspan(i, std::min(at_a_time, count - i)));
  }
  return numbers;
}

/// Of standard normal series, in standard errors. Squares show a dependence that leaves no correlation.
double dependence(std::span<const double> a, std::span<const double> b) {
  double products = 0;
  double squares = 0;
  for (std::size_t i = 0; i < b.size(); ++i) {
    products += a[i] * b[i];
    squares += (a[i] * a[i] - 1) * (b[i] * b[i] - 1) / 2;
  }
  return std::max(std::abs(products), std::abs(squares)) / std::sqrt(b.size());
}

TEST(Variates, AreBoxAndMullersTransformOfTheUniformOnes) {
  constexpr std::size_t half = 512;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const auto drawn = [&](Variate variate) {
      std::vector<double> values(2 * half);
      Stream(Seed(seed)).fill(variate, values);
      return values;
    };
    const std::vector<double> uniform = drawn(Variate::uniform);
    const std::vector<double> exponential = drawn(Variate::exponential);
    const std::vector<double> normal = drawn(Variate::normal);
    for (std::size_t i = 0; i < half; ++i) {
      const long double depth = -std::log(static_cast<long double>(uniform[i]));
      const long double radius = std::sqrt(2 * depth);
      const long double angle = 2 * std::numbers::pi_v<long double> * uniform[half + i];
      ASSERT_LT(std::abs(exponential[i] - depth), 1e-15 * depth);
      ASSERT_LT(std::abs(normal[i] - radius * std::cos(angle)), 1e-15 * radius);
      ASSERT_LT(std::abs(normal[half + i] - radius * std::sin(angle)), 1e-15 * radius);
    }
  }
}

TEST(Stream, FollowsThePublishedGenerator) {
  // The first outputs of xoshiro256++ from the state (1, 2, 3, 4), as in its authors' reference code.
  const std::array<std::uint64_t, 4> words{41943041, 58720359, 3588806011781223, 3591011842654386};
  on_each_instruction_set([&](const std::string&) {
    simd::Generator generator{};
    for (std::size_t i = 0; i < 4; ++i) generator.words[i].fill(i + 1);
    Numbers uniforms(4 * simd::Generator::lanes);
    simd::draw(generator, Variate::uniform, uniforms);
    for (std::size_t i = 0; i < uniforms.size(); ++i) {
      EXPECT_EQ(uniforms[i], (static_cast<double>(words[i / simd::Generator::lanes] >> 12U) + 0.5) * 0x1p-52);
    }
  });
}

TEST(Stream, HasTheRightLawsHoweverManyAreDrawnAtATime) {
  on_each_instruction_set([](const std::string&) {
    for (const std::size_t at_a_time : {1, 21, 5000}) {
      const auto numbers = [&](Variate variate) { return draw(Seed(at_a_time), variate, 50'000, at_a_time); };
      EXPECT_GT(kolmogorov_p_value(numbers(Variate::uniform), [](double x) { return x; }), false_alarm_rate);
      EXPECT_GT(kolmogorov_p_value(numbers(Variate::exponential), [](double x) { return -std::expm1(-x); }),
                false_alarm_rate);
      EXPECT_GT(kolmogorov_p_value(numbers(Variate::normal), normal_cdf), false_alarm_rate);
    }
  });
  const auto too_wide = [](double x) { return normal_cdf(x / 1.1); };
  EXPECT_LT(kolmogorov_p_value(draw(Seed(1), Variate::normal, 50'000), too_wide), false_alarm_rate);
}

TEST(Stream, ReachesTheTailsAsOftenAsItShould) {
  constexpr double count = 2e7;
  const auto check = [&](const Numbers& numbers, double sign, double threshold, double probability) {
    double beyond = 0;
    for (const double* x = numbers.data(); x != numbers.data() + numbers.size(); ++x)
      beyond += sign * *x > threshold;
    EXPECT_NEAR(beyond, count * probability, surprising * std::sqrt(count * probability)) << sign * threshold;
  };
  const Numbers normals = draw(Seed(1), Variate::normal, static_cast<std::size_t>(count));
  for (const double z : {2.0, 3.5, 4.4}) {
    check(normals, 1, z, normal_cdf(-z));
    check(normals, -1, z, normal_cdf(-z));
  }
  const Numbers exponentials = draw(Seed(2), Variate::exponential, static_cast<std::size_t>(count));
  check(exponentials, 1, 12, std::exp(-12));
  check(exponentials, -1, -1e-5, 1e-5);
}

TEST(Stream, HasNoDependenceAcrossLanesOrWithinPairs) {
  const Numbers numbers = draw(Seed(3), Variate::normal, 200'000, 1024);
  for (const std::size_t lag : {1, 2, 7, 8, 16, 64, 512, 1024}) {
    EXPECT_LT(dependence(numbers, std::span(numbers).subspan(lag)), surprising) << lag;
  }
}

TEST(Seed, NearbyPathsGiveIndependentStreams) {
  std::vector<Numbers> streams;
  for (const auto& [seed, chain] : {std::pair(0, 0), {0, 1}, {1, 0}, {1, 1}, {0, 2}, {2, 0}}) {
    streams.push_back(draw(Seed(seed).derive(chain), Variate::normal, 50'000));
  }
  for (const Seed seed :
       {Seed(0), Seed(0).derive(""), Seed(0).derive("ab"), Seed(0).derive("a").derive("b")}) {
    streams.push_back(draw(seed, Variate::normal, 50'000));
  }
  for (std::size_t i = 0; i < streams.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j)
      EXPECT_LT(dependence(streams[i], streams[j]), surprising) << i << ' ' << j;
  }
  EXPECT_GT(dependence(streams[0], streams[0]), surprising);
}

TEST(Seed, TheFirstDrawsOfManyStreamsAreDistinctAndUniform) {
  Numbers firsts;
  for (int replicate = 0; replicate < 200; ++replicate) {
    for (int batch = 0; batch < 200; ++batch)
      firsts.push_back(Stream(Seed(1).derive(replicate).derive(batch)).uniform());
  }
  EXPECT_EQ(std::set(firsts.begin(), firsts.end()).size(), firsts.size());
  EXPECT_GT(kolmogorov_p_value(firsts, [](double x) { return x; }), false_alarm_rate);
}

}  // namespace
}  // namespace mixwell
