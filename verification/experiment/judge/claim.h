#pragma once

#include "verification/experiment/inspect/bounds.h"
#include "verification/experiment/judge/evidence.h"

namespace mixwell {

class Estimator;

/// A claim compiled at each of its sweep points, and the verdicts that its cases have so far.
class Claim {
 public:
  static constexpr std::size_t most_cases = 1'000'000;

  Claim(const ClaimDefinition& definition, Names& names);

  /// Adds the quantities that undecided cases need more replicates of.
  void add_undecided(Values& quantities) const;

  void judge_undecided(const Evidence& evidence);

  [[nodiscard]] ClaimResult result() const;

  /// What a page shows for its cases; see `ClaimResult::estimates`.
  [[nodiscard]] std::vector<Estimate> estimates(Estimator& estimator) const;

  /// Asks for a `range` if the graph shows an event that may prove rare, and no bound on what it adds.
  [[nodiscard]] std::optional<std::string> request_for_range(Names& names) const;

  /// Why it says nothing though confirmed, with the remedy. Empty if it could have failed.
  [[nodiscard]] std::string weakness(const Evidence& evidence, Names& names) const;

 private:
  /// The cases at one sweep point.
  struct Group {
    Values quantities;  // those of the definition, all in one shape
    std::optional<Range> range;
    Bounds inferred;                    // from the graph, for each element of the claimed value
    bool stepped = false;               // it compares averages, so no interval can be had
    std::vector<Case> cases;            // in reading order
    std::vector<std::size_t> elements;  // their offsets
    std::vector<bool> settled;
  };

  void add_group(Names& names, const Point& point, Axes axes, Axes stacked);
  [[nodiscard]] Sample sample_of(const Group& group, const Evidence& evidence) const;
  [[nodiscard]] bool holds_when_moved(const Evidence& evidence, double tolerances) const;
  void judge_case(const Sample& sample, const Group& group, std::size_t element, Case& result) const;

  const ClaimDefinition& definition_;
  std::vector<Group> groups_;
  std::size_t cases_ = 0;
};

}  // namespace mixwell
