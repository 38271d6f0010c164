#include "verification/experiment/execute/replicate.h"

#include <gtest/gtest.h>

#include <numeric>
#include <set>

#include "verification/experiment/execute/tasks.h"

namespace mixwell {
namespace {

using Numbers = std::vector<double>;

struct Planned {
  Planned(const std::string& sampler, std::size_t chains, const std::string& measure,
          const Registry& registry)
      : definition(read_definition(Field::parse(text(sampler, chains, measure), "file"), "", registry)),
        names(definition, registry),
        job(names, definition, {}, {"m"}) {}

  /// Many of the default starts are outside the support, and are drawn again.
  static std::string text(const std::string& sampler, std::size_t chains, const std::string& measure) {
    return fmt::format(R"j({{"title": "t", "claims": [{{"id": "c", "that": "m", "above": 0}}],
      "runs": {{"r": {{"target": {{"parameters": {{"x": "real[9]"}}, "log_density": ["x ~ normal(0, 1)", "log(x[1])"]}},
                      "record": {{"z": "gamma_rng(2, 1)"}},
                      "sampler": {}, "chains": {}, "warmup": 3, "draws": 70}}}},
      "measures": {{"m": "{}"}}}})j",
                       sampler, chains, measure);
  }

  std::vector<Numbers> run(std::span<const std::size_t> replicates) {
    std::vector<Numbers> all;
    Replicator(*job.plan).run(Seed(1), replicates, [&](std::size_t, std::span<const double> values) {
      all.emplace_back(values.begin(), values.end());
    });
    return all;
  }

  Definition definition;
  Names names;
  Job job;
};

TEST(Replicates, DoNotDependOnWhichOthersShareTheirBatch) {
  const Registry registry;
  for (const std::string sampler :
       {R"({"kind": "random_walk", "step": 0.5})",
        R"j({"kind": "hmc", "step": 0.2, "leapfrogs": "discrete_range_rng(1, 4)"})j",
        R"j({"kind": "metropolis_hastings", "proposal": "x ~ student_t(3, x, 0.3)"})j",
        R"j({"kind": "steps", "updates": ["x[2] ~ poisson(30)", "x[3] ~ categorical([0.2, 0.8])",
                                          "x[4:5] = path_rng([[0.5, 0.5], [0.1, 0.9]], 1, 2)",
                                          {"kind": "mala", "step": 0.1}]})j"}) {
    for (const std::size_t chains : {1, 3}) {
      SCOPED_TRACE(sampler);
      Planned planned(sampler, chains, "concat(mean(r.x^2), mean(r.z), normal_rng(0, 1))", registry);
      ASSERT_GT(planned.job.plan->together(), 2);
      std::vector<std::size_t> replicates(19);
      std::iota(replicates.begin(), replicates.end(), 0);
      const auto together = planned.run(replicates);
      for (const std::size_t replicate : replicates)
        EXPECT_EQ(planned.run(std::array{replicate})[0], together[replicate]);
      EXPECT_EQ(std::set(together.begin(), together.end()).size(), together.size());
    }
  }
}

TEST(Replicates, DoNotDependOnWhetherTheyAreTimed) {
  const Registry registry;
  const std::string hmc = R"({"kind": "hmc", "step": 0.2, "leapfrogs": 9})";
  const std::array<std::size_t, 16> replicates{};
  EXPECT_EQ(Planned(hmc, 1, "mean(r.x^2)", registry).run(replicates)[0],
            Planned(hmc, 1, "mean(r.x^2) + 0 * sum(r.seconds)", registry).run(replicates)[0]);
}

TEST(Replicates, RunApartWhereSharingABatchCouldShow) {
  const std::string walk = R"({"kind": "random_walk", "step": 0.5})";
  Registry registry;
  EXPECT_EQ(Planned(walk, 1, "mean(r.seconds)", registry).job.plan->together(), 1);
  const std::string product = R"j({"kind": "steps", "updates": ["x = outer(x, x) @ x / 99"]})j";
  EXPECT_EQ(Planned(product, 1, "mean(r.x)", registry).job.plan->together(), 1);
  registry.add("mine", [](const SamplerRequest& request) {
    return request.registry.build(Field::parse(R"({"kind": "mala", "step": 1})", ""), request.scope,
                                  request.lengths);
  });
  const std::string mixed = fmt::format(R"({{"kind": "gibbs", "updates": [{}, {{"kind": "mine"}}]}})", walk);
  EXPECT_EQ(Planned(mixed, 1, "mean(r.x)", registry).job.plan->together(), 1);
}

}  // namespace
}  // namespace mixwell
