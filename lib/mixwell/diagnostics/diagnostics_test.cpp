#include "mixwell/diagnostics/diagnostics.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mixwell/diagnostics/inverse_cdf.h"
#include "mixwell/diagnostics/ranking.h"
#include "mixwell/diagnostics/selection.h"
#include "mixwell/diagnostics/summary.h"
#include "mixwell/error.h"
#include "mixwell/simd/dispatch.h"

namespace mixwell::diagnostics {
namespace {

using ::testing::ElementsAre;
using Values = std::vector<double>;

/// Stationary AR(1) chains of unit variance, from Lehmer's generator, so that any tool can repeat them.
Values autoregression(double phi, std::size_t chains, std::size_t length) {
  Values draws;
  std::uint64_t state = 12345;
  for (std::size_t i = 0; i < chains * length; ++i) {
    state = state * 48271 % 2147483647;
    const double z = normal_quantile(static_cast<double>(state) / 2147483647);
    draws.push_back(i % length == 0 ? z : phi * draws.back() + std::sqrt(1 - phi * phi) * z);
  }
  return draws;
}

Values all_correlations(Chains chains) {
  std::vector<std::size_t> lags(chains.length());
  std::iota(lags.begin(), lags.end(), 0);
  return autocorrelation(chains, lags);
}

RC_GTEST_PROP(Selection, FindsWhatSortingDoes, ()) {
  Values values = autoregression(*rc::gen::element(0.0, 0.999), 1, *rc::gen::inRange(1, 30'000));
  const std::size_t period = *rc::gen::element(1, 3, 5, 7);  // which may match the stride of the sample
  const bool ties = *rc::gen::arbitrary<bool>();
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = (ties ? std::round(values[i]) : values[i]) + static_cast<double>(9 * (i % period));
  Values sorted = values;
  std::ranges::sort(sorted);
  const std::size_t last = values.size() - 1;
  for (const std::size_t place : {std::size_t{0}, last / 20, last / 2, last - last / 100, last}) {
    RC_ASSERT(select_pair(values, place) == (std::array{sorted[place], sorted[std::min(place + 1, last)]}));
  }
}

TEST(Summary, IsTheSameWhenItsWorkIsShared) {
  const Values draws = autoregression(0.8, 3, 5001);
  const auto values_of = [&](const Spread& spread) {
    Analysis workspace;
    const Summary s = summarise({draws, 3}, workspace, 0, spread);
    return Values{s.mcse_mean, s.mcse_sd, s.q5.value, s.q50.mcse, s.q95.ess, s.ess_tail, s.rhat, s.ess_bulk};
  };
  EXPECT_EQ(values_of(nullptr), values_of([](std::size_t count, const auto& work) {
              while (count > 0) work(--count);
            }));
}

TEST(Rhat, SplittingExposesDriftInOneChain) {
  const Values draws{0, 1, 2, 3};
  const auto [within, between, pooled] = variance_parts({draws}, Split::halves);
  EXPECT_THAT((Values{within, between, pooled}), ElementsAre(0.5, 4, 2.25));
  EXPECT_DOUBLE_EQ(rhat_basic({draws}), std::sqrt(4.5));
  EXPECT_TRUE(std::isnan(rhat_classical({draws})));
}

TEST(Rhat, ClassicalMatchesTheSumsByHand) {
  const Values draws{1, 2, 3, 4, 3, 4, 5, 6};
  const auto [within, between, pooled] = variance_parts({draws, 2}, Split::no);
  EXPECT_THAT((Values{within, between, pooled}), ElementsAre(5.0 / 3, 8, 3.25));
  EXPECT_DOUBLE_EQ(rhat_classical({draws, 2}), std::sqrt(1.95));
}

TEST(Rhat, NestedMatchesTheSumsByHand) {
  // Superchain means 2 and 7 have variance 12.5; within them, chain means add 2 and draws 2.
  EXPECT_DOUBLE_EQ(rhat_nested({Values{0, 2, 2, 4, 5, 7, 7, 9}, 4}, 2), std::sqrt(1 + 12.5 / 4));
  EXPECT_DOUBLE_EQ(rhat_nested({Values{1, 3, 6, 8}, 4}, 2), std::sqrt(1 + 12.5 / 2));
  EXPECT_THROW(std::ignore = rhat_nested({Values{1, 3, 6, 8}, 4}, 3), Error);
}

TEST(Rhat, OnlyFoldingSeesAChainOfTheWrongWidth) {
  Values draws = autoregression(0, 4, 1000);
  for (std::size_t i = 3000; i < 4000; ++i) draws[i] /= 3;
  EXPECT_LT(rhat_bulk({draws, 4}), 1.01);
  EXPECT_GT(rhat_folded({draws, 4}), 1.08);
  EXPECT_EQ(rhat({draws, 4}), rhat_folded({draws, 4}));
}

TEST(Rhat, IsInfiniteForChainsStuckAtEqualDistancesFromTheMedian) {
  EXPECT_EQ(rhat({Values{0, 0, 0, 0, 1, 1, 1, 1}, 2}), INFINITY);
}

// The values of this test come from NumPy and ArviZ.
TEST(Diagnostics, MatchOutsideValuesOnAFixedSeries) {
  const Values draws = autoregression(0.5, 4, 200);
  const Chains chains{draws, 4};
  const Values times{2.683154871, 2.277589386, 2.212554871, 3.186029999};
  for (std::size_t c = 0; c < 4; ++c) EXPECT_NEAR(geyer_time({chains[c]}), times[c], 1e-9);
  EXPECT_NEAR(rhat_basic(chains), 1.009944939, 1e-9);
  EXPECT_NEAR(rhat_bulk(chains), 1.009766205, 1e-9);
  EXPECT_NEAR(rhat_folded(chains), 0.9998386309, 1e-4);  // the two middle draws tie only up to rounding
  EXPECT_NEAR(ess_bulk(chains), 311.6928025, 1e-7);
  EXPECT_NEAR(ess_tail(chains), 506.689538, 1e-6);
  EXPECT_NEAR(ess_quantile(chains, 0.25), 425.3657686756, 1e-9);
  EXPECT_NEAR(mcse_quantile(chains, 0.05), 0.07856943507014, 1e-9);
  EXPECT_NEAR(mcse_quantile(chains, 0.5), 0.06839343752098, 1e-9);
  EXPECT_NEAR(mcse_sd(chains), 0.02877518645897, 1e-9);
  EXPECT_NEAR(rhat_nested(chains, 2), 1.007630759937, 1e-9);
}

// So slow that the lags come from the Fourier transform. The values come from ArviZ.
TEST(Diagnostics, MatchOutsideValuesOnSlowChains) {
  const Values draws = autoregression(0.999, 2, 6000);
  const Chains chains{draws, 2};
  EXPECT_NEAR(ess_mean(chains), 4.642077257297, 1e-9);
  EXPECT_NEAR(ess_bulk(chains), 4.534022629712, 1e-9);
  EXPECT_NEAR(mcse_quantile(chains, 0.95), 0.159430606127, 1e-9);
}

TEST(Autocorrelation, SumsToZeroOverAllLags) {
  for (const std::size_t length : {200, 3000}) {
    const Values correlations = all_correlations({autoregression(0.5, 1, length)});
    EXPECT_NEAR(2 * std::reduce(correlations.begin(), correlations.end()) - 1, 0, 1e-12);
  }
}

TEST(Autocorrelation, IsTheSameOneLagAtATimeAsAllAtOnce) {
  const Values draws = autoregression(0.9, 3, 1001);
  const Values all = all_correlations({draws, 3});
  for (const std::size_t lag : {0, 1, 7, 500, 998, 1000}) {
    EXPECT_NEAR(autocorrelation({draws, 3}, {{lag}})[0], all[lag], 1e-13);
  }
}

TEST(Autocorrelation, PoolsChainsAboutTheirCommonMean) {
  const Values correlations = autocorrelation({Values{1, 2, 3, 4}, 2}, {{1, 2}});
  EXPECT_DOUBLE_EQ(correlations[0], 1.5 / 5);
  EXPECT_TRUE(std::isnan(correlations[1]));
}

TEST(Ebfmi, MatchesTheSumsByHand) { EXPECT_DOUBLE_EQ(ebfmi(Values{1, 3, 2, 6}), 21.0 / 14); }

TEST(Summary, OfAConstantHasNoDiagnostics) {
  const Summary summary = summarise({Values(4000, 3.0), 4});
  EXPECT_TRUE(summary.constant);
  EXPECT_THAT((Values{summary.mean, summary.sd, summary.q5.value}), ElementsAre(3, 0, 3));
  EXPECT_THAT((Values{summary.rhat, summary.rhat_basic, summary.ess_bulk, summary.ess_tail, summary.ess_mean,
                      summary.mcse_mean, summary.mcse_sd}),
              ::testing::Each(::testing::IsNan()));
}

TEST(Summary, NamesAStuckChain) {
  Values draws = autoregression(0, 3, 1000);
  draws.resize(4000, 0);
  const Summary summary = summarise({draws, 4});
  EXPECT_THAT(summary.stuck_chains, ElementsAre(3));
  EXPECT_GT(summary.rhat, 1.1);
}

TEST(Summary, OfOneChainIsNotThatOfAConstant) {
  const Summary summary = summarise({autoregression(0, 1, 1000)});
  EXPECT_NEAR(summary.ess_bulk, 1000, 400);  // four times the sd of such an estimate
  EXPECT_NEAR(summary.rhat, 1, 0.02);
}

TEST(Summary, SaysThatItCappedTheEssOfAntitheticChains) {
  const Summary summary = summarise({autoregression(-0.9, 4, 1000), 4});
  EXPECT_DOUBLE_EQ(summary.ess_mean, 4000 * std::log10(4000));
  EXPECT_TRUE(summary.ess_capped);
}

TEST(Summary, IsTheSameOnEveryInstructionSetWithFma) {
  const Values draws = autoregression(0.97, 3, 3333);  // slow enough for both ways to the lags
  const auto numbers = [&] {
    const Summary summary = summarise({draws, 3});
    return Values{summary.mean,     summary.sd,       summary.rhat,
                  summary.ess_bulk, summary.ess_tail, summary.mcse_sd};
  };
  const Values widest = numbers();
  for (const std::string& name : simd::instruction_sets()) {
    simd::use_instruction_set(name);
    EXPECT_THAT(numbers(),
                ::testing::Pointwise(::testing::DoubleNear(name == "portable" ? 1e-10 : 0), widest));
  }
  simd::use_instruction_set(simd::instruction_sets().front());
}

TEST(Ranks, OfTiesAreAveraged) {
  EXPECT_THAT(average_ranks(Values{1, 1, 2, 3}), ElementsAre(1.5, 1.5, 3, 4));
}

TEST(Ranks, OfCoinFlipsGiveAnRhatNearOneInAnyOrderOfChains) {
  Values flips = autoregression(0, 4, 1000);
  for (double& flip : flips) flip = flip > 0 ? 1 : 0;
  const double before = rhat_bulk({flips, 4});
  std::rotate(flips.begin(), flips.begin() + 1000, flips.end());
  EXPECT_NEAR(before, 1, 0.01);
  EXPECT_NEAR(rhat_bulk({flips, 4}), before, 1e-14);
}

TEST(Quantile, InterpolatesAsRDoes) {
  EXPECT_DOUBLE_EQ(quantile(Values{10, 0, 30, 20}, 0.25), 7.5);
  EXPECT_EQ(quantile(Values{10, 0, 30, 20}, 1), 30);
  EXPECT_THROW(std::ignore = quantile(Values{1}, 95), Error);
}

// Neighbouring doubles, zeros of both signs and infinities are where a sort of shortened keys could go wrong.
RC_GTEST_PROP(Ranks, CountTheValuesBelow, (const std::vector<std::uint8_t>& picks)) {
  const Values centres{-INFINITY, -1e308, -1, -0.0, 0.0, 1e-320, 1e9, INFINITY};
  Values values;
  for (int copy = 0; copy < 4; ++copy) {
    for (const int pick : picks) values.push_back(centres[pick % 8] * (1 + ((pick >> 3) + copy) * 0x1p-52));
  }
  const Values ranks = average_ranks(values);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto below = std::ranges::count_if(values, [&](double x) { return x < values[i]; });
    RC_ASSERT(2 * ranks[i] == static_cast<double>(2 * below + std::ranges::count(values, values[i]) + 1));
  }
}

RC_GTEST_PROP(Rhat, FoldedIsBulkOfTheDistancesFromTheMedian, (const std::vector<std::int8_t>& integers)) {
  Values draws(integers.begin(), integers.end());
  draws.insert(draws.end(), {0.5, -3.25, 2, 7});
  Values distances;
  for (const double draw : draws) distances.push_back(std::abs(draw - quantile(draws, 0.5)));
  const double folded = rhat_folded({draws});
  const double expected = rhat_bulk({distances});
  RC_ASSERT(folded == expected || (std::isnan(folded) && std::isnan(expected)));
}

RC_GTEST_PROP(Ranking, ScoresTiedDrawsAndTheirDistancesByCounting, ()) {
  const auto tied = rc::gen::nonEmpty(rc::gen::container<std::vector<int>>(rc::gen::inRange(-6, 7)));
  Ranking ranking;  // it keeps scores from one variable to the next
  for (const std::vector<int>& some : {*tied, *tied, *tied}) {
    Values draws(some.begin(), some.end());
    draws.resize(40);
    const double centre = *rc::gen::inRange(-14, 15) / 2.0;
    const auto by_counting = [&](const auto& key) {
      Values scores;
      for (const double draw : draws) {
        double rank = 0.5;
        for (const double other : draws)
          rank += key(other) < key(draw) ? 1 : key(other) == key(draw) ? 0.5 : 0;
        scores.push_back(normal_quantile((rank - 0.375) / 40.25));
      }
      return ::testing::Matches(::testing::Pointwise(::testing::DoubleNear(1e-13), scores));
    };
    Values found(draws.size());
    ranking.sort(draws);
    ranking.write_scores(draws.size(), found);
    RC_ASSERT(by_counting([](double x) { return x; })(found));
    ranking.write_folded_scores(draws.size(), centre, found);
    RC_ASSERT(by_counting([&](double x) { return std::abs(x - centre); })(found));
  }
}

RC_GTEST_PROP(Summary, AgreesWithTheSingleFunctionsAtAnyScale, (std::uint8_t extra, std::int8_t exponent)) {
  const Values draws = autoregression(0.6, 2, 20 + extra);
  const Chains chains{draws, 2};
  const double scale = std::ldexp(1.0, 7 * exponent);
  Values scaled = draws;
  for (double& draw : scaled) draw *= scale;
  const Summary got = summarise({scaled, 2});
  const Values together{got.rhat,
                        got.further.at(0).second,
                        got.ess_mean,
                        got.ess_tail,
                        got.autocorrelation_time,
                        got.mcse_mean / scale,
                        got.mcse_sd / scale,
                        got.q50.mcse / scale};
  const Values apart{rhat(chains),     rhat_classical(chains),       ess_mean(chains),
                     ess_tail(chains), autocorrelation_time(chains), mcse_mean(chains),
                     mcse_sd(chains),  mcse_quantile(chains, 0.5)};
  RC_ASSERT(together == apart);
}

}  // namespace
}  // namespace mixwell::diagnostics
