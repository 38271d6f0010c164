#pragma once

// One run of one sampler on one model, with every draw kept.

#include "verification/formats/draws/stan_csv_output.h"
#include "verification/kinds/registry.h"

namespace mixwell {

struct Posterior {
  Draws draws;  // lp__, the parameters and the model's records
  StanRecord record;
  double gradients = 0;  // of all chains, warm-up included
};

struct PosteriorRequest {
  models::Run::Definition run;
  Field sampler;
  std::uint64_t seed = 1;
  /// The memory that the caller will need for each number drawn, so that too large a run is refused at once.
  double extra_bytes = 0;
  models::OnIterations on_iterations;  // called from any thread
};

/// Chains run in parallel, each in a batch of its own, so that none depends on how many others there are.
[[nodiscard]] Posterior sample_posterior(const PosteriorRequest& request, const Registry& registry);

}  // namespace mixwell
