#pragma once

// What may put the truth beyond the interval of the noise. docs/verdicts.md gives the rules.

#include "verification/experiment/define/rule.h"

namespace mixwell {

/// How much further the truth may lie, for each cause.
struct Doubts {
  std::optional<Leeway> unseen;  // if a rare event lies behind the value
  Leeway drift;                  // of runs that are about their targets
  Leeway transient;              // the same from the author's start, which only stops a refutation
  Leeway stuck;                  // near arbitrary starts
  Leeway slow;                   // near the author's, which only stops a refutation
  Leeway bias, kink;
};

/// The mean of some replicates, and its standard error.
struct Shift {
  double mean = 0;
  double error = 0;
  double count = 0;

  explicit Shift(std::span<const double> values);
  /// Whether it is too far from 0 to be chance.
  [[nodiscard]] bool clear() const;
  /// The same on less evidence, as long as a verdict that it holds up will be tried again.
  [[nodiscard]] bool suspected() const;
};

/// `early` is the whole less its second half, and `late` the second half less the last quarter.
[[nodiscard]] Leeway drift_leeway(Shift early, Shift late);

/// `halving` is the halves' average less the whole.
[[nodiscard]] Leeway bias_leeway(Shift halving, Shift late);

/// The same for averages of very few terms, whose bias may be as large as their noise, and so hide in it.
[[nodiscard]] Leeway brief_bias_leeway(Shift halving, Shift late);

/// The same on both sides, for an estimator that may pass the truth before it settles.
[[nodiscard]] Leeway overshoot_leeway(Shift halving, Shift late);

/// Where halves cannot show the bias: it is of the order of one replicate's noise at most.
[[nodiscard]] Leeway unmeasured_bias_leeway(Shift whole);

/// Whether a replicate's halves agree far better than replicates do.
[[nodiscard]] bool is_slow(Shift whole, Shift tilt);

/// Whether the chains could still be diffusing from their starts, with nothing yet to hold them. It is the
/// contrary that must be shown. `tilt` is half of the halves' difference, and `warmup` is in lengths of the
/// draws.
[[nodiscard]] bool may_be_diffusing(Shift whole, Shift tilt, Shift late, double warmup);

/// Whether chains may move so little in the last eighth of their run, beside how far they have spread, that
/// they cannot have forgotten their starts. It is the contrary that must be shown. `move` is half of that
/// move.
[[nodiscard]] bool may_hardly_move(Shift end, Shift move);

/// What chains may keep of their arbitrary starts, if the parts of a replicate agree far better than
/// replicates do.
[[nodiscard]] Leeway memory_leeway(Shift whole, Shift tilt, Shift late, double warmup);

/// The same for starts that the chains need not forget: how far they may yet move.
[[nodiscard]] Leeway slow_leeway(Shift whole, Shift tilt);

/// On each side where the values fall off so slowly that their mean may hang on ones that were never seen.
[[nodiscard]] Leeway tail_leeway(std::span<const double> values, Range range);

}  // namespace mixwell
