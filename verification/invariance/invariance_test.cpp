#include "verification/invariance/invariance.h"

#include <gtest/gtest.h>
#include <tbb/global_control.h>

namespace mixwell::invariance {
namespace {

TestTarget target_of(const char* type, const char* law) {
  return {"model", "model", {.parameters = {{"x", {type, "model"}}}, .log_density = {{law, "model"}}}};
}

TestTarget normals(std::size_t count) {
  return target_of(fmt::format("real[{}]", count).c_str(), "x ~ normal(0, 1)");
}

Options options_for(const std::string& sampler, const TestTarget& target, double tolerance = 0.03) {
  return {sampler_of(Field::parse(sampler, "sampler"), Registry()), {target}, tolerance};
}

TargetResult test_updates(const std::string& updates, const TestTarget& target, double tolerance = 0.03) {
  return test_sampler(options_for(R"({"kind": "steps", "updates": )" + updates + "}", target, tolerance))
      .targets.at(0);
}

TargetResult test_walk(const std::string& move, const std::string& correction, const TestTarget& target,
                       double tolerance = 0.03) {
  const std::string sampler =
      fmt::format(R"({{"kind": "metropolis_hastings", "propose": {{"x": "{}"}}, "log_correction": "{}"}})",
                  move, correction);
  return test_sampler(options_for(sampler, target, tolerance)).targets.at(0);
}

/// Whether the mean of this feature of some quantity has certainly changed.
bool shifted(const TargetResult& found, Feature feature) {
  for (std::size_t i = 0; i < found.shifts.size(); ++i) {
    if (found.statistics.all[i].feature == feature && found.shifts[i].exceeds(0)) return true;
  }
  return false;
}

// E|x| is sqrt(2 / pi).
TEST(Invariance, LooksAtEveryElement) {
  const TargetResult found =
      test_updates(R"j(["x = normal_rng(0 * x, 1)", "x[2] = abs(x[2])"])j", normals(200));
  EXPECT_EQ(found.finding, Finding::not_invariant);
  for (std::size_t i = 0; i < found.shifts.size(); ++i) {
    const Statistic& statistic = found.statistics.all[i];
    if (statistic.feature != Feature::mean || statistic.quantity >= 200) continue;
    EXPECT_NEAR(found.shifts[i].estimate, statistic.quantity == 1 ? 0.798 : 0, found.shifts[i].doubt);
  }
}

TEST(Invariance, SeesAWrongJointLawWithRightMarginals) {
  const TargetResult correlated =
      test_updates(R"j(["x = normal_rng(0 * x, 1)", "x[4] ~ normal(0.2 * x[2], sqrt(0.96))"])j", normals(5));
  EXPECT_EQ(correlated.finding, Finding::not_invariant);
  EXPECT_TRUE(shifted(correlated, Feature::product));
  const TargetResult uncorrelated =
      test_updates(R"j(["x = normal_rng(0 * x, 1)", "x[2] = x[1] * sign(normal_rng(0, 1))"])j", normals(2));
  EXPECT_TRUE(shifted(uncorrelated, Feature::size_product));
  EXPECT_FALSE(shifted(uncorrelated, Feature::product));
}

// The wall cuts off 0.7% of the law, and a sixth of its variance.
TEST(Invariance, SeesAMissingTail) {
  const TargetResult found = test_walk("normal_rng(x, 2)", "proposed.x > 25 ? -inf : 0",
                                       target_of("real", "x ~ exponential(0.2)"), 0.005);
  EXPECT_EQ(found.finding, Finding::not_invariant);
}

TEST(Invariance, FailsSamplersThatKeepTheTargetButCannotReachIt) {
  const TargetResult lattice = test_walk("x + sign(uniform_rng(-1, 1))", "0", normals(1));
  ASSERT_EQ(lattice.finding, Finding::confined);
  EXPECT_EQ(lattice.reach.value().confinement.value().kind, Confinement::Kind::lattice);
  const TargetResult line = test_walk("x + rep_array(normal_rng(0, 2), 2)", "0", normals(2));
  ASSERT_EQ(line.finding, Finding::confined);
  EXPECT_EQ(line.reach.value().confinement.value().kind, Confinement::Kind::subspace);
}

// No run can tell this from a sampler that crosses seldom.
TEST(Invariance, DoesNotPassASamplerThatKeepsToOneSide) {
  EXPECT_EQ(test_updates(R"j("x = sign(x) * abs(normal_rng(0 * x, 1))")j", normals(1)).finding,
            Finding::unreached);
}

TEST(Invariance, PassesAWalkThatSeldomLeavesItsLattice) {
  const char* move = "x + (uniform_rng(0, 1) < 0.002 ? normal_rng(0, 1) : sign(uniform_rng(-1, 1)))";
  EXPECT_EQ(test_walk(move, "0", normals(1)).finding, Finding::passed);
}

TEST(Invariance, PassesADiscreteWalk) {
  EXPECT_EQ(test_walk("x + sign(uniform_rng(-1, 1))", "0", target_of("integer", "x ~ poisson(3)")).finding,
            Finding::passed);
}

// After t transitions, the correlation with the start is rho^t.
TEST(Invariance, GivesASlowSamplerMoreTransitionsAndNeverFailsIt) {
  const auto with = [](double rho) {
    return test_updates(fmt::format(R"j("x ~ normal({0} * x, sqrt(1 - {0}^2))")j", rho), normals(1));
  };
  const TargetResult slow = with(0.995);
  EXPECT_EQ(slow.finding, Finding::passed);
  EXPECT_GT(slow.thin, 1);
  double travel = 0;
  for (const double share : {0.25, 0.5, 0.75, 1.0})
    travel += (1 - std::pow(0.995, share * static_cast<double>(slow.transitions()))) / 4;
  EXPECT_NEAR(slow.lasting_bias_seen, 0.03 / travel, 0.003 / travel);
  EXPECT_EQ(with(0.99999).finding, Finding::too_slow);
  EXPECT_EQ(test_updates(R"("x = x")", normals(1)).finding, Finding::stuck);
}

/// Goodman and Weare's stretch move, on independent standard normals. `power` is right at d - 1.
class StretchMove final : public Kernel {
 public:
  StretchMove(Batch& batch, double power) : batch_(batch), power_(power) {}

