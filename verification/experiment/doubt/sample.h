#pragma once

#include "verification/experiment/define/names.h"
#include "verification/experiment/doubt/doubts.h"

namespace mixwell {

/// Some quantities, with a value for each element in each replicate. An exact quantity has a single one.
struct Sample {
  std::size_t replicates = 0;  // 0 if nothing is random
  std::vector<std::size_t> starts;
  std::vector<double> values;
  /// For each element, what the measures behind it are like. No draw can change a `fixed` one.
  enum class Source { varied, rare, fixed };
  std::vector<Source> sources;
  std::vector<Doubts> doubts;  // for each element

  [[nodiscard]] std::span<const double> of(std::size_t quantity, std::size_t element) const {
    const std::size_t count = std::max<std::size_t>(replicates, 1);
    return std::span(values).subspan((starts[quantity] + element) * count, count);
  }
  /// The sample of `count` quantities from `first`.
  [[nodiscard]] Sample part(std::size_t first, std::size_t count) const;
};

/// What each replicate keeps of each measure: [replicate][element].
using Replicates = std::map<const Measure*, std::vector<double>>;

}  // namespace mixwell
