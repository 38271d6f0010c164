#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace mixwell {

struct Series {
  enum class Style {
    points,     // measured values, with intervals where `low` and `high` are filled
    line,       // theory
    path,       // a thin line through the values in order: a trace, an orbit
    histogram,  // touching bars centred on evenly spaced x
    cloud,      // many small dots
    marks,      // a few values that need attention, such as divergences
  };
  Style style = Style::points;
  std::string label;  // plain text; empty keeps the series out of the legend
  /// Series with the same number share a colour: a measurement and its theory, say.
  std::size_t colour = 0;
  std::vector<double> x, y;  // a value that is not finite leaves a gap
  std::vector<double> low, high;
};

struct Axis {
  std::string label;
  bool logarithmic = false;
  std::optional<std::pair<double, double>> range;
};

/// A figure as data, with nothing of the program that draws it.
struct Figure {
  std::string name;  // any text; the report derives file names from it
  std::string title;
  Axis x, y;
  bool equal_scales = false;  // circles look round
  std::vector<Series> series;
};

}  // namespace mixwell
