#pragma once

// The verdict on one case.

#include "verification/experiment/define/definition.h"
#include "verification/experiment/doubt/doubts.h"

namespace mixwell {

/// A bound as each replicate gives it. It varies where a claim compares two measured things.
struct Side {
  /// Of a quantity that the bound is made of, and whether the claim allows more if that rises.
  struct Part {
    Doubts doubts;
    bool widens;
  };

  std::vector<double> values;
  bool upper;
  bool strict;
  std::vector<Part> doubts;
};

/// Strict if there is no tolerance.
[[nodiscard]] Side side_of(std::span<const double> centre, std::span<const double> tolerance, bool upper);

[[nodiscard]] double mean_of(std::span<const double> values);

/// The value that a case is about.
struct Claimed {
  std::span<const double> pseudo_values;
  Doubts doubts;
  std::optional<Range> stated;
  Range inferred;
  About about;
};

/// Each sets the case's estimate, verdict and cause.
void judge_on_average(const Claimed& claimed, const std::vector<Side>& sides, Case& result);
/// The interval spans the replicates, and the estimate is the first that breaks the claim, if any does.
void judge_every_value(std::span<const double> values, const std::vector<Side>& sides, std::size_t replicates,
                       std::size_t trials, Case& result);

}  // namespace mixwell
