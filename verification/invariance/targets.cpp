#include "verification/invariance/targets.h"

#include "mixwell/error.h"

namespace mixwell::invariance {

void refuse_compiled_model(const std::string& place) {
  fail(
      "{}: no exact draws can be taken from a Stan model by itself; give a formula that draws from it, "
      "as in --exact 'unconstrained__ = [normal_rng(0, 1), log(gamma_rng(2, 1))]', or write the model with ~ "
      "statements in JSON",
      place);
}

std::vector<TestTarget> revealing_targets() {
  const auto target = [](const std::string& name, const char* type, const char* density,
                         const char* draw = nullptr) {
    TestTarget made{name, name, {.parameters = {{"x", {type, name}}}, .log_density = {{density, name}}}};
    if (draw != nullptr) made.draws.push_back({"x", {draw, name}});
    return made;
  };
  // A step that suits a standard normal moves on them all. In 50 dimensions that takes an sd near sqrt(50).
  return {target("skew", "positive", "x ~ gamma(2, 1)"),
          target("heavy-tails", "real", "x ~ student_t(3, 0, 1)"),
          target("correlation", "real[2]", "x ~ multi_normal([0, 0], [[5, 4], [4, 5]])"),
          target("boundary", "real", "x ~ exponential(0.2)"),
          target("scales", "real[2]", "x ~ normal(0, [1, 4])"),
          target("two-modes", "real", "log_sum_exp(log(0.3) - (x + 2.25)^2 / 2, log(0.7) - (x - 2.25)^2 / 2)",
                 "normal_rng(uniform_rng(0, 1) < 0.3 ? -2.25 : 2.25, 1)"),
          target("funnel", "real[2]", "-x[1]^2 / 4.5 - x[1] / 2 - x[2]^2 * exp(-x[1]) / 8",
                 "[[v, normal_rng(0, 2 * exp(v / 2))] for v in [normal_rng(0, 1.5)]][1]"),
          target("fifty-dimensions", "real[50]", "x ~ normal(0, 5)")};
}

}  // namespace mixwell::invariance
