#include <gmock/gmock.h>

#include <cmath>

#include "mixwell/diagnostics/diagnostics.h"
#include "mixwell/formula/testing.h"
#include "mixwell/models/library.h"
#include "verification/formats/models/model_file.h"
#include "verification/kinds/testing.h"

namespace mixwell {
namespace {

using namespace testing;
using ::testing::AllOf;
using ::testing::Each;
using ::testing::HasSubstr;

TEST(Kinds, KeepAConstrainedTargetWithEveryTuning) {
  for (
      const std::string sampler :
      {R"("nuts")", R"("hmc")", R"("mala")", R"("random_walk")", R"("slice")",
       R"({"kind": "slice", "metric": "dense"})", R"({"kind": "hmc", "leapfrogs": 8})",
       R"({"kind": "nuts", "adaptation": "stan", "metric": "dense"})",
       R"({"kind": "nuts", "metric": "low_rank", "step": 0.3})", R"({"kind": "mala", "metric": "auto"})",
       R"({"kind": "random_walk", "metric": "dense"})",
       R"({"kind": "hmc", "step": 0.3, "inverse_metric": [[0.4, 1], [1, 4]]})",
       R"j({"kind": "gibbs", "updates": ["b ~ normal(2 * log(a), 1)", {"on": "a", "kind": "random_walk"}]})j",
       R"({"kind": "gibbs", "updates": [{"on": "b", "kind": "mala"}, {"on": "a", "kind": "nuts"}]})"}) {
    const Numbers a = Sampling(constrained, sampler, {.warmup = 1000, .draws = 40'000})["a"];
    const double error = diagnostics::mcse_mean({a});
    EXPECT_LT(error, 0.1) << sampler;
    EXPECT_NEAR(mean(a), std::exp(1.125), 6 * error) << sampler;
  }
}

TEST(Kinds, TuneForTheirOwnAcceptance) {
  const auto acceptance = [](const std::string& sampler, int dimension) {
    const std::string model = fmt::format(
        R"j({{"parameters": {{"x": "real[{}]"}}, "log_density": "x ~ normal(0, 30)"}})j", dimension);
    return mean(Sampling(model, sampler, {.chains = 16, .warmup = 3000, .draws = 1000})["accept_prob"]);
  };
  EXPECT_NEAR(acceptance(R"("random_walk")", 1), 0.44, 0.04);
  EXPECT_NEAR(acceptance(R"("random_walk")", 30), 0.24, 0.04);
  EXPECT_NEAR(acceptance(R"("mala")", 30), 0.574, 0.04);
  EXPECT_NEAR(acceptance(R"("hmc")", 30), 0.75, 0.04);
  EXPECT_NEAR(acceptance(R"("nuts")", 30), 0.8, 0.04);
  EXPECT_NEAR(acceptance(R"({"kind": "nuts", "target_acceptance": 0.6})", 30), 0.6, 0.04);
}

TEST(Kinds, ReportTheMetricThatEachChainEndsWith) {
  const auto metric = [](const std::string& sampler) {
    return Sampling(normal, sampler, {.chains = 2, .warmup = 200})["inverse_metric"];
  };
  EXPECT_THAT(metric(R"({"kind": "nuts", "step": 0.5})"), Near({1, 1, 1, 1}));
  EXPECT_THAT(metric(R"({"kind": "mala", "step": 0.5})"), Near({1, 1, 1, 1}));
  EXPECT_THAT(metric(R"("nuts")"), Near({1, 1, 4, 4}, 1e-6));
  EXPECT_THAT(metric(R"({"kind": "hmc", "metric": "dense"})"), Near({1, 1, 0, 0, 0, 0, 4, 4}, 1e-6));
  EXPECT_THAT(metric(R"({"kind": "nuts", "inverse_metric": "[2, 3]^2"})"), Near({4, 4, 9, 9}));
  EXPECT_THAT(metric(R"({"kind": "nuts", "inverse_metric": [[2, 1], [1, 3]]})"),
              Near({2, 2, 1, 1, 1, 1, 3, 3}));
}

TEST(Kinds, CountEachGradientOnce) {
  for (const std::string sampler : {R"("nuts")", R"("hmc")", R"({"kind": "nuts", "step": 0.3})"}) {
    Sampling sampling(constrained, sampler, {.chains = 2, .warmup = 100, .draws = 50});
    EXPECT_EQ(sampling["gradients"], sampling["leapfrogs"]) << sampler;
  }
  EXPECT_THAT(Sampling(normal, R"("random_walk")", {.warmup = 100})["warmup_gradients"], Each(0));
}

TEST(Kinds, PassNoTuningBetweenChains) {
  Sampling four(constrained, R"("nuts")", {.chains = 4, .warmup = 300, .draws = 20});
  const Numbers draws = four["b"];
  EXPECT_EQ(four.on_threads("b", 2), draws);
  EXPECT_EQ(four.on_threads("b", 8), draws);  // where each chain runs alone
  const Numbers of_three = Sampling(constrained, R"("nuts")", {.chains = 3, .warmup = 300, .draws = 20})["b"];
  for (std::size_t draw = 0; draw < 20; ++draw) EXPECT_EQ(of_three[3 * draw + 2], draws[4 * draw + 2]);
}

TEST(Kinds, NameTheParameterThatIsImproper) {
  const std::string model =
      R"j({"parameters": {"w": "simplex[3]", "lost": "real", "z": "real"}, "log_density": "z ~ normal(0, 1)"})j";
  EXPECT_THAT(error_of([&] { return Sampling(model, R"("nuts")", {.warmup = 1000})["z"]; }),
              AllOf(HasSubstr("improper"), HasSubstr("'lost'")));
}

TEST(Kinds, RefuseKeysThatCannotWork) {
  const auto refusal = [](const std::string& keys, std::size_t warmup = 100) {
    return error_of([&] { const Sampling sampling(normal, "{" + keys + "}", {.warmup = warmup}); });
  };
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"("kind": "ula")", "give 'step'"},
      {R"("kind": "hmc", "step": 0.1)", "'leapfrogs'"},
      {R"("kind": "nuts", "metric": "diag")", "metric: unknown metric 'diag'"},
      {R"("kind": "nuts", "adaptation": "windowed")", "unknown adaptation"},
      {R"("kind": "nuts", "adaptation": "stan", "metric": "low_rank")", "only the adaptation 'fisher'"},
      {R"("kind": "random_walk", "adaptation": "fisher")", "needs gradients"},
      {R"("kind": "nuts", "max_depth": 21)", "from 1 to 20"},
      {R"("kind": "nuts", "max_depth": 0)", "max_depth"},
      {R"("kind": "nuts", "target_acceptance": 80)", "between 0 and 1"},
      {R"("kind": "nuts", "target_acceptance": 0.9, "step": 1)", "is not tuned"},
      {R"("kind": "nuts", "inverse_metric": [1, 1], "metric": "dense")", "keep one"},
      {R"("kind": "nuts", "inverse_metric": [1, 1, 1])", "is for 3 dimensions, but the sampler moves in 2"},
      {R"("kind": "nuts", "inverse_metric": [1, 0])", "positive numbers"},
      {R"("kind": "nuts", "inverse_metric": [[1, 0, 0], [0, 1, 0]])", "square"},
      {R"("kind": "nuts", "inverse_metric": [[1, 0.5], [0, 1]])", "symmetric"},
      {R"("kind": "nuts", "inverse_metric": [[1, 2], [2, 1]])", "positive definite"},
      {R"("kind": "nuts", "inverse_metric": [[1, 1], [1, 1]])", "positive definite"},
      {R"("kind": "nuts", "inverse_metric": "x^2")", "inverse_metric"}};
  for (const auto& [keys, message] : cases)
    EXPECT_THAT(refusal(keys), AllOf(HasSubstr("sampler"), HasSubstr(message))) << keys;
  for (const char* keys : {R"("kind": "random_walk")", R"("kind": "mala")", R"("kind": "hmc")",
                           R"("kind": "nuts", "metric": "dense")"})
    EXPECT_THAT(refusal(keys, 0), HasSubstr("there is no warm-up")) << keys;
  EXPECT_EQ(refusal(R"("kind": "nuts")", 0), "no error");
}

TEST(UTurn, ComesAfterHalfAnOrbit) {
  Bench constants;
  const models::Model model(
      read_model(Field::parse(R"j({"parameters": {"x": "real[2]"}, "log_density": "-x^2 / 2"})j", "model")),
      constants.scope);
  formula::Functions functions(&models::library_functions());
  models::add_target_functions(functions, [&](std::string_view) -> const models::Model& { return model; });
  Bench bench(functions);
  const double half_orbit = std::ceil(M_PI / std::acos(1 - 0.1 * 0.1 / 2));
  EXPECT_THAT(bench.numbers("[u_turn(m, [1, 0], [0, 1], step, 100) for step in [0.1, -0.1, 0.01]]"),
              Near({half_orbit, half_orbit, std::nan("")}));
}

}  // namespace
}  // namespace mixwell
