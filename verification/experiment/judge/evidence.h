#pragma once

#include "mixwell/monitor.h"
#include "verification/experiment/doubt/sample.h"
#include "verification/experiment/execute/tasks.h"

namespace mixwell {

class Cluster;
class SavedWork;

/// Where replicates may come from, besides this process's threads. Either may be null. Both know an
/// experiment by its files, so they are only for a definition and a registry that nothing has altered.
struct Sharing {
  Cluster* cluster = nullptr;
  SavedWork* saved = nullptr;
};

/// The measures of every replicate made so far.
class Evidence {
 public:
  /// At most `workers` replicates are in memory at once.
  Evidence(Names& names, const Definition& definition, std::uint64_t seed, std::size_t workers,
           Sharing sharing = {});

  /// Makes replicates until every measure behind these quantities of the averages has `replicates`. A measure
  /// that depends on nothing random is made once. If the monitor cancels it, the evidence is of no further
  /// use.
  void extend(const Values& quantities, std::size_t replicates, const Monitor& monitor = {});

  /// The jackknife's pseudo-values, from the replicates that all the measures behind the quantities have.
  [[nodiscard]] Sample pseudo_values(const Values& quantities) const;
  /// The same, with all the doubts that a verdict must allow for.
  [[nodiscard]] Sample probed(const Values& quantities) const;
  /// The quantities as each replicate alone gives them.
  [[nodiscard]] Sample each_replicate(const Values& quantities) const;

  /// Gives `receive` the index of each group and its sample, in any order. What the groups share, as a
  /// summary that is used at every sweep point, is not worked out again for each.
  using Sampling = Sample (Evidence::*)(const Values&) const;
  void sample_groups(const std::vector<Values>& groups, Sampling sampling,
                     const std::function<void(std::size_t, const Sample&)>& receive) const;

  /// Values of the replicate stage, as the first replicate gives them.
  [[nodiscard]] std::vector<double> first_replicate(const Point& point, const Values& values) const;

 private:
  [[nodiscard]] Sample resample(const Values& quantities, bool probing) const;

  /// The indices of the groups, by the number of replicates that all the measures behind one have.
  [[nodiscard]] std::map<std::size_t, std::vector<std::size_t>> by_replicates(
      const std::vector<Values>& groups) const;

  Names& names_;
  const Definition& definition_;
  Seed seed_;
  std::size_t workers_;
  Sharing sharing_;
  Assignment assignment_;
  Replicates replicates_;
};

/// The range of a quantity that only picks from true-or-false measures.
[[nodiscard]] std::optional<Range> natural_range(Value quantity);

}  // namespace mixwell
