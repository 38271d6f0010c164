#pragma once

// The experiment that compares some samplers on one target.

#include "verification/comparison/entrants.h"
#include "verification/comparison/measures.h"
#include "verification/comparison/problems.h"
#include "verification/kinds/registry.h"

namespace mixwell::comparison {

struct Settings {
  std::uint64_t seed;
  std::size_t chains, warmup, replicates;
  std::optional<std::size_t> budget;  // gradients for each chain, after warm-up
  bool timed;
};

/// A sampler on one target.
struct Entry {
  const Entrant* sampler;
  std::size_t draws = 0;
  std::size_t thin = 1;
  bool can_diverge = false;
  std::string error;  // if so, it takes no part
};

struct Contest {
  const Problem* target;
  std::size_t budget = 0;
  std::vector<Entry> entries;
};

/// Makes a short pilot run of each sampler on each target, to find how many iterations spend the budget.
/// `on_trial` is called after each, from any thread.
[[nodiscard]] std::vector<Contest> plan(const std::vector<Problem>& targets,
                                        const std::vector<Entrant>& samplers, const Settings& settings,
                                        const Registry& registry, const std::function<void()>& on_trial);

/// That one sampler beats another in a measure.
struct Win {
  const Entrant *winner, *loser;
  const Measure* measure;
};

/// JSON, with a claim for each of `wins`. Claims change none of its numbers.
[[nodiscard]] std::string experiment_of(const Contest& contest, const Settings& settings,
                                        const std::vector<Win>& wins = {});

// The names of its tables. That of a sampler's measures is its run's.
[[nodiscard]] std::string moments_table(const Entrant& sampler);
[[nodiscard]] std::string ratios_table(const Entrant& first, const Entrant& second);
/// A cost is held as its logarithm, as the errors in the figure are, so that its interval stays positive.
[[nodiscard]] std::string column_of(const Measure& measure);

inline constexpr const char* error_label = "worst squared error of second moments";
inline constexpr const char* finite_column = "All draws finite";
inline constexpr const char* not_finite = "it returned draws that are NaN or infinite";

}  // namespace mixwell::comparison
