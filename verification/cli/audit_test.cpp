#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "verification/cli/testing.h"

namespace mixwell::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// A random walk on a standard normal with one claim. Its acceptance rate is (2/π) arctan(2/2.4) = 0.4423.
Outcome audit_walk(const std::string& claim) {
  const Scratch scratch;
  return run_mixwell({"audit", "--json", scratch.write("walk.json", R"j({"title": "Walk",
    "let": {"P": [[0.8, 0.2], [0.4, 0.6]], "law": "stationary(P)"},
    "runs": {"w": {"target": {"parameters": {"x": "real"}, "log_density": "-x^2 / 2"}, "chains": 64, "draws": 200,
                   "sampler": {"kind": "random_walk", "step": 2.4}, "start": {"x": "normal_rng(0, 1)"}}},
    "measures": {"rate": "mean(w.accepted)", "chance": "mean(w.accept_prob)", "centre": "mean(w.x)",
                 "right": "mean(w.x > 0)", "twice": "2 * mean(w.accepted)"},
    "claims": [{"id": "the-claim", )j" + claim + "}]}")});
}

TEST(Audit, FailsClaimsThatSayNothing) {
  for (const auto& [claim, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"("that": "rate", "equals": 0.44, "within": 100)", "tolerance is so wide"},
           {R"("that": "rate", "equals": 0.44, "within": 0.3)", "tolerance is so wide"},
           {R"("that": "centre", "equals": 0, "within": 5)", "tolerance is so wide"},
           {R"("that": "law", "equals": [0.6, 0.4], "within": 1)", "tolerance is so wide"},
           {R"("that": "centre", "above": -50, "below": 50)", "bound is so far off"},
           {R"("that": "centre", "above": -1e9)", "bound is so far off"},
           {R"("that": "rate", "above": -1, "below": 2)", "bound is so far off"},
           {R"("that": "right", "below": 1.5)", "bound is so far off"},
           {R"("that": "chance", "below": 1.5)", "bound is so far off"},
           {R"("that": "rate", "equals": "rate", "within": 0.001, "always": true)", "the same formula"},
           {R"j("that": "law", "equals": "stationary( P )", "within": 1e-12)j", "the same formula"},
           {R"("that": "rate - rate", "equals": 0, "within": 0.001, "always": true)",
            "whatever the runs give"}}) {
    const Outcome outcome = audit_walk(claim);
    EXPECT_EQ(outcome.status, 1) << claim;
    EXPECT_THAT(outcome.err, HasSubstr(cause)) << claim;
  }
}

TEST(Audit, FindsNoWeaknessInSoundClaims) {
  for (const char* claim :
       {R"("that": "centre", "equals": 0, "within": 0.05)", R"("that": "rate", "above": 0.15, "below": 0.5)",
        R"("that": "rate", "above": 0)", R"("that": "twice", "below": 1.5)",
        R"j("that": "abs(rate - 0.234)", "above": 0.1)j",
        R"("that": "law", "equals": ["2/3", "1/3"], "within": 1e-12)",
        R"j("that": "rows(P)", "equals": 2, "within": 0)j", R"("that": "1e30 * law[1]", "above": 1e6)",
        R"j("that": "sum(law) - 1", "below": 1e-10)j"}) {
    const Outcome outcome = audit_walk(claim);
    EXPECT_THAT(outcome.out, HasSubstr(R"("verdict":"confirmed","expect":"confirmed","weakness":null)"))
        << claim << outcome.err;
  }
}

TEST(Audit, NamesTheClaimThatCatchesAFlaw) {
  const Outcome outcome =
      audit_walk(R"j("that": "rate", "equals": "2 / pi * atan(2 / 2.4)", "within": 0.01)j");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out,
              HasSubstr(R"("outcome":"caught","experiments":1,"tried":1,"caught_by":[{"id":"the-claim")"));
  EXPECT_THAT(outcome.err, HasSubstr("Jacobian of a positive parameter): not exercised"));
}

// By symmetry, a chain that drops its rejections still has mean 0.
TEST(Audit, FailsWhereNoClaimCatchesAFlaw) {
  const Outcome outcome = audit_walk(R"("that": "centre", "equals": 0, "within": 0.05)");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("only the accepted moves): MISSED"));
}

TEST(Audit, GivesNoCreditToAClaimThatFailsAnyway) {
  const Outcome outcome = audit_walk(R"("that": "rate", "equals": 0.3, "within": 0.01)");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, Not(HasSubstr(R"("outcome":"caught")")));
}

TEST(Audit, DoesNotAskAfterTheHastingsTermOfASymmetricProposal) {
  const Scratch scratch;
  const Outcome outcome = run_mixwell({"audit", scratch.write("symmetric.json", R"j({"title": "Symmetric",
    "runs": {"w": {"target": {"parameters": {"x": "real"}, "log_density": "-x^2 / 2"}, "chains": 64, "draws": 200,
      "sampler": {"kind": "metropolis_hastings", "proposal": "x ~ normal(x, 2)"}, "start": {"x": "normal_rng(0, 1)"}}},
    "measures": {"rate": "mean(w.accepted)"},
    "claims": [{"id": "rate", "that": "rate", "equals": 0.5, "within": 0.01}]})j")});
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_THAT(outcome.out, HasSubstr("leaves out the Hastings term): not exercised"));
}

}  // namespace
}  // namespace mixwell::testing
