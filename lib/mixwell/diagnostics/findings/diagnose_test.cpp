#include "mixwell/diagnostics/findings/diagnose.h"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <random>

#include "mixwell/diagnostics/inverse_cdf.h"
#include "mixwell/error.h"
#include "mixwell/samplers/methods/sample.h"

namespace mixwell::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

using Function = std::function<double(double)>;

struct Design {
  std::size_t chains = 4;
  std::size_t length = 1000;
  double correlation = 0;
  std::optional<double> start;  // otherwise a draw from the target
};

/// Functions of autoregressive chains whose stationary law is the standard normal.
Draws draws_of(const Design& run, const std::vector<Function>& functions, std::uint64_t seed) {
  std::mt19937_64 bits(seed);
  const auto noise = [&] {
    return diagnostics::normal_quantile((static_cast<double>(bits() >> 11U) + 0.5) * 0x1p-53);
  };
  Draws draws{.chains = run.chains, .length = run.length};
  for (const Function& function : functions) {
    Variable& variable =
        draws.variables.emplace_back(Variable{fmt::format("v{}", draws.variables.size()), {}});
    for (std::size_t c = 0; c < run.chains; ++c) {
      double z = run.start.value_or(noise());
      for (std::size_t t = 0; t < run.length; ++t) {
        variable.values.push_back(function(z));
        z = run.correlation * z + std::sqrt(1 - run.correlation * run.correlation) * noise();
      }
    }
  }
  return draws;
}

double normal(double z) { return z; }

const std::vector<Function> every_kind{
    normal,
    [](double z) { return std::exp(2 * z); },
    [](double z) { return std::tan(M_PI / 2 * std::erf(z / M_SQRT2)); },  // Cauchy
    [](double z) { return z > 0 ? 1 : 0; },
    [](double z) { return z > 1.6 ? 1 : 0; },
    [](double z) { return z > 3.2 ? 1 : 0; },
    [](double z) { return z > 3.2 ? 0 : 1; },
    [](double z) { return std::max(z - 3, 0.0); },  // a spike and a slab
    [](double z) { return std::floor(std::exp(z)); },
    [](double) { return 7; },
};

TEST(Warnings, NoneIsRaisedByAHealthyRun) {
  for (std::uint64_t seed = 1; seed <= 30; ++seed)
    EXPECT_THAT(diagnose(draws_of({}, every_kind, seed)).warnings, IsEmpty()) << seed;
}

TEST(Warnings, ASlowOrShortRunIsOnlyToldToGoOn) {
  for (const Design& run : {Design{.correlation = 0.9}, Design{.chains = 1, .correlation = 0.8},
                            Design{.chains = 64, .length = 50}}) {
    for (std::uint64_t seed = 1; seed <= 20; ++seed) {
      for (const std::string& warning : diagnose(draws_of(run, every_kind, seed)).warnings)
        EXPECT_THAT(warning, HasSubstr("Run longer")) << seed;
    }
  }
}

TEST(Warnings, ARareEventGetsANoteAndAnIndicatorThatSticksAWarning) {
  Draws draws = draws_of({}, {[](double) { return 0; }}, 1);
  draws.variables[0].values[500] = 1;
  EXPECT_THAT(diagnose(draws).warnings, IsEmpty());
  EXPECT_THAT(diagnose(draws).notes, Contains(HasSubstr("v0 (1 draw): the event is rare")));
  draws = draws_of({}, {[](double z) { return z > 1.5 ? 1 : 0; }}, 1);
  std::fill_n(draws.variables[0].values.begin(), 1000, 0);
  EXPECT_THAT(diagnose(draws).warnings, Contains(HasSubstr("stuck at one value in v0 (chain 1)")));
}

TEST(Warnings, ABurnInIsFoundAndItsRemedyWorks) {
  for (const Design& run :
       {Design{.correlation = 0, .start = 30}, Design{.chains = 1, .correlation = 0.9, .start = 100},
        Design{.correlation = 0.97, .start = 1e4}}) {
    for (std::uint64_t seed = 1; seed <= 20; ++seed) {
      const Draws draws = draws_of(run, {normal}, seed);
      const Diagnosis diagnosis = diagnose(draws);
      EXPECT_THAT(diagnosis.warnings, Contains(HasSubstr("A burn-in is left in"))) << seed;
      const auto advised =
          static_cast<double>(std::min<std::size_t>(2 * diagnosis.variables[0].burn_in, 500));
      EXPECT_LT(*run.start * std::pow(run.correlation, advised), 1) << seed;
    }
  }
}

TEST(Warnings, ABurnInWithinTheRangeOfTheDrawsIsFoundToo) {
  Draws draws = draws_of({}, {normal}, 1);
  for (std::size_t i = 0; i < 4000; ++i)
    draws.variables[0].values[i] += 3 * std::exp(-static_cast<double>(i % 1000) / 60);
  EXPECT_THAT(diagnose(draws).warnings, Contains(HasSubstr("A burn-in is left in")));
}

TEST(Warnings, ChainsInTwoModesAreNotTakenForABurnIn) {
  Draws draws = draws_of({}, {normal}, 1);
  for (std::size_t i = 0; i < 1000; ++i) draws.variables[0].values[i] += 50;
  EXPECT_THAT(diagnose(draws).warnings, Not(Contains(HasSubstr("burn-in"))));
}

TEST(Warnings, SortedDrawsAreNamed) {
  Draws draws = draws_of({.chains = 1}, {normal}, 1);
  std::ranges::sort(draws.variables[0].values);
  EXPECT_THAT(diagnose(draws).warnings, Contains(HasSubstr("v0 never turn back")));
}

// One false alarm in a hundred is allowed, so four in 40 runs have a chance below 1e-3.
TEST(Warnings, NestedRhatAllowsForTheNumberOfVariables) {
  int alarms = 0;
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    const Draws draws = draws_of({.chains = 128, .length = 1}, std::vector<Function>(100, normal), seed);
    alarms += diagnose(draws, {.superchains = 8}).warnings.empty() ? 0 : 1;
  }
  EXPECT_LT(alarms, 4);
}

TEST(Diagnose, OutlivesTheDrawsThatSampleGivesIt) {
  const auto density = [](std::span<const double> x, std::span<double> gradient) {
    gradient[0] = -x[0];
    return -x[0] * x[0] / 2;
  };
  const Diagnosis diagnosis = diagnose(sample(density, 1));
  EXPECT_EQ(diagnosis.variables[0].name, "x[1]");
  EXPECT_NEAR(diagnosis.variables[0].sd, 1, 5 * diagnosis.variables[0].mcse_sd);
  EXPECT_EQ(diagnosis.divergences(), 0);
}

TEST(Diagnose, RefusesDrawsOfTheWrongSize) {
  Draws draws = draws_of({}, {normal}, 1);
  draws.energy = {1, 2};
  EXPECT_THROW(std::ignore = diagnose(draws), Error);
  draws.energy.clear();
  draws.variables[0].values.pop_back();
  EXPECT_THROW(std::ignore = diagnose(draws), Error);
  EXPECT_THROW(std::ignore = diagnose(Draws{}), Error);
}

TEST(Diagnose, StopsWhenItIsCancelled) {
  std::atomic<bool> stop = false;
  double last = 0;
  const Monitor monitor{[&](const Progress& progress) { stop = (last = progress.done) == 3; }, &stop};
  EXPECT_THROW(std::ignore = diagnose(draws_of({}, every_kind, 1), {.monitor = monitor}), Cancelled);
  EXPECT_EQ(last, 3);
}

}  // namespace
}  // namespace mixwell::testing