  void step(Stream& stream) override {
    const std::size_t chains = batch_.chains;
    simd::Buffer& x = batch_.state;
    for (std::size_t k = 0; k < chains; ++k) {
      const auto ahead = 1 + static_cast<std::size_t>(stream.uniform() * static_cast<double>(chains - 1));
      const std::size_t other = (k + ahead) % chains;
      const double z = std::pow(1 + stream.uniform(), 2) / 2;
      const auto moved = [&](std::size_t row) { return x[row + other] + z * (x[row + k] - x[row + other]); };
      double gain = power_ * std::log(z);
      for (std::size_t row = 0; row < x.size(); row += chains)
        gain += (x[row + k] * x[row + k] - moved(row) * moved(row)) / 2;
      if (-stream.exponential() >= gain) continue;
      for (std::size_t row = 0; row < x.size(); row += chains) x[row + k] = moved(row);
    }
  }

 private:
  Batch& batch_;
  double power_;
};

/// Gustafson's guided walk on a standard normal, which keeps its direction until a move is rejected.
class GuidedWalk final : public Kernel {
 public:
  GuidedWalk(Batch& batch, double turning) : x_(batch.state[0]), turning_(turning) {}

  void restart() override { direction_ = 0; }
  void step(Stream& stream) override {
    if (direction_ == 0) direction_ = std::copysign(1, stream.normal());
    const double y = x_ + direction_ * std::abs(stream.normal());
    if (-stream.exponential() < (x_ * x_ - y * y) / 2) {
      x_ = y;
    } else if (stream.uniform() < turning_) {
      direction_ = -direction_;
    }
  }

