#include <gmock/gmock.h>

#include <numeric>

#include "mixwell/diagnostics/diagnostics.h"
#include "mixwell/random/testing.h"
#include "mixwell/samplers/testing.h"
#include "mixwell/simd/testing.h"

namespace mixwell {
namespace {

using namespace testing;
using ::testing::DoubleNear;
using ::testing::Pointwise;

class NutsJudgingByEnds final : public Nuts {
 public:
  using Nuts::Nuts;

 private:
  bool turned(Trajectory& trajectory, Stretch earlier, Stretch later, double step) override {
    return trajectory.turned(earlier.first, later.last, step);
  }
};

class NutsWithoutFavour final : public Nuts {
 public:
  using Nuts::Nuts;

 private:
  [[nodiscard]] double chance_of_subtree(double earlier, double added) const override {
    return added / (earlier + added);
  }
};

class NutsTakingTheLastState final : public Nuts {
 public:
  using Nuts::Nuts;

 private:
  [[nodiscard]] double chance_of_state(double /*earlier*/, double /*added*/) const override { return 1; }
};

class WalkWithDrift final : public Metropolis {
 public:
  WalkWithDrift(Target& target, double* position, Setting step)
      : Metropolis(target, position), position_(position), step_(*step.values()) {}

 private:
  const double* propose(Stream& stream) override {
    for (std::size_t i = 0; i < proposal().size(); ++i)
      proposal()[i] = position_[i] + step_ * (stream.normal() + 0.3);
    return nullptr;
  }

