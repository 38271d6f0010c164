#pragma once

// Runs of the sampler that are independent of one another: each has its own warm-up and its own stream.

#include "mixwell/models/runs/run.h"
#include "verification/invariance/statistics.h"

namespace mixwell::invariance {

/// After each start, chains make so many draws.
inline constexpr std::size_t draws_after_start = 16;

/// The work of one replicate.
struct Schedule {
  std::size_t starts = 1;                    // of each chain
  std::size_t burn_in = 0;                   // the transitions after each start that are not measured
  std::size_t thin = 1;                      // the transitions from one draw to the next
  std::size_t exact_draws = 1;               // to compare with, for each start
  std::size_t measured = draws_after_start;  // of those draws, evenly spaced
};

/// The means are by slot.
struct Replicate {
  std::vector<double> of_chains, of_starts, of_exact;
  /// For each element: the mean squared change since the start of z, and of |z|.
  std::vector<std::array<double, 2>> squared_jumps;
  /// The same for the sum over the batch, if its chains may change places.
  std::vector<std::array<double, 2>> shared_jumps;
  /// For each chain of such a batch: how many of its starts it left.
  std::vector<std::size_t> departures;
  std::size_t rounds = 0;  // the starts of the whole batch
  /// From a fixed start, for each element: its last value in each run, and as many exact ones.
  std::vector<std::vector<double>> ends, exact_ends;
  std::size_t starts = 0;    // of all its chains; 0 if the fixed start was refused
  double share_outside = 0;  // of the draws: those with no finite log density
};

/// A sampler that is ready to run on a target. Threads may share it.
struct Trial {
  const ExactDraws& exact;
  const Statistics& statistics;
  const models::Start& exact_start;
  const models::Sampler& sampler;
  std::size_t chains;  // of a replicate, which is one batch
  std::size_t warmup;

  /// Chains warm up from exact draws. Later starts are exact too, unless a `fixed` one is given.
  [[nodiscard]] Replicate run(const Schedule& schedule, Seed seed,
                              const models::Start* fixed = nullptr) const;
};

}  // namespace mixwell::invariance
