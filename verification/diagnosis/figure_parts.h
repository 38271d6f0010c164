#pragma once

// What the figures of a diagnosis share.

#include <fmt/core.h>

#include <algorithm>

#include "mixwell/diagnostics/draws.h"
#include "verification/experiment/define/figure.h"

namespace mixwell::diagnosis {

// Numbers of colours.
constexpr std::size_t vermilion = 1;
constexpr std::size_t black = 6;

/// Every how many of `count` things to take, to have at most `most`.
inline std::size_t stride_for(std::size_t count, std::size_t most) {
  return std::max<std::size_t>((count + most - 1) / most, 1);
}

inline void add_point(Series& series, double x, double y) {
  series.x.push_back(x);
  series.y.push_back(y);
}

/// Marks divergent draws at `point(i)`, where i counts through all chains.
template <class Point>
void mark_divergences(Figure& figure, const Draws& draws, std::size_t colour, Point point) {
  constexpr std::size_t most_marks = 200;
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < draws.divergent.size(); ++i) {
    if (draws.divergent[i] >= 1) places.push_back(i);
  }
  if (places.empty()) return;
  const std::size_t stride = stride_for(places.size(), most_marks);
  Series marks{.style = styles::marks,
               .label = stride > 1 ? fmt::format("divergent (1 in {})", stride) : "divergent",
               .colour = colour};
  for (std::size_t k = 0; k < places.size(); k += stride) {
    const auto [x, y] = point(places[k]);
    add_point(marks, x, y);
  }
  figure.series.push_back(marks);
}

}  // namespace mixwell::diagnosis