  const double* position_;
  double step_;
};

// A target with exact draws that is neither normal nor independent: x[i] - bend(x[i - 1]) is standard normal.
double bend(double x) { return 0.5 * x + 0.3 * std::sqrt(1 + x * x); }

Written bent_normal(std::size_t dimension) {
  return {dimension, [=](const double* x, double* gradient) {
            double sum = x[0] * x[0];
            gradient[0] = -x[0];
            for (std::size_t i = 1; i < dimension; ++i) {
              const double u = x[i] - bend(x[i - 1]);
              sum += u * u;
              gradient[i] = -u;
              gradient[i - 1] += u * (0.5 + 0.3 * x[i - 1] / std::sqrt(1 + x[i - 1] * x[i - 1]));
            }
            return -sum / 2;
          }};
}

/// Exact draws stay exact under a correct kernel, so the ends of short runs from them are independent and of
/// known law. Their noises are tested: the first, the last, and the squared length, which is chi-squared.
double invariance_p_value(Make make_kernel, const Metric& metric, double step, std::size_t runs,
                          Seed seed = test_seed()) {
  const std::size_t dimension = metric.dimension();
  Written target = bent_normal(dimension);
  Chain chain(target, Numbers(dimension), make_kernel, WarmupPlan{.given_metric = metric}, step);
  chain.stream = Stream(seed);
  double* x = chain.x.data();
  Numbers first(runs);
  Numbers last(runs);
  Numbers length(runs);
  std::size_t moves = 0;
  for (std::size_t run = 0; run < runs; ++run) {
    for (std::size_t i = 0; i < dimension; ++i) x[i] = chain.stream.normal() + (i == 0 ? 0 : bend(x[i - 1]));
    const double start = x[0];
    chain.kernel->restart();
    chain.advance(3);
    if (std::abs(x[0] - start) > 1e-9) ++moves;
    first[run] = x[0];
    length[run] = x[0] * x[0];
    for (std::size_t i = 1; i < dimension; ++i) length[run] += std::pow(last[run] = x[i] - bend(x[i - 1]), 2);
  }
  EXPECT_GT(moves, runs / 3) << "a kernel that stands still keeps any target";
  const auto chi_squared_cdf = [&](double value) {  // for an even dimension
    double term = std::exp(-value / 2);
    double above = 0;
    for (std::size_t k = 1; k <= dimension / 2; ++k)
      above += std::exchange(term, term * value / 2 / static_cast<double>(k));
    return 1 - above;
  };
  return 3 * std::min({kolmogorov_p_value(first, normal_cdf), kolmogorov_p_value(last, normal_cdf),
                       kolmogorov_p_value(length, chi_squared_cdf)});
}

Metric dense_metric(const Numbers& rows) {
  PlainMatrix matrix(2, 2);
  std::ranges::copy(rows, matrix.values.begin());
  return Metric::dense(matrix);
}

/// In enough dimensions that it is applied as a correction, not as a matrix.
Metric low_rank_metric() {
  constexpr std::size_t dimension = 24;
  EXPECT_LT(Metric::cost(dimension, 1), Metric::cost(dimension, dimension));
  Numbers variances(dimension, 0.7);
  variances.back() = 1.3;
  Spectrum correction{PlainMatrix(dimension, 1), {3}};
  correction.directions(0, 0) = 0.6;
  correction.directions(dimension - 1, 0) = 0.8;
  return Metric(variances, correction);
}

std::vector<std::pair<std::string, Metric>> metrics() {
  return {{"unit", Metric(Numbers{1, 1})},
          {"diagonal", Metric(Numbers{0.5, 1.5})},
          {"dense", dense_metric({1, 0.8, 0.8, 1.5})},
          {"low rank", low_rank_metric()}};
}

struct Case {
  std::string name;
  Make make;
  double step, step_in_24;
  bool correct;
  std::size_t runs = 20'000;
};

void PrintTo(const Case& each, std::ostream* out) {
  *out << each.name;
}  // NOLINT(readability-identifier-naming)

class Invariance : public ::testing::TestWithParam<Case> {};

TEST_P(Invariance, HoldsUnderEveryMetricOnlyIfTheKernelIsCorrect) {
  const Case& kernel = GetParam();
  for (const auto& [name, metric] : metrics()) {
    const bool small = metric.dimension() == 2;
    const double p = invariance_p_value(kernel.make, metric, small ? kernel.step : kernel.step_in_24,
                                        small ? kernel.runs : kernel.runs / 3);
    EXPECT_EQ(p > false_alarm_rate, kernel.correct) << name << ": p = " << p;
  }
}

INSTANTIATE_TEST_SUITE_P(
    Kernels, Invariance,
    ::testing::Values(Case{"RandomWalk", make<RandomWalk>, 1.5, 0.4, true},
                      Case{"Mala", make<Mala>, 1, 0.65, true}, Case{"Hmc", make_hmc, 0.9, 0.6, true},
                      Case{"HmcOfRandomLength", make_random_hmc, 0.9, 0.6, true},
                      Case{"Nuts", make<Nuts>, 1.25, 0.8, true, 75'000},
                      Case{"NutsWithoutFavour", make<NutsWithoutFavour>, 1.25, 0.8, true},
                      Case{"WalkWithDrift", make<WalkWithDrift>, 1.5, 0.4, false},
                      Case{"Ula", make<Ula>, 1, 0.65, false},
                      Case{"NutsTakingTheLastState", make<NutsTakingTheLastState>, 1.25, 0.8, false, 75'000}),
    ::testing::PrintToStringParamName());

TEST(InvarianceTest, GivesTheRightAnswerOn200Seeds) {
  const Metric unit(Numbers{1, 1});
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    EXPECT_GT(invariance_p_value(make<Mala>, unit, 1.3, 600, test_seed().derive(seed)), false_alarm_rate)
        << seed;
    EXPECT_LT(invariance_p_value(make<Ula>, unit, 1.3, 600, test_seed().derive(seed)), false_alarm_rate)
        << seed;
  }
}

double longest_tree(Make make_kernel, double step) {
  Written target = standard_normal(200);
  Chain chain(target, normal_start(200), make_kernel, step);
  double longest = 0;
  for (int i = 0; i < 100; ++i) longest = std::max(longest, chain.mean_of(Statistic::leapfrogs, 1));
  return longest;
}

TEST(Nuts, StopsWithinAnOrbitAtEveryStep) {
  EXPECT_LE(longest_tree(make<Nuts>, 0.1), 63);
  double longest_by_ends = 0;
  for (int i = 0; i < 50; ++i) {
    const double step = 0.08 + 0.003 * i;
    // A tree that is just over half an orbit long may double once more.
    EXPECT_LT(longest_tree(make<Nuts>, step) * step, 3 * M_PI) << step;
    longest_by_ends = std::max(longest_by_ends, longest_tree(make<NutsJudgingByEnds>, step));
  }
  EXPECT_GT(longest_by_ends, 200);
}

TEST(Nuts, HasTheSecondMomentsOfANarrowNormal) {
  constexpr std::size_t draws = 1'000'000;
  Written target(2, [](const double* x, double* gradient) {
    constexpr double determinant = 4 - 1.98 * 1.98;
    gradient[0] = (1.98 * x[1] - 4 * x[0]) / determinant;
    gradient[1] = (1.98 * x[0] - x[1]) / determinant;
    return (x[0] * gradient[0] + x[1] * gradient[1]) / 2;
  });
  Chain chain(target, {0.5, 1}, make<Nuts>, 0.2);
  Numbers products(3 * draws);
  const double* x = chain.x.data();
  for (double* out = products.data(); out != products.data() + draws; ++out) {
    chain.advance();
    out[0] = x[0] * x[0];
    out[draws] = x[0] * x[1];
    out[2 * draws] = x[1] * x[1];
  }
  const diagnostics::Chains each{products, 3};
  for (std::size_t i = 0; const double exact : {1.0, 1.98, 4.0}) {
    const std::span<const double> series = each[i++];
    // Three tests at four standard errors fail falsely twice in 10,000 seeds.
    EXPECT_NEAR(std::reduce(series.begin(), series.end()) / draws, exact,
                4 * diagnostics::mcse_mean({series}));
  }
}

double lag_one_correlation(Make make_kernel) {
  constexpr int draws = 2000;
  Written target = standard_normal(200);
  Chain chain(target, normal_start(200), make_kernel, 0.3);
  double sum = 0;
  for (int i = 0; i < draws; ++i) {
    const Numbers before = chain.x;
    chain.advance();
    sum += std::inner_product(before.begin(), before.end(), chain.x.begin(), 0.0);
  }
  return sum / 200 / draws;
}

TEST(Nuts, FavoursTheNewestHalf) {
  // A term lies within about ±1, so either mean has a standard error below 0.017.
  EXPECT_NEAR(lag_one_correlation(make<Nuts>), -0.4, 0.15);
  EXPECT_NEAR(lag_one_correlation(make<NutsWithoutFavour>), 0.1, 0.15);
}

TEST(Nuts, CountsItsStepsAndStopsAtTheDepthLimit) {
  for (const unsigned limit : {1U, 3U, 12U}) {
    Written target = standard_normal(10);
    Numbers x = normal_start(10);
    Nuts nuts(target, x.data(), Setting(1, 1e-5), limit);
    Stream stream(test_seed());
    nuts.restart();
    for (int i = 0; i < 5; ++i) nuts.step(stream);
    const double steps = std::pow(2, limit) - 1;
    EXPECT_EQ(*nuts.statistic(Statistic::depth), limit);
    EXPECT_EQ(*nuts.statistic(Statistic::leapfrogs), steps);
    EXPECT_EQ(target.gradients(0), 1 + 5 * steps);
    EXPECT_NEAR(*nuts.statistic(Statistic::accept_prob), 1, 1e-6);
    for (std::size_t i = 0; i < x.size(); ++i) EXPECT_EQ(nuts.gradient()[i], -x[i]);
  }
}

TEST(Nuts, StaysPutAtADivergence) {
  Written target = standard_normal(3);
  Chain chain(target, {1, 2, 3}, make<Nuts>, 100);
  EXPECT_EQ(chain.mean_of(Statistic::divergent, 20), 1);
  EXPECT_EQ(chain.x, (Numbers{1, 2, 3}));
  EXPECT_EQ(chain[Statistic::leapfrogs], 1);
  EXPECT_EQ(chain[Statistic::accept_prob] + chain[Statistic::accepted] + chain[Statistic::depth], 0);
}

TEST(Nuts, ComesInFromWhereWeightsWouldOverflow) {
  Written target = standard_normal(1);
  Chain chain(target, {1e6}, make<Nuts>, 0.5);
  EXPECT_GT(chain.mean_of(Statistic::accept_prob, 100), 0.9);
  EXPECT_LT(std::abs(chain.x[0]), 6);
}

TEST(Nuts, GivesTheSameBitsAtEveryWidthWithFma) {
  Numbers first;
  on_each_instruction_set([&](const std::string& name) {
    Written target = stretched_normal(45, 400);
    const Chain chain(target, Numbers(45, 1), make<Nuts>, WarmupPlan{300, 0.8, false, MetricKind::automatic});
    if (first.empty()) first = chain.x;
    EXPECT_TRUE(name == "portable" ? std::abs(chain.x[0] - chain.x[1]) < 9 : chain.x == first);
  });
}

TEST(Metric, GivesMomentaTheCovarianceOfItsInverse) {
  // A momentum changes coordinates as a gradient does, so its covariance is the sum over the unit vectors.
  Metric metric = dense_metric({2, 1, 1, 1});
  Numbers covariance(4);
  for (const Numbers& unit : {Numbers{1, 0}, Numbers{0, 1}}) {
    Numbers p(2);
    metric.from_whitened_gradient(unit.data(), p.data());
    for (std::size_t i = 0; i < 4; ++i) covariance[i] += p[i % 2] * p[i / 2];
  }
  EXPECT_THAT(covariance, Pointwise(DoubleNear(1e-13), {1, -1, -1, 2}));
  EXPECT_THAT(metric.inverse_matrix(), Pointwise(DoubleNear(1e-13), {2, 1, 1, 1}));
  EXPECT_THAT(metric.inverse_diagonal(), Pointwise(DoubleNear(1e-13), {2, 1}));
}

TEST(Metric, MapsGradientsByTheTransposeAndInvertsBothMaps) {
  for (auto& [name, metric] : metrics()) {
    const std::size_t size = metric.dimension();
    const Numbers both = normal_start(2 * size);
    const Numbers y(both.data(), both.data() + size);
    const Numbers by_x(both.data() + size, both.data() + 2 * size);
    Numbers x(size);
    Numbers by_y(size);
    Numbers back(size);
    metric.to_position(y.data(), x.data());
    metric.to_whitened_gradient(by_x.data(), by_y.data());
    EXPECT_NEAR(std::inner_product(x.begin(), x.end(), by_x.begin(), 0.0),
                std::inner_product(y.begin(), y.end(), by_y.begin(), 0.0), 1e-12)
        << name;
    metric.from_position(x.data(), back.data());
    EXPECT_THAT(back, Pointwise(DoubleNear(1e-12), y)) << name;
    metric.from_whitened_gradient(by_y.data(), back.data());
    EXPECT_THAT(back, Pointwise(DoubleNear(1e-12), by_x)) << name;
  }
}

TEST(Metric, ADenseOneKeepsItsMatrixAndMapsABatchAsItDoesEachChain) {
  constexpr std::size_t chains = 3;
  for (const std::size_t size : {1, 7, 8, 9, 24, 41}) {
    // The covariance of a random walk.
    PlainMatrix covariance(size, size);
    for (std::size_t i = 0; i < size * size; ++i)
      covariance.values[i] = static_cast<double>(1 + std::min(i / size, i % size));
    std::vector<Metric> both{Metric::dense(covariance)};
    EXPECT_THAT(both[0].inverse_matrix(), Pointwise(DoubleNear(1e-11), covariance.values)) << size;
    if (size == low_rank_metric().dimension()) both.push_back(low_rank_metric());
    const Numbers in = normal_start(size * chains);
    for (Metric& metric : both) {
      for (const auto& [there, back] : {std::pair{&Metric::to_position, &Metric::from_position},
                                        {&Metric::to_whitened_gradient, &Metric::from_whitened_gradient}}) {
        Numbers out(size * chains);
        Numbers again(size * chains);
        (metric.*there)(in.data(), out.data(), chains);
        (metric.*back)(out.data(), again.data(), chains);
        EXPECT_THAT(again, Pointwise(DoubleNear(1e-11), in)) << size;
        simd::Buffer last;
        Numbers alone(size);
        (metric.*there)(of_chain({size, chains}, in.data(), chains - 1, last), alone.data(), 1);
        of_chain({size, chains}, out.data(), chains - 1, last);
        EXPECT_THAT(alone, Pointwise(DoubleNear(1e-11), last)) << size;
      }
    }
  }
}

TEST(Mala, HasTheHastingsRatioOfItsProposal) {
  // The proposal is N(x + g / 2, 1).
  const auto log_ratio = [](double x, double y) {
    return (x * x - y * y + std::pow(y - x / 2, 2) - std::pow(x - y / 2, 2)) / 2;
  };
  EXPECT_EQ(log_ratio(1, 2), -0.375);
  Written target = standard_normal(1);
  Chain chain(target, {1}, make<Mala>, 1);
  for (int i = 0; i < 100; ++i) {
    const double x = chain.x[0];
    chain.advance();
    const double expected = log_ratio(x, *chain.kernel->proposed());
    EXPECT_NEAR(-chain[Statistic::energy_error], expected, 1e-12);
    EXPECT_NEAR(chain[Statistic::accept_prob], std::min(1.0, std::exp(expected)), 1e-12);
  }
}

TEST(Kernels, RejectPointsWhereTheDensityIsNan) {
  for (const Make make_kernel :
       {make<RandomWalk>, make<Mala>, make<Ula>, make_hmc, make_random_hmc, make<Nuts>}) {
    Written target(1, [](const double* x, double* gradient) {
      *gradient = 1 / *x - 1;
      return std::log(*x) - *x;
    });
    Chain chain(target, {0.1}, make_kernel, 0.8);
    Numbers draws(50'000);
    for (double& draw : draws) {
      chain.advance();
      draw = chain.x[0];
    }
    EXPECT_TRUE(std::ranges::all_of(draws, [](double x) { return x > 0; }));
    if (make_kernel == make<Ula>) continue;  // which is biased
    const std::span kept = std::span(draws).subspan(5000);
    EXPECT_NEAR(std::reduce(kept.begin(), kept.end()) / 45'000, 2, 6 * diagnostics::mcse_mean({kept}));
  }
}

}  // namespace
}  // namespace mixwell
