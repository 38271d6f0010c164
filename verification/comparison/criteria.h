#pragma once

// What a comparison says of each sampler on each target.

#include <array>

#include "verification/comparison/observation.h"

namespace mixwell::comparison {

struct Criterion {
  enum class Kind { ess, cost, shown };  // more ESS is better, and less cost; the rest get no ratios
  enum class Needs { nothing, reference, timing, divergences };

  const char* key;
  const char* heading;
  Kind kind;
  Needs needs;
  double Observation::*amount;
  double Observation::*per = nullptr;

  [[nodiscard]] double of(const Observation& seen) const {
    return seen.*amount / (per != nullptr ? seen.*per : 1);
  }
};

inline constexpr auto criteria = [] {
  using enum Criterion::Kind;
  using enum Criterion::Needs;
  using O = Observation;
  return std::to_array<Criterion>({
      {"ess_per_gradient", "Least ESS per gradient", ess, nothing, &O::ess_least, &O::cost},
      {"ess_bulk_per_gradient", "Bulk ESS per gradient", ess, nothing, &O::ess_bulk, &O::cost},
      {"ess_tail_per_gradient", "Tail ESS per gradient", ess, nothing, &O::ess_tail, &O::cost},
      {"ess_square_per_gradient", "Squared-deviation ESS per gradient", ess, nothing, &O::ess_square,
       &O::cost},
      {"ess_per_gradient_after_warmup", "Least ESS per gradient after warm-up", ess, nothing, &O::ess_least,
       &O::sampling_cost},
      {"ess_per_second", "Least ESS per second", ess, timing, &O::ess_least, &O::seconds},
      {"ess_bulk_per_second", "Bulk ESS per second", ess, timing, &O::ess_bulk, &O::seconds},
      {"ess_tail_per_second", "Tail ESS per second", ess, timing, &O::ess_tail, &O::seconds},
      {"ess_square_per_second", "Squared-deviation ESS per second", ess, timing, &O::ess_square, &O::seconds},
      {"gradients_to_small_error", "Gradients to small error", cost, reference, &O::cost_to_small_error},
      {"final_error", "Final error", shown, reference, &O::final_error},
      {"warmup_gradients", "Gradients in warm-up", shown, nothing, &O::warmup_cost},
      {"sampling_gradients", "Gradients after warm-up", shown, nothing, &O::sampling_cost},
      {"warmup_seconds", "Seconds in warm-up", shown, timing, &O::warmup_seconds},
      {"sampling_seconds", "Seconds after warm-up", shown, timing, &O::sampling_seconds},
      {"rhat", "Largest R-hat", shown, nothing, &O::rhat},
      {"divergent", "Share divergent", shown, divergences, &O::divergent},
  });
}();

/// It ranks the samplers.
inline constexpr const Criterion* main_criterion = criteria.data();

}  // namespace mixwell::comparison
