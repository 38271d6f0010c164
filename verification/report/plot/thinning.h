#pragma once

// Which values of a series to draw, so that a figure's file grows with its pixels and not with its data.

#include <vector>

#include "verification/report/plot/scale.h"

namespace mixwell::report {

/// Whether both axes can show the value at `i`.
[[nodiscard]] inline bool is_shown(const Figure& figure, const Series& series, std::size_t i) {
  return Scale::can_show(figure.x, series.x[i]) && Scale::can_show(figure.y, series.y[i]);
}

/// How many values to take, at even steps: all, unless the style thins evenly.
[[nodiscard]] std::size_t even_share_of(const Series& series);

/// The indices of those, less what the others of a long series hide. Among them are some that are not shown,
/// where a curve has a gap.
[[nodiscard]] std::vector<std::size_t> kept_of(const Figure& figure, const Series& series, const Scale& x,
                                               const Scale& y);

}  // namespace mixwell::report
