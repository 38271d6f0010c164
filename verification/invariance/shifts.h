#pragma once

// How far the sampler moves the mean of each statistic, from the replicates so far.

#include <cmath>
#include <optional>

#include "verification/invariance/replicates.h"

namespace mixwell::invariance {

/// In units of the statistic's sd.
struct Shift {
  double estimate = 0;
  double margin = 0;  // of an interval that shows it to be small
  double doubt = 0;   // of the wider one that shows it not to be 0

  [[nodiscard]] bool is_within(double tolerance) const { return std::abs(estimate) + margin < tolerance; }
  [[nodiscard]] bool exceeds(double size) const { return std::abs(estimate) - doubt > size; }
};

/// The chance that each arm of a Shift's intervals falls short.
struct Risks {
  double margin, doubt;
};

class Shifts {
 public:
  explicit Shifts(const Statistics& statistics);

  void add(const Replicate& replicate);

  [[nodiscard]] std::size_t replicates() const { return replicates_; }
  [[nodiscard]] std::size_t starts() const { return starts_; }
  [[nodiscard]] double share_outside() const { return outside_ / static_cast<double>(replicates_); }

  /// One for each statistic. A slow chain stays near its start, whose error is known to have mean 0. With the
  /// starts as a control variate, a slow sampler therefore needs no more of them than a quick one.
  [[nodiscard]] std::vector<Shift> from_exact_starts(Risks risks) const;
  /// The same with no control variate, and no allowance for rare values.
  [[nodiscard]] std::vector<Shift> from_fixed_start(double risk) const;

  /// For each element, one less the correlation of its draws with their start, or that of their distances
  /// from the median if it is less: 0 for a chain that stays put, and 1 for one that forgets.
  [[nodiscard]] std::vector<double> travel() const;
  /// A chain of the batch that never left a start, where the others did so too often for that to be chance.
  [[nodiscard]] std::optional<std::size_t> idle_chain() const;

 private:
  /// Over replicates, of the errors y of the chains and c of their starts.
  struct Sums {
    double y = 0, c = 0, yy = 0, yc = 0, cc = 0;
  };

  const Statistics& statistics_;
  std::vector<Sums> sums_;
  std::vector<std::array<double, 2>> squared_jumps_, shared_jumps_;
  std::vector<std::size_t> departures_;
  std::size_t rounds_ = 0;
  std::size_t replicates_ = 0, starts_ = 0;
  double outside_ = 0;
};

}  // namespace mixwell::invariance
