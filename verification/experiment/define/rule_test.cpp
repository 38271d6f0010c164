#include "verification/experiment/define/rule.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cmath>
#include <map>
#include <numeric>

#include "mixwell/random/stream.h"

namespace mixwell {
namespace {

using Numbers = std::vector<double>;

TEST(Rule, HasTheArmsOfItsDefinition) {
  Numbers values(32);
  std::iota(values.begin(), values.end(), 1);
  values.back() = 64;
  const Interval interval = interval_of(values);
  // The mean is 17.5 and the squares about it add up to 4712. Student's quantile for 31 degrees is from
  // SciPy.
  const double usual = 5.02487440779322 * std::sqrt(4712.0 / 31 / 32);
  EXPECT_NEAR(interval.centre, 17.5, 1e-12);
  EXPECT_NEAR(interval.up, usual + 12 * (64 - 17.5) / 32, 1e-9);
  EXPECT_NEAR(interval.down, usual + 12 * (17.5 - 1) / 32, 1e-9);
}

TEST(Rule, RefutesOnlyFromTheThirdLookAndWithDoubledArms) {
  const auto below = [](double bound, std::size_t replicates) {
    return judge({10, 1, 1, replicates}, {bound, true, true});
  };
  EXPECT_EQ(below(11.1, 32), Verdict::confirmed);
  EXPECT_EQ(below(10.9, 1024), Verdict::inconclusive);
  EXPECT_EQ(below(8.1, 1024), Verdict::inconclusive);
  EXPECT_EQ(below(7.9, 64), Verdict::inconclusive);
  EXPECT_EQ(below(7.9, 128), Verdict::refuted);
}

TEST(Rule, NeedsARangeWhereFewReplicatesDiffer) {
  Numbers values(128, 0);
  std::fill_n(values.begin(), 15, 0.5);
  EXPECT_EQ(judge(interval_of(values), {1e9, true, true}), Verdict::inconclusive);
  EXPECT_EQ(judge(interval_of(values), {-1e9, true, true}), Verdict::inconclusive);
  const Interval ranged = interval_of(values, Range{0, 1});
  EXPECT_NEAR(ranged.up - ranged.down, 12 * (1 - 2 * ranged.centre) / 128, 1e-12);
  values[15] = 0.5;
  EXPECT_EQ(judge(interval_of(values), {1, true, true}), Verdict::confirmed);
}

TEST(Rule, NeverDecidesOnNanOrInfinity) {
  for (const double bad : {std::nan(""), HUGE_VAL}) {
    Numbers values(128);
    std::iota(values.begin(), values.end(), 0);
    values[7] = bad;
    for (const bool upper : {false, true})
      EXPECT_EQ(judge(interval_of(values), {1e9, upper, true}), Verdict::inconclusive);
  }
}

TEST(Rule, DoesNotDependOnTheUnits) {
  EXPECT_TRUE(rc::check([] {
    Numbers values(64);
    Stream(Seed(*rc::gen::arbitrary<std::uint64_t>())).fill(Variate::exponential, values);
    const Interval plain = interval_of(values);
    const double factor = std::pow(10.0, *rc::gen::inRange(-250, 250));
    for (double& value : values) value *= -factor;
    const Interval scaled = interval_of(values);
    RC_ASSERT(std::abs(scaled.up / factor - plain.down) < 1e-12);
    RC_ASSERT(std::abs(scaled.down / factor - plain.up) < 1e-12);
  }));
}

struct Law {
  const char* name;
  double mean, sd;
  double (*draw)(Stream&);
  std::optional<Range> range;
};

const std::array laws{
    Law{"normal", 0, 1, [](Stream& stream) { return stream.normal(); }},
    Law{"exponential", 1, 1, [](Stream& stream) { return stream.exponential(); }},
    Law{"lognormal", std::exp(0.5), std::sqrt(M_E*(M_E - 1)),
        [](Stream& stream) { return std::exp(stream.normal()); }},
    Law{"rare", 0.05, std::sqrt(0.05 * 0.95),
        [](Stream& stream) { return stream.uniform() < 0.05 ? 1.0 : 0.0; }, Range{0, 1}},
};

/// The outcome of one run of the claim that the mean lies from `low` to `high`.
Verdict run(const Law& law, Stream& stream, double low, double high) {
  Numbers values;
  Verdict verdict = Verdict::inconclusive;
  for (const std::size_t replicates : replicate_counts) {
    while (values.size() < replicates) values.push_back(law.draw(stream));
    const Interval interval = interval_of(values, law.range);
    verdict = both(judge(interval, {low, false, false}), judge(interval, {high, true, false}));
    if (verdict != Verdict::inconclusive) break;
  }
  return verdict;
}

class ErrorRates : public testing::TestWithParam<Law> {};

// With the truth at the edge of what is allowed, both verdicts are errors. The promised rate of 1e-4 would
// give more than 10 confirmations in this many runs less than once in 10^5; a plain t interval gives 50 and
// more on each skewed law.
TEST_P(ErrorRates, KeepThePromiseAtTheEdgeOfTheTolerance) {
  const Law& law = GetParam();
  Stream stream(Seed(1).derive(law.name));
  std::map<Verdict, int> counts;
  for (int i = 0; i < 20'000; ++i) ++counts[run(law, stream, law.mean - 100 * law.sd, law.mean)];
  std::cout << "of 20000 runs: " << counts[Verdict::confirmed] << " confirmed, " << counts[Verdict::refuted]
            << " refuted\n";
  EXPECT_LE(counts[Verdict::confirmed], 10);
  EXPECT_EQ(counts[Verdict::refuted], 0);
}

TEST_P(ErrorRates, DecideClaimsThatAreClearlyTrueOrFalse) {
  const Law& law = GetParam();
  Stream stream(Seed(2).derive(law.name));
  for (int i = 0; i < 200; ++i) {
    EXPECT_EQ(run(law, stream, law.mean - 2 * law.sd, law.mean + 2 * law.sd), Verdict::confirmed);
    // Refuting takes a gap of 24/1024 of the largest value, and a lognormal stays below exp(6), or 187 sd.
    EXPECT_EQ(run(law, stream, law.mean + 5 * law.sd, law.mean + 7 * law.sd), Verdict::refuted);
  }
}

INSTANTIATE_TEST_SUITE_P(Rule, ErrorRates, testing::ValuesIn(laws),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace mixwell
