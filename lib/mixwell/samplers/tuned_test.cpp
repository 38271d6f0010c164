#include <gmock/gmock.h>
#include <malloc.h>

#include "mixwell/samplers/testing.h"
#include "mixwell/samplers/tuning/correction.h"

namespace {

thread_local std::size_t allocations = 0;
std::size_t peak_bytes = 0;
bool watching_peak = false;

void* counted(void* memory) {
  ++allocations;
  if (!watching_peak) return memory;
  const auto heap = mallinfo2();
  peak_bytes = std::max(peak_bytes, heap.uordblks + heap.hblkhd);
  return memory;
}

}  // namespace

// The two ways in which the library gets memory. The second is simd::Buffer's.
// NOLINTBEGIN
void* operator new(std::size_t size) { return counted(std::malloc(size)); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return counted(std::malloc(size));
}
void* operator new(std::size_t size, std::align_val_t alignment) {
  return counted(memalign(static_cast<std::size_t>(alignment), size));
}
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
// NOLINTEND

namespace mixwell {
namespace {

using namespace testing;
using ::testing::AllOf;
using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Gt;
using ::testing::HasSubstr;
using ::testing::Lt;
using ::testing::Pointwise;
using ::testing::ThrowsMessage;

constexpr std::array adaptations{Adaptation::fisher, Adaptation::stan};

WarmupPlan learning(std::size_t warmup, MetricKind metric = MetricKind::automatic,
                    Adaptation adaptation = Adaptation::fisher) {
  return {.iterations = warmup, .target_acceptance = 0.8, .metric = metric, .adaptation = adaptation};
}

TEST(Windows, OfStanAreThoseOfItsManual) {
  EXPECT_THAT(stan_windows(1000), ElementsAre(Window{75, 100}, Window{100, 150}, Window{150, 250},
                                              Window{250, 450}, Window{450, 950}));
  EXPECT_THAT(stan_windows(150), ElementsAre(Window{75, 100}));
  EXPECT_THAT(stan_windows(100), ElementsAre(Window{15, 90}));
  EXPECT_THAT(stan_windows(19), ElementsAre());
}

TEST(Windows, AdjoinAndLeaveTimeForTheStep) {
  for (std::size_t warmup = 20; warmup < 3000; ++warmup) {
    for (const auto& windows : {stan_windows(warmup), fisher_windows(warmup)}) {
      std::size_t end = windows.at(0).begin;
      for (const Window& window : windows) {
        ASSERT_TRUE(window.begin == end && window.end >= window.begin + 4) << warmup;
        end = window.end;
      }
      ASSERT_LT(end, warmup);
    }
  }
}

TEST(DualAveraging, FollowsThePublishedRecursion) {
  DualAveraging averaging(1, DualAveraging::published);
  double mean_shortfall = 0;
  double log_average = 0;
  for (double t = 0; const double acceptance : {0.1, 1.0, 0.7, 0.95}) {
    ++t;
    mean_shortfall = (1 - 1 / (t + 10)) * mean_shortfall + (0.8 - acceptance) / (t + 10);
    const double log_step = std::log(10) - std::sqrt(t) / 0.05 * mean_shortfall;
    log_average = std::pow(t, -0.75) * log_step + (1 - std::pow(t, -0.75)) * log_average;
    averaging.update(0.8 - acceptance);
    EXPECT_NEAR(std::log(averaging.step()), log_step, 1e-12);
    EXPECT_NEAR(std::log(averaging.averaged_step()), log_average, 1e-12);
  }
}

TEST(Tuned, EndsWithAUsableStepHoweverShortTheWarmup) {
  for (const Adaptation adaptation : adaptations) {
    std::vector<WarmupPlan> tunings;
    for (const std::size_t warmup : {0, 1, 19, 20, 150})
      tunings.push_back(learning(warmup, MetricKind::diagonal, adaptation));
    tunings.back().windows = {{50, 150}};
    for (const WarmupPlan& tuning : tunings) {
      for (const double variance : {1e-4, 1.0, 1e4}) {
        Written target = normals(Numbers(50, variance));
        Numbers start = normal_start(50);
        for (double& x : start) x *= std::sqrt(variance);
        Chain chain(target, start, make<Nuts>, tuning);
        SCOPED_TRACE(fmt::format("warm-up {}, variance {}", tuning.iterations, variance));
        EXPECT_GT(chain.mean_of(Statistic::accept_prob, 100), 0.4);
        EXPECT_LT(chain.mean_of(Statistic::leapfrogs, 100), 64);
      }
    }
  }
}

TEST(Tuned, KeepsALearntStepWhenTheLastWindowEndsTheWarmup) {
  for (const Adaptation adaptation : adaptations) {
    Written target = standard_normal(50);
    WarmupPlan tuning = learning(150, MetricKind::diagonal, adaptation);
    tuning.windows = {{50, 150}};
    const Chain chain(target, normal_start(50), make<Nuts>, tuning);
    EXPECT_THAT(chain[Statistic::step], AllOf(Gt(0.15), Lt(1.5), ::testing::Ne(1)));
  }
}

TEST(Tuned, MeetsTheTargetAcceptanceAndThenChangesNothing) {
  const std::array<std::pair<Make, double>, 4> kernels{
      {{make<RandomWalk>, 0.234}, {make<Mala>, 0.574}, {make_random_hmc, 0.75}, {make<Nuts>, 0.9}}};
  for (const auto& [make_kernel, wanted] : kernels) {
    Written target = normals(Numbers(20, 1e-2));
    WarmupPlan tuning =
        learning(5000, make_kernel == make<RandomWalk> ? MetricKind::unit : MetricKind::diagonal);
    tuning.target_acceptance = wanted;
    tuning.gradients = make_kernel != make<RandomWalk>;
    Chain chain(target, normal_start(20), make_kernel, tuning);
    const double step = chain[Statistic::step];
    const Numbers metric = chain.inverse_metric();
    EXPECT_NEAR(chain.mean_of(Statistic::accept_prob, 5000), wanted, 0.1);
    EXPECT_EQ(chain[Statistic::step], step);
    EXPECT_EQ(chain.inverse_metric(), metric);
  }
}

TEST(Tuned, LearnsTheVariancesFromAStartWithNoGradient) {
  for (const double start : {0.0, 1e-300, 1e-9}) {
    Written target = standard_normal(5);
    const Chain chain(target, Numbers(5, start), make<Nuts>, learning(100));
    EXPECT_THAT(chain.inverse_metric(), Each(DoubleNear(1, 1e-6)));
    EXPECT_THAT(chain[Statistic::step], AllOf(Gt(0.3), Lt(2)));
  }
}

TEST(Tuned, FitsIndependentNormalsExactlyAtAnyScale) {
  const Numbers variances{1e-16, 1e-6, 1, 1e6, 1e18};
  Written target = normals(variances);
  const Numbers learnt = Chain(target, normal_start(5), make<Nuts>, learning(1000)).inverse_metric();
  for (std::size_t i = 0; i < 5; ++i) EXPECT_NEAR(learnt[i] / variances[i], 1, 1e-6);
}

TEST(Tuned, LearnsACovariance) {
  const Numbers covariance{34, 33, 33, 33, 34, 33, 33, 33, 34};
  Written target = stretched_normal(3, 100);
  EXPECT_THAT(Chain(target, normal_start(3), make<Nuts>, learning(300, MetricKind::dense)).inverse_metric(),
              Pointwise(DoubleNear(1e-3), covariance));
  // The last window has over 10,000 draws, so an element's standard error is below 1.
  EXPECT_THAT(
      Chain(target, normal_start(3), make<Nuts>, learning(20'000, MetricKind::dense, Adaptation::stan))
          .inverse_metric(),
      Pointwise(DoubleNear(5), covariance));
}

TEST(Tuned, FindsOneLongDirectionAmongMany) {
  const auto steps = [](MetricKind metric) {
    Written target = stretched_normal(100, 1e4);
    Chain chain(target, normal_start(100), make<Nuts>, learning(500, metric));
    return std::pair(chain.mean_of(Statistic::leapfrogs, 100), chain.inverse_metric()[0]);
  };
  for (const MetricKind metric : {MetricKind::automatic, MetricKind::low_rank}) {
    const auto [leapfrogs, variance] = steps(metric);
    EXPECT_LT(leapfrogs, 20);
    EXPECT_NEAR(variance, 1 + (1e4 - 1) / 100, 30);
  }
  EXPECT_LT(steps(MetricKind::diagonal).second, 30);
}

TEST(Tuned, LearnsAScaleWhereTheGradientIsConstant) {
  Written laplace(5, [](const double* x, double* gradient) {
    double sum = 0;
    for (int i = 0; i < 5; ++i) sum += x[i] * (gradient[i] = x[i] > 0 ? -1 : 1);
    return sum;
  });
  // sqrt(var x / var g) = sqrt(2 / 1)
  EXPECT_THAT(Chain(laplace, normal_start(5), make<Nuts>, learning(1000)).inverse_metric(),
              Each(DoubleNear(std::sqrt(2), 0.8)));
}

TEST(Tuned, TakesSmallerStepsWhereTransitionsFail) {
  const auto acceptance = [](bool heeds_failures) {
    Written half_normal(1, [](const double* x, double* gradient) {
      *gradient = -*x;
      return *x > 0 ? -*x * *x / 2 : -std::numeric_limits<double>::infinity();
    });
    WarmupPlan tuning = learning(40'000);
    tuning.heeds_failures = heeds_failures;
    return Chain(half_normal, {1}, make<Nuts>, tuning).mean_of(Statistic::accept_prob, 4000);
  };
  EXPECT_NEAR(acceptance(false), 0.8, 0.08);
  EXPECT_NEAR(acceptance(true), 0.95, 0.04);
}

TEST(Tuned, SaysThatAnImproperTargetIsImproper) {
  for (const Adaptation adaptation : adaptations) {
    Written flat(2, [](const double* /*x*/, double* gradient) { return gradient[0] = gradient[1] = 0; });
    Written half_flat(1, [](const double* x, double* gradient) {
      *gradient = 1 / (1 + std::exp(*x));
      return -std::log1p(std::exp(-*x));
    });
    for (Target* target : {&flat, &half_flat}) {
      const auto warm_up = [&] {
        return Chain(*target, normal_start(target->grid().elements), make<Nuts>,
                     learning(2000, MetricKind::automatic, adaptation))
            .x;
      };
      EXPECT_THAT(warm_up, ThrowsMessage<Error>(HasSubstr("improper")));
    }
  }
}

TEST(Correction, IsNoneForDrawsThatOverflow) {
  Stream stream(Seed(1));
  Scores scores{PlainMatrix(5, 20), PlainMatrix(5, 20)};
  for (PlainMatrix* matrix : {&scores.positions, &scores.gradients}) {
    for (double& value : matrix->values) value = 1e200 * stream.normal();
  }
  EXPECT_TRUE(fit_correction(scores, 5, stream).values.empty());
}

TEST(Tuned, GivesUpWhereNoStepIsSmallEnough) {
  Written broken(1, [](const double* /*x*/, double* gradient) {
    *gradient = std::nan("");
    return 0.0;
  });
  EXPECT_THAT([&] { return Chain(broken, {1}, make<Nuts>, learning(100)).x; },
              ThrowsMessage<Error>(HasSubstr("no step is small enough")));
}

TEST(Tuned, AllocatesNothingInATransitionAfterWarmup) {
  for (const MetricKind metric :
       {MetricKind::unit, MetricKind::diagonal, MetricKind::automatic, MetricKind::dense}) {
    for (const Make make_kernel : {make<Nuts>, make<Mala>, make_random_hmc}) {
      Written target = stretched_normal(40, 100);
      Chain chain(target, normal_start(40), make_kernel, learning(200, metric));
      const std::size_t before = allocations;
      chain.advance(50);
      EXPECT_EQ(allocations, before);
    }
  }
  const std::size_t before = allocations;
  const simd::Buffer seen(1);
  const Numbers also_seen(1);
  EXPECT_EQ(allocations, before + 2);
}

TEST(Tuned, NeedsNoMoreMemoryForALongerWarmup) {
  const auto peak = [](std::size_t warmup, Adaptation adaptation) {
    // One correlated pair keeps the Fisher adaptation storing draws.
    Written independent = standard_normal(1000);
    Written target(1000, [&](const double* x, double* gradient) {
      double value = 0;
      independent.gradient(x, &value, gradient);
      gradient[0] += x[1] / 2;
      gradient[1] += x[0] / 2;
      return value + x[0] * x[1] / 2;
    });
    peak_bytes = 0;
    watching_peak = true;
    Chain(target, normal_start(1000), make<Nuts>, learning(warmup, MetricKind::automatic, adaptation))
        .advance(100);
    watching_peak = false;
    return static_cast<double>(peak_bytes);
  };
  for (const Adaptation adaptation : adaptations) {
    const double shorter = peak(1000, adaptation);
    // Keeping every draw would take 400 MB more.
    EXPECT_NEAR(peak(50'000, adaptation), shorter, 0.1 * shorter);
  }
}

}  // namespace
}  // namespace mixwell
