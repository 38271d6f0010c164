#pragma once

// What a comparison says of each sampler on each target.

#include <array>

namespace mixwell::comparison {

/// The worst squared error of second moments that counts as small.
inline constexpr double small_error = 0.01;

struct Measure {
  enum class Kind { ess, cost, shown };  // more ESS is better, and less cost; the rest get no ratios
  enum class Needs { nothing, reference, timing, divergences };

  const char* key;
  const char* heading;
  const char* formula;  // {0} is the run, and {1} the small error
  Kind kind = Kind::shown;
  Needs needs = Needs::nothing;
};

/// The first ranks the samplers.
inline constexpr auto measures = [] {
  using enum Measure::Kind;
  using enum Measure::Needs;
  return std::to_array<Measure>({
      {"ess_per_gradient", "Least ESS per gradient", "{0}_least / ({0}_warmup + {0}_sampling)", ess},
      {"ess_bulk_per_gradient", "Bulk ESS per gradient", "{0}_bulk / ({0}_warmup + {0}_sampling)", ess},
      {"ess_tail_per_gradient", "Tail ESS per gradient", "{0}_tail / ({0}_warmup + {0}_sampling)", ess},
      {"ess_square_per_gradient", "Squared-deviation ESS per gradient",
       "{0}_square / ({0}_warmup + {0}_sampling)", ess},
      {"ess_per_gradient_after_warmup", "Least ESS per gradient after warm-up", "{0}_least / {0}_sampling",
       ess},
      {"ess_per_second", "Least ESS per second", "{0}_least / ({0}_tuning + {0}_seconds)", ess, timing},
      {"ess_bulk_per_second", "Bulk ESS per second", "{0}_bulk / ({0}_tuning + {0}_seconds)", ess, timing},
      {"ess_tail_per_second", "Tail ESS per second", "{0}_tail / ({0}_tuning + {0}_seconds)", ess, timing},
      {"ess_square_per_second", "Squared-deviation ESS per second", "{0}_square / ({0}_tuning + {0}_seconds)",
       ess, timing},
      {"gradients_to_small_error", "Gradients to small error", "cost_to_reach({0}_spent, {0}_error, {1})",
       cost, reference},
      {"final_error", "Final error", "{0}_error[size({0}_error)]", shown, reference},
      {"warmup_gradients", "Gradients in warm-up", "{0}_warmup"},
      {"sampling_gradients", "Gradients after warm-up", "{0}_sampling"},
      {"warmup_seconds", "Seconds in warm-up", "{0}_tuning", shown, timing},
      {"sampling_seconds", "Seconds after warm-up", "{0}_seconds", shown, timing},
      {"rhat", "Largest R-hat", "{0}_rhat"},
      {"divergent", "Share divergent", "{0}_divergent", shown, divergences},
  });
}();

}  // namespace mixwell::comparison
