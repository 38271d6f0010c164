#pragma once

#include <array>
#include <unordered_map>

#include "mixwell/formula/graph/graph.h"
#include "verification/experiment/inspect/range.h"

namespace mixwell {

/// How a run's draws relate to its target, from the most trusted to the least.
enum class Beginning {
  none,       // nothing is to settle: variates, or chains that restart
  given,      // the author's start with no warm-up, which is in the target or the start of a transient
  warmed_up,  // the run is about its target
  anywhere,   // so is this one, and its start is arbitrary, so its chains must forget it
};

/// An average that skips this share of the draws has a warm-up of its own.
inline constexpr double least_burn_in = 0.1;

/// What the rule knows of an array that a run stores.
struct DrawsOfRun {
  std::size_t chains = 1;
  std::size_t draws = 0;  // 0 for what each chain ends with
  Beginning beginning = Beginning::none;
  Beginning after_burn_in =
      Beginning::given;  // in place of `given`, for an average that skips the first draws
  double warmup = 0;     // in lengths of what follows it
  Range range;
  /// It is a count of work or a setting, such as `gradients` or `step`, which the sampler may fix.
  bool setting = false;
  /// For a statistic of the sampler, such as `accepted`: the parameters' distance from 0, by chain and draw.
  formula::Value distance;
  /// For a random start and a warm-up: means over the chains at the start and at the end, which differ if the
  /// start is not in the target.
  std::vector<std::array<formula::Value, 2>> starts_and_ends;
  /// For chains with starts of their own: the correlation over the chains of start and end, for parts of the
  /// state.
  formula::Values memories;
  /// For parts of the state: totals over the chains with an eighth of the run to go and at its end, and then
  /// the same without the signs.
  std::vector<std::array<formula::Value, 4>> last_moves;
  bool mostly_warmup = false;  // so its draws are too brief to show a drift
  bool started = true;         // by the author, who may therefore mean the chains at some iteration
  bool targetless = false;     // so its state may hold a tuned setting, which nothing marks as one
};

/// By the id of the stored array.
using DrawsOfRuns = std::unordered_map<std::size_t, DrawsOfRun>;

}  // namespace mixwell