 private:
  double& x_;
  double turning_;
  double direction_ = 0;
};

template <class Kind>
Options options_of_kernel(double setting, const TestTarget& target) {
  const auto build = [setting](models::SamplerScope&, const models::Lengths&,
                               const std::vector<std::size_t>&) {
    return models::Sampler{.make = [setting](Batch& batch) { return std::make_unique<Kind>(batch, setting); },
                           .one_chain_only = std::is_same_v<Kind, GuidedWalk>,
                           .population = std::is_same_v<Kind, StretchMove>};
  };
  return {{build}, {target}, 0.03};
}

TEST(Invariance, TestsAPopulationAsItIs) {
  const TargetResult right = test_sampler(options_of_kernel<StretchMove>(2, normals(3))).targets.at(0);
  EXPECT_EQ(right.finding, Finding::passed);
  EXPECT_TRUE(right.reach.has_value());
  EXPECT_EQ(test_sampler(options_of_kernel<StretchMove>(3, normals(3))).conclusion(), Conclusion::failed);
}

/// A random walk on a standard normal, in a batch that does not call itself a population. Its step is 2, or
/// twice the sd of the chains.
class BatchWalk final : public Kernel {
 public:
  enum class Scale { fixed, of_all, of_the_others };

  BatchWalk(Batch& batch, Scale scale) : x_(batch.state), scale_(scale) {}

  void step(Stream& stream) override {
    for (std::size_t k = 0; k < x_.size(); ++k) {
      const double y = x_[k] + 2 * (scale_ == Scale::fixed ? 1 : spread(k)) * stream.normal();
      if (-stream.exponential() < (x_[k] * x_[k] - y * y) / 2) x_[k] = y;
    }
  }

 private:
  [[nodiscard]] double spread(std::size_t own) const {
    double count = 0;
    double sum = 0;
    double squares = 0;
    for (std::size_t k = 0; k < x_.size(); ++k) {
      if (k == own && scale_ == Scale::of_the_others) continue;
      count += 1;
      sum += x_[k];
      squares += x_[k] * x_[k];
    }
    return std::sqrt(0.01 + squares / count - sum * sum / (count * count));
  }

