#pragma once

#include <optional>
#include <span>

#include "verification/experiment/figure.h"

namespace mixwell::report {

struct Bins {
  double low, high;
  std::size_t count;

  [[nodiscard]] double width() const { return (high - low) / static_cast<double>(count); }
};

/// Bins over the finite values, less the outermost 0.5% on a side where those lie far out. Integers get one
/// each.
[[nodiscard]] std::optional<Bins> bins_for(std::span<const double> values);

/// Fills an empty series with the share of all `values` in each bin, over its width.
void fill_with_density(Series& series, std::span<const double> values, Bins bins);

}  // namespace mixwell::report
