#pragma once

// The verdict rule. docs/verdicts.md explains it.

#include <array>
#include <optional>
#include <span>

#include "verification/experiment/results.h"

namespace mixwell {

/// The numbers of replicates after which the undecided cases are looked at.
inline constexpr std::array<std::size_t, 6> looks{32, 64, 128, 256, 512, 1024};
inline constexpr std::size_t fewest_to_refute = 128;

struct Range {
  double low, high;
};

struct Interval {
  double centre = 0;
  double down = 0;  // the lengths of the arms; infinite for a rare event of unknown range
  double up = 0;
  std::size_t replicates = 0;  // 0 for an exact value

  [[nodiscard]] Estimate estimate() const { return {centre, centre - down, centre + up, replicates}; }
};

/// How many of the values differ from their median, if that is too few to show what can happen.
[[nodiscard]] std::optional<std::size_t> too_few_unusual(std::span<const double> values);

/// From the jackknife's pseudo-values. `range` bounds what a replicate can give. `rare` says that a rare
/// event lies behind them, which other noise may hide.
[[nodiscard]] Interval interval_of(std::span<const double> pseudo_values, std::optional<Range> range = {},
                                   bool rare = false);

/// One side of what a claim allows.
struct Bound {
  double value;
  bool upper;
  bool strict;

  [[nodiscard]] bool allows(double x) const {
    if (x == value) return !strict;
    return upper ? x < value : x > value;
  }
};

[[nodiscard]] Verdict judge(const Interval& interval, Bound bound);

/// Of a statement that is the conjunction of two.
[[nodiscard]] Verdict both(Verdict a, Verdict b);

}  // namespace mixwell
