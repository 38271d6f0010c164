#include "mixwell/samplers/dynamics.h"

#include <gtest/gtest.h>

#include <cmath>

#include "mixwell/diagnostics/diagnostics.h"
#include "mixwell/samplers/methods/sample.h"
#include "mixwell/samplers/testing.h"

namespace mixwell {
namespace {

/// Independent coordinates with the log density -(x - 3)² / 2 - quartic x⁴.
class Wells final : public Target {
 public:
  Wells(Grid grid, double quartic) : Target(grid), quartic_(quartic) {}

 private:
  void evaluate(const double* x, double* value, double* gradient) override {
    if (value != nullptr) std::fill_n(value, grid().chains, 0);
    for (std::size_t i = 0; i < grid().size(); ++i) {
      if (value != nullptr)
        value[i % grid().chains] -= std::pow(x[i] - 3, 2) / 2 + quartic_ * std::pow(x[i], 4);
      if (gradient != nullptr) gradient[i] = 3 - x[i] - 4 * quartic_ * std::pow(x[i], 3);
    }
  }

  double quartic_;
};

PhasePoint random_point(Dynamics& dynamics, Grid grid, Stream& stream) {
  PhasePoint point(grid);
  simd::Buffer x(grid.elements);
  stream.fill(Variate::normal, x);
  dynamics.start(point, x.data());
  dynamics.refresh(point, stream);
  return point;
}

TEST(Dynamics, AreUndoneByTheOppositeStepAndHaveAnErrorOfThirdOrder) {
  Stream stream(Seed(1));
  for (const std::size_t dimension : {1, 2, 9}) {
    Wells target({dimension, 1}, 0.1);
    Isokinetic one(target, Stages::one);
    Isokinetic two(target, Stages::two);
    FittedLeapfrog fitted(target);
    for (Dynamics* dynamics : std::initializer_list<Dynamics*>{&one, &two, &fitted}) {
      const PhasePoint start = random_point(*dynamics, target.grid(), stream);
      const auto error = [&](double size) {
        PhasePoint point = start;
        const double there = dynamics->step(point, size);
        EXPECT_NEAR(dynamics->step(point, -size), -there, 1e-10);
        for (std::size_t i = 0; i < dimension; ++i) {
          EXPECT_NEAR(point.position[i], start.position[i], 1e-10);
          EXPECT_NEAR(point.momentum[i], start.momentum[i], 1e-10);
        }
        return there;
      };
      EXPECT_NE(error(0.3), 0);
      // The differences cancel the term of fourth order.
      EXPECT_NEAR((error(0.002) - error(-0.002)) / (error(0.001) - error(-0.001)), 8, 0.5);
    }
  }
}

TEST(Isokinetic, FollowsAPathAsSingleStepsDoUpToAWall) {
  constexpr int steps = 8;
  Stream stream(Seed(1));
  testing::Written walled(3, [](const double* x, double* gradient) {
    for (int i = 0; i < 3; ++i) gradient[i] = -x[i];
    return x[0] > 1 ? -HUGE_VAL : -(x[0] * x[0] + x[1] * x[1] + x[2] * x[2]) / 2;
  });
  for (const Stages stages : {Stages::one, Stages::two}) {
    Isokinetic dynamics(walled, stages);
    int lost = 0;
    for (int trial = 0; trial < 50; ++trial) {
      PhasePoint single = random_point(dynamics, walled.grid(), stream);
      if (single.position[0] > 1) continue;
      PhasePoint whole = single;
      const Isokinetic::Path path = dynamics.follow(whole, 0.4, steps);
      double error = 0;
      int taken = 0;
      for (; taken < steps; ++taken) {
        const double added = dynamics.step(single, 0.4);
        if (!std::isfinite(added)) break;
        error += added;
      }
      lost += taken < steps ? 1 : 0;
      EXPECT_EQ(path.steps, std::min(taken + 1, steps));
      EXPECT_EQ(std::isfinite(path.energy_error), taken == steps);
      EXPECT_NEAR(taken == steps ? path.energy_error : path.error_before, error, 1e-11);
      for (std::size_t i = 0; i < 3; ++i) {
        EXPECT_NEAR(whole.position[i], single.position[i], 1e-11);
        EXPECT_NEAR(whole.momentum[i], single.momentum[i], 1e-11);
      }
    }
    EXPECT_GT(lost, 3);
  }
}

TEST(FittedLeapfrog, IsExactOnAUnitNormalWithAnyMean) {
  Stream stream(Seed(2));
  Wells target({5, 1}, 0);
  FittedLeapfrog fitted(target);
  const PhasePoint start = random_point(fitted, target.grid(), stream);
  PhasePoint point = start;
  EXPECT_NEAR(fitted.step(point, 1.3), 0, 1e-12);
  EXPECT_NEAR(point.position[4],
              3 + (start.position[4] - 3) * std::cos(1.3) + start.momentum[4] * std::sin(1.3), 1e-12);
}

TEST(TwoStage, MovesEachChainOfABatchAsIfItWereAlone) {
  const auto path = [](const simd::Buffer& sizes, const simd::Buffer& counts) {
    Wells target({1, sizes.size()}, 0.1);
    PhasePoint point(target.grid());
    target.gradient(point.position.data(), point.log_density.data(), point.gradient.data());
    two_stage(target)->advance(point, sizes.data(), counts.data());
    EXPECT_EQ(target.gradients(0), 1 + 2 * counts[0]);
    return std::tuple(point.position[0], point.momentum[0], point.log_density[0]);
  };
  EXPECT_EQ(path({0.3, 0.2}, {2, 5}), path({0.3}, {2}));
  EXPECT_EQ(path({0.2, 0.3}, {5, 2}), path({0.2}, {5}));
}

TEST(Mams, KeepsAUsefulStepBesideAnEdge) {
  std::size_t gradients = 0;
  const auto exponential = [&](std::span<const double> x, std::span<double> gradient) {
    ++gradients;
    gradient[0] = -1;
    return x[0] > 0 ? -x[0] : std::nan("");
  };
  const Draws draws = sample(exponential, 1, {.draws = 10'000, .method = mams});
  const diagnostics::Chains x{draws.variables[0].values, 4};
  EXPECT_NEAR(diagnostics::median(x), std::log(2), 5 * diagnostics::mcse_quantile(x, 0.5));
  EXPECT_LT(gradients, 44'000 * 30);
}

}  // namespace
}  // namespace mixwell
