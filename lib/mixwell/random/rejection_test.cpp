#include "mixwell/random/rejection.h"

#include <gtest/gtest.h>

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/gamma.hpp>
#include <boost/math/distributions/poisson.hpp>
#include <map>

#include "mixwell/random/testing.h"
#include "mixwell/simd/testing.h"

namespace mixwell {
namespace {

namespace bm = boost::math;
using namespace testing;
using simd::Trial;
using Numbers = std::vector<double>;
using Parameters = std::vector<std::array<double, 2>>;

/// The cases take turns, so that every vector holds several. The result has the draws of each.
std::vector<Numbers> draw(Trial trial, const Parameters& cases, std::size_t each) {
  Numbers all(cases.size() * each);
  Rejection rejection(trial, {all.size(), 1});
  for (std::size_t k = 0; k < 2; ++k) {
    double* parameter = rejection.parameter(k);
    for (std::size_t i = 0; i < all.size(); ++i) parameter[i] = cases[i % cases.size()][k];
  }
  Stream stream(Seed(1));
  rejection.draw(stream, all.data());
  std::vector<Numbers> apart(cases.size());
  for (std::size_t i = 0; i < all.size(); ++i) apart[i % cases.size()].push_back(all[i]);
  return apart;
}

/// Pearson's test, on bins a third of a standard deviation wide, or one count if that is wider.
template <class Law>
double p_value(const Numbers& draws, const Law& law, bool discrete = true) {
  const double width = discrete ? std::ceil(standard_deviation(law) / 3) : standard_deviation(law) / 3;
  std::map<double, double> counts;
  for (const double x : draws) ++counts[std::ceil(x / width) * width];
  const auto n = static_cast<double>(draws.size());
  double statistic = 0;
  double bins = 0;
  double below = 0;
  double observed = 0;
  double left = n;
  const auto add = [&](double count, double expected) {
    statistic += std::pow(count - expected, 2) / expected;
  };
  for (const auto& [edge, count] : counts) {
    observed += count;
    const double at_most = n * cdf(law, std::min(edge, support(law).second));
    if (at_most - below < 100 || n - at_most < 100) continue;
    add(observed, at_most - std::exchange(below, at_most));
    left -= std::exchange(observed, 0);
    ++bins;
  }
  add(left, n - below);
  return bm::gamma_q(bins / 2, statistic / 2);
}

constexpr std::size_t many = 150'000;

TEST(Rejection, DrawsGammaVariates) {
  const Parameters cases{{1}, {1.3}, {7.5}, {1e6}};
  const auto draws = draw(Trial::gamma, cases, many);
  for (std::size_t i = 0; i < cases.size(); ++i)
    EXPECT_GT(p_value(draws[i], bm::gamma_distribution<>(cases[i][0]), false), false_alarm_rate)
        << cases[i][0];
  EXPECT_LT(p_value(draws[1], bm::gamma_distribution<>(1.33), false), false_alarm_rate);
}

TEST(Rejection, DrawsPoissonCountsOnBothSidesOfTheChangeOfMethod) {
  const Parameters cases{{0.02}, {3}, {9.99}, {10}, {13.3}, {400}, {3e8}};
  const auto draws = draw(Trial::poisson, cases, many);
  for (std::size_t i = 0; i < cases.size(); ++i)
    EXPECT_GT(p_value(draws[i], bm::poisson(cases[i][0])), false_alarm_rate) << cases[i][0];
  EXPECT_LT(p_value(draws[3], bm::poisson(10.1)), false_alarm_rate);
}

TEST(Rejection, DrawsBinomialCountsOnBothSidesOfTheChangeOfMethod) {
  const Parameters cases{{1, 0.3}, {19, 0.5}, {20, 0.5}, {12, 0.9}, {1e9, 4e-9}, {90, 0.7}, {1e8, 0.01}};
  const auto draws = draw(Trial::binomial, cases, many);
  for (std::size_t i = 0; i < cases.size(); ++i)
    EXPECT_GT(p_value(draws[i], bm::binomial(cases[i][0], cases[i][1])), false_alarm_rate) << cases[i][0];
}

// There the terms of a log probability are near 10^16, and a plain sum of them would be noise.
TEST(Rejection, HugeCountsAreNormal) {
  const auto law = [](double mean, double variance) {
    return [=](double x) { return normal_cdf((x - mean) / std::sqrt(variance)); };
  };
  EXPECT_GT(kolmogorov_p_value(draw(Trial::poisson, {{1e15}}, many)[0], law(1e15, 1e15)), false_alarm_rate);
  EXPECT_GT(kolmogorov_p_value(draw(Trial::binomial, {{4e15, 0.25}}, many)[0], law(1e15, 0.75e15)),
            false_alarm_rate);
}

TEST(Rejection, GivesTheCertainCountOrNanAtTheEdges) {
  on_each_instruction_set([](const std::string&) {
    const auto counts = draw(Trial::binomial, {{0, 0.5}, {7, 0}, {7, 1}}, 9);
    EXPECT_EQ(counts, (std::vector{Numbers(9, 0), Numbers(9, 0), Numbers(9, 7)}));
    EXPECT_EQ(draw(Trial::poisson, {{0}}, 9)[0], Numbers(9, 0));
    for (const Trial trial : {Trial::gamma, Trial::poisson, Trial::binomial}) {
      for (const Numbers& each : draw(trial, {{-1, 0.5}, {NAN, 0.5}, {INFINITY, 0.5}}, 1))
        EXPECT_TRUE(std::isnan(each[0]));
    }
    for (const Numbers& each : draw(Trial::binomial, {{2.5, 0.5}, {3, -0.1}, {3, 1.1}, {3, NAN}}, 1))
      EXPECT_TRUE(std::isnan(each[0]));
  });
}

TEST(Rejection, GivesTheSameBitsAtEveryWidthWithFma) {
  for (const Trial trial : {Trial::gamma, Trial::poisson, Trial::binomial}) {
    std::vector<std::vector<Numbers>> results;
    on_each_instruction_set([&](const std::string& name) {
      if (name != "portable")
        results.push_back(draw(trial, {{2, 0.3}, {11, 0.6}, {70, 0.4}, {3, 0.1}, {4, 0.2}}, 501));
    });
    if (results.size() < 2) GTEST_SKIP() << "this CPU has only one vector width";
    EXPECT_EQ(results[0], results[1]);
  }
}

}  // namespace
}  // namespace mixwell