  simd::Buffer& x_;
  Scale scale_;
};

TargetResult test_batch_walk(BatchWalk::Scale scale, std::size_t refused_below = 0) {
  const auto make = [=](Batch& batch) {
    if (batch.chains < refused_below) fail("too few chains");
    return std::make_unique<BatchWalk>(batch, scale);
  };
  const auto build = [&](auto&&... /*request*/) { return models::Sampler{.make = make, .foreign = true}; };
  return test_sampler({{build}, {normals(1)}, 0.05}).targets.at(0);
}

// A step that depends on the chain's own position is not symmetric, by less the more chains there are.
TEST(Invariance, TestsChainsThatAffectOneAnotherWhenTheyAreFew) {
  const TargetResult wrong = test_batch_walk(BatchWalk::Scale::of_all);
  EXPECT_EQ(wrong.finding, Finding::not_invariant);
  EXPECT_EQ(wrong.few_chains, 4);
  EXPECT_EQ(wrong.population, 4);  // for the saved experiment
  const TargetResult right = test_batch_walk(BatchWalk::Scale::of_the_others);
  EXPECT_EQ(right.finding, Finding::passed);
  EXPECT_EQ(right.few_chains, 4);
}

/// A user's kernel on a standard normal, as a function of all its chains.
TargetResult test_batch_rule(void (*rule)(simd::Buffer& x, Stream&)) {
  struct ByRule final : Kernel {
    ByRule(Batch& batch, decltype(rule) given) : x(batch.state), apply(given) {}
    void step(Stream& stream) override { apply(x, stream); }
    simd::Buffer& x;
    decltype(rule) apply;
  };
  const auto make = [=](Batch& batch) { return std::make_unique<ByRule>(batch, rule); };
  const auto build = [&](auto&&... /*request*/) { return models::Sampler{.make = make, .foreign = true}; };
  return test_sampler({{build}, {normals(1)}, 0.05}).targets.at(0);
}

/// One Metropolis step of each chain for a normal of this precision. Returns how many moved.
int walk_all(simd::Buffer& x, Stream& stream, double step, double precision) {
  int moved = 0;
  for (double& each : x) {
    const double y = each + step * stream.normal();
    if (-stream.exponential() >= precision * (each * each - y * y) / 2) continue;
    each = y;
    ++moved;
  }
  return moved;
}

TEST(Invariance, DoesNotTakeChainsThatChangePlacesForChainsThatMove) {
  const auto too_wide = [](simd::Buffer& x, Stream& stream) {
    std::rotate(x.begin(), x.begin() + 1 + static_cast<int>(3 * stream.uniform()), x.end());
    walk_all(x, stream, 0.15, 0.8);
  };
  const auto right = [](simd::Buffer& x, Stream& stream) {
    std::rotate(x.begin(), x.begin() + 1, x.end());
    walk_all(x, stream, 2, 1);
  };
  EXPECT_EQ(test_batch_rule(too_wide).finding, Finding::not_invariant);
  EXPECT_EQ(test_batch_rule(right).finding, Finding::passed);
}

TEST(Invariance, FindsWhatHappensOnlyAmongFewChains) {
  const TargetResult found = test_batch_rule([](simd::Buffer& x, Stream& stream) {
    if (walk_all(x, stream, 2.4, 1) > 0) return;
    for (double& each : x) each += stream.normal();
  });
  EXPECT_EQ(found.finding, Finding::not_invariant);
  EXPECT_EQ(found.few_chains, 4);
}

// An exact independence sampler with the proposal normal(0, 2), of which one draw serves all chains.
TEST(Invariance, DoesNotTakeChainsThatMergeForALattice) {
  const TargetResult found = test_batch_rule([](simd::Buffer& x, Stream& stream) {
    const double y = 2 * stream.normal();
    for (double& each : x) each = -stream.exponential() < 0.375 * (each * each - y * y) ? y : each;
  });
  EXPECT_NE(conclusion_of(found.finding), Conclusion::failed);
}

TEST(Invariance, FindsTheFewestChainsThatASamplerTakes) {
  const TargetResult found = test_batch_walk(BatchWalk::Scale::of_the_others, 7);
  EXPECT_EQ(found.finding, Finding::passed);
  EXPECT_EQ(found.few_chains, 8);
}

TEST(Invariance, TestsAFewIndependentChainsOnOneTarget) {
  const auto make = [](Batch& batch) { return std::make_unique<BatchWalk>(batch, BatchWalk::Scale::fixed); };
  const auto build = [&](auto&&... /*request*/) { return models::Sampler{.make = make, .foreign = true}; };
  const Result found = test_sampler({{build}, {normals(1), normals(2)}, 0.05});
  EXPECT_EQ(found.conclusion(), Conclusion::passed);
  EXPECT_EQ(found.targets.at(0).few_chains, 4);
  EXPECT_EQ(found.targets.at(1).few_chains, 0);
  EXPECT_FALSE(found.targets.at(0).has_state);
}

// The variance is 1.14 with 4 chains, and 1.002 with 16.
TEST(Invariance, FindsAFaultThatFadesWithTheSizeOfTheBatch) {
  const TargetResult found = test_batch_rule(
      [](simd::Buffer& x, Stream& stream) { walk_all(x, stream, 2.4, 1 - 8 / std::pow(x.size(), 3)); });
  EXPECT_EQ(found.finding, Finding::not_invariant);
  EXPECT_EQ(found.few_chains, 4);
}

TEST(Invariance, FindsAChainThatALoopLeavesOut) {
  const TargetResult found = test_batch_rule([](simd::Buffer& x, Stream& stream) {
    const double kept = x[2];
    walk_all(x, stream, 2.4, 1);
    x[2] = kept;
  });
  EXPECT_EQ(found.finding, Finding::stuck);
  EXPECT_EQ(found.idle_chain, 2U);
}

// Each chain's step is set now and then by where it is, which favours the places that set a small one.
TEST(Invariance, FindsAStateThatASamplerDoesNotDeclare) {
  struct Refitting final : Kernel {
    explicit Refitting(Batch& batch) : x(batch.state), steps(x.size(), 2) {}
    void step(Stream& stream) override {
      const bool refits = ++count % 250 == 0;
      for (std::size_t k = 0; k < x.size(); ++k) {
        if (refits) steps[k] = x[k] * x[k] / 4;
        const double y = x[k] + steps[k] * stream.normal();
        if (-stream.exponential() < (x[k] * x[k] - y * y) / 2) x[k] = y;
      }
    }
    simd::Buffer& x;
    std::vector<double> steps;
    int count = 0;
  };
  const auto make = [](Batch& batch) { return std::make_unique<Refitting>(batch); };
  const auto build = [&](auto&&... /*request*/) { return models::Sampler{.make = make, .foreign = true}; };
  const TargetResult found = test_sampler({{build}, {normals(1)}, 0.05}).targets.at(0);
  EXPECT_TRUE(found.has_state);
  EXPECT_EQ(found.finding, Finding::not_invariant);
}

// The draw is exact but for a variance of 1 + 0.5 / other_count^3, which is 1.001 with 16 chains.
TEST(Invariance, TestsAPopulationOfFormulasWhenItIsSmall) {
  const TargetResult found =
      test_updates(R"j("position ~ normal(0 * other(1), sqrt(1 + 0.5 / other_count^3))")j", normals(1));
  EXPECT_EQ(found.finding, Finding::not_invariant);
  EXPECT_EQ(found.few_chains, 4);
}

// The first transition from a fresh direction is exact however seldom it turns; only later ones are not.
TEST(Invariance, TestsASamplerWithStateAsItIs) {
  EXPECT_EQ(test_sampler(options_of_kernel<GuidedWalk>(1, normals(1))).conclusion(), Conclusion::passed);
  EXPECT_EQ(test_sampler(options_of_kernel<GuidedWalk>(0.8, normals(1))).conclusion(), Conclusion::failed);
}

// The first is exact for 100 transitions after a start, and then tends to a variance of 1 / 0.8.
TEST(Invariance, SeesAFaultThatBuildsUpInTheState) {
  const auto with = [](const std::string& gain) {
    const std::string sampler = fmt::format(
        R"j({{"kind": "steps", "state": {{"m": 0}}, "updates": ["m = m + 1", "y ~ normal(position, 2)",
            {{"if": "log(uniform_rng(0, 1)) < {} * (log_density(y) - log_density(position))",
              "then": "position = y"}}]}})j",
        gain);
    return test_sampler(options_for(sampler, normals(1), 0.05)).targets.at(0);
  };
  const TargetResult late = with("(m > 100 ? 0.8 : 1)");
  EXPECT_EQ(late.finding, Finding::not_invariant);
  EXPECT_EQ(late.transitions(), 512);
  EXPECT_TRUE(shifted(late, Feature::width));
  const TargetResult right = with("(m > 0)");
  EXPECT_EQ(right.finding, Finding::passed);
  EXPECT_EQ(right.transitions(), 16);
}

