#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mixwell {

/// How a series is drawn.
struct Style {
  /// What is left out of a long series: what other markers hide, what a joined line hides, or all but an even
  /// share.
  enum class Thinning { markers, outline, evenly };

  /// Gnuplot's words after `using`. The report fills in {colour}, {marker}, {dash}, {bar_width}, and
  /// {marker_size} and {line_width}, which shrink in a long series.
  std::string_view drawn;
  Thinning thinning = Thinning::markers;
  std::string_view with_intervals;  // the same for `low` and `high`, if it can show them
  bool has_bars = false;            // they stand on zero, and are centred on evenly spaced x

  bool operator==(const Style&) const = default;
};

namespace styles {
/// Measured values.
inline constexpr Style points{
    .drawn = "1:2 with points pt {marker} ps {marker_size} lw 1.5 lc rgb '#{colour}'",
    .with_intervals =
        "1:($3 == $4 ? NaN : $2):3:4 with yerrorbars pt {marker} ps {marker_size} lw 1.5 lc rgb '#{colour}'"};
/// Theory.
inline constexpr Style line{"1:2 with lines lw 1.75 dt {dash} lc rgb '#{colour}'", Style::Thinning::outline};
/// A trace, an orbit.
inline constexpr Style path{"1:2 with lines lw {line_width} dt {dash} lc rgb '#{colour}'",
                            Style::Thinning::outline};
inline constexpr Style bars{
    .drawn = "1:2:({bar_width}) with boxes fs transparent solid 0.4 noborder lc rgb '#{colour}'",
    .has_bars = true};
/// A curve's intervals, shaded. The curve itself is another series.
inline constexpr Style band{
    .drawn = "1:2 with lines lc rgb '#{colour}'",
    .thinning = Style::Thinning::outline,
    .with_intervals = "1:3:4 with filledcurves fs transparent solid 0.2 noborder lc rgb '#{colour}'"};
/// Many small dots.
inline constexpr Style cloud{"1:2 with points pt 7 ps 0.3 lc rgb '#80{colour}'", Style::Thinning::evenly};
/// A few values that need attention, such as divergences.
inline constexpr Style marks{"1:2 with points pt 13 ps 0.9 lc rgb '#{colour}'"};
}  // namespace styles

struct Series {
  Style style = styles::points;
  std::string label;  // plain text; empty keeps the series out of the legend
  /// Series with the same number share a colour: a measurement and its theory, say.
  std::size_t colour = 0;
  std::vector<double> x, y;       // a value that is not finite leaves a gap
  std::vector<double> low, high;  // of 95% intervals; where they are equal there is no bar
};

struct Axis {
  std::string label;
  bool logarithmic = false;
  std::optional<std::pair<double, double>> range;
  bool powers_of_ten = false;      // a logarithmic axis writes every tick as one
  std::vector<std::string> names;  // plain text for the ticks at 1, 2, ..., if it lists things
};

/// A figure as data.
struct Figure {
  std::string name;  // any text; the report derives file names from it
  std::string title;
  Axis x, y;
  bool equal_scales = false;  // circles look round
  std::vector<Series> series;
  std::string note;  // under the title: what the figure leaves out
};

}  // namespace mixwell
