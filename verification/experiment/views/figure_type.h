#pragma once

#include "verification/experiment/define/figure.h"

namespace mixwell {

/// A key of an experiment's figure, and what becomes of the formula under it.
struct FigureType {
  /// What the formula's values are: heights at `x`, heights at their own numbers, or a sample in no order.
  enum class Takes { positions, sequence, sample };

  const char* key;
  Style style;
  Takes takes = Takes::positions;

  // For a sample:
  const char* y_label = "";
  /// Fills `x` and `y` of an empty series. `bins` is the figure's key of that name.
  void (*summarise)(Series& series, std::vector<double> sample, const Axis& x, std::size_t bins) = nullptr;
};

}  // namespace mixwell
