#pragma once

// What the test of a sampler finds. Every output is a view of these.

#include "verification/invariance/confinement.h"
#include "verification/invariance/shifts.h"

namespace mixwell::invariance {

/// The chance that a correct sampler fails, over all targets and statistics together.
inline constexpr double false_alarm_rate = 1e-5;
/// The chance of a pass where a statistic shifts by the tolerance.
inline constexpr double miss_rate = 1e-3;

/// In rising order of weight: that of several targets is the greatest.
enum class Conclusion { passed, inconclusive, error, failed };

enum class Finding {
  passed,
  stuck,      // an element, or one chain of each batch, never moved
  too_slow,   // it moves too little for a bias to show
  undecided,  // the most replicates left a shift neither small nor certain
  unreached,  // chains from a fixed start were still far from the target
  error,
  not_finite,
  not_invariant,
  confined,  // chains from a fixed start cannot reach the target
};

[[nodiscard]] inline Conclusion conclusion_of(Finding finding) {
  if (finding == Finding::passed) return Conclusion::passed;
  if (finding == Finding::error) return Conclusion::error;
  return finding < Finding::error ? Conclusion::inconclusive : Conclusion::failed;
}

/// How near to the target the chains from a fixed start came.
struct Reach {
  /// In sds of each statistic but the tails'.
  static constexpr double tolerance = 0.25;

  std::size_t transitions = 0;  // the second half of them was measured
  std::size_t replicates = 0;
  std::size_t furthest = 0;  // among the statistics
  Shift shift;               // of that one
  std::optional<Confinement> confinement;

  [[nodiscard]] bool reached() const { return shift.is_within(tolerance) && !confinement; }
};

struct TargetResult {
  std::string name;
  JointModel joint;
  Statistics statistics;
  Finding finding = Finding::error;
  std::string error;

  std::string compiled;  // as TestTarget has them
  bool has_users_draws = false;

  /// The chains behind `shifts`, if their number matters.
  std::size_t population = 0;
  /// If the number of chains may matter: the few with which the test was repeated, and its tolerance.
  std::size_t few_chains = 0;
  double few_tolerance = 0;
  bool has_state = false;
  std::size_t thin = 1;
  std::size_t replicates = 0, starts = 0;
  double share_outside = 0;    // of the draws: those with no finite log density
  std::vector<Shift> shifts;   // for each statistic
  std::vector<double> travel;  // for each element, as Shifts::travel
  std::size_t slowest = 0;     // among the elements
  std::optional<std::size_t> idle_chain;
  /// The tolerance over the least travel. A fault in the stationary law shows only as far as the chains
  /// forget their starts.
  double lasting_bias_seen = 0;
  /// For a sampler that is too slow: the `thin` that would do, if it keeps its pace.
  double thin_needed = 0;
  /// None if the test did not get so far, or if no fixed start suits the target.
  std::optional<Reach> reach;

  [[nodiscard]] std::size_t transitions() const { return thin * draws_after_start; }
};

struct Result {
  double tolerance = 0;
  std::uint64_t seed = 0;
  std::size_t warmup = 0;
  std::vector<TargetResult> targets;

  /// A shift that is certainly above this fails. Less may come from draws that round to an edge.
  [[nodiscard]] double negligible_shift() const { return tolerance / 20; }
  /// The travel that makes a pass mean something.
  [[nodiscard]] double least_travel() const { return std::max(0.04, 4 * tolerance); }

  [[nodiscard]] Conclusion conclusion() const {
    Conclusion worst = Conclusion::passed;
    for (const TargetResult& target : targets) worst = std::max(worst, conclusion_of(target.finding));
    return worst;
  }
};

}  // namespace mixwell::invariance