TEST(Invariance, PassesACorrectSamplerOn100Seeds) {
  Options options = options_for(R"({"kind": "random_walk", "step": 2})", normals(1), 0.05);
  for (options.seed = 1; options.seed <= 100; ++options.seed)
    EXPECT_EQ(test_sampler(options).conclusion(), Conclusion::passed) << options.seed;
}

// The crowd that takes NUTS's starts must give each chain its own data, and its own value of what is not
// moved.
TEST(Invariance, PassesNutsWhereEachChainHasItsOwnDensity) {
  TestTarget target = target_of("real", "x ~ normal(m, 1)");
  target.model.parameters.push_back({"m", {"real", "model"}});
  target.model.log_density.emplace_back("m ~ normal(0, 1)", "model");
  for (const char* sampler :
       {R"({"kind": "nuts", "on": ["x"]})", R"({"kind": "nuts", "step": 0.7, "on": ["x"]})",
        R"({"kind": "nuts", "metric": "dense"})"})
    EXPECT_EQ(test_sampler(options_for(sampler, target)).conclusion(), Conclusion::passed) << sampler;
}

TEST(Invariance, GivesTheSameNumbersOnOneThread) {
  const auto estimates = [] {
    const TargetResult found = test_sampler(options_for(R"({"kind": "mala"})", normals(2))).targets.at(0);
    std::vector<double> all{found.reach.value().shift.estimate};
    for (const Shift& shift : found.shifts) all.push_back(shift.estimate);
    return all;
  };
  const std::vector<double> on_all = estimates();
  const tbb::global_control one(tbb::global_control::max_allowed_parallelism, 1);
  EXPECT_EQ(estimates(), on_all);
}

TEST(Invariance, ReportsProgressAndCanBeCancelled) {
  std::atomic<bool> cancel = false;
  const Monitor monitor{[&](const Progress& /*progress*/) { cancel = true; }, &cancel};
  EXPECT_THROW(std::ignore = test_sampler(options_for(R"({"kind": "mala"})", normals(2)), monitor),
               Cancelled);
}

}  // namespace
}  // namespace mixwell::invariance
