#pragma once

// The estimates that a page shows. Its text, figures, tables and claims all take theirs from here.

#include <unordered_map>

#include "verification/experiment/judge/evidence.h"

namespace mixwell {

/// With a 95% interval, which is a point if all the values agree.
[[nodiscard]] Estimate estimate_of(std::span<const double> pseudo_values);

/// Within the values that its formula can give. If the jackknife's correction has taken the estimate outside,
/// the interval moves back with it, and so does not shrink to a point.
[[nodiscard]] Estimate confined(Estimate estimate, Range range);

/// Each element rests on all the replicates that its own measures share, whatever array it stands in.
class Estimator {
 public:
  /// No more replicates may be made while it exists.
  Estimator(const Evidence& evidence, Names& names) : evidence_(evidence), names_(names) {}

  [[nodiscard]] const Evidence& evidence() const { return evidence_; }

  /// For each quantity, those of its elements in storage order.
  [[nodiscard]] std::vector<std::vector<Estimate>> estimates(const Values& quantities);

 private:
  /// What has been made of a random measure.
  struct Made {
    std::size_t replicates;
    std::vector<double> means;
  };
  using Counts = std::uint64_t;  // a set of numbers of replicates, which are powers of two

  [[nodiscard]] std::vector<Counts> counts_behind(const Values& quantities);
  /// The quantities with each measure held at its mean, unless it has one of these numbers of replicates.
  [[nodiscard]] std::vector<Values> varying_only(const Values& quantities, Counts counts) const;

  const Evidence& evidence_;
  Names& names_;
  std::unordered_map<std::size_t, Made> made_;  // by the id of the measure's average
};

}  // namespace mixwell
