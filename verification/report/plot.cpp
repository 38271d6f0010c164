#include "verification/report/plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>
#include <utility>

#include "verification/report/scale.h"
#include "verification/report/text.h"

namespace mixwell::report {
namespace {

using Style = Series::Style;

// Okabe and Ito's colours, without the yellow, which is faint on white.
constexpr std::array colours{"0072B2", "D55E00", "009E73", "CC79A7", "E69F00", "56B4E9", "000000"};
// Shapes and dashes tell series apart where colour cannot, and in cycles of other lengths.
constexpr std::array point_types{7, 5, 9, 13, 11, 15};
constexpr std::size_t dash_types = 4;

constexpr std::size_t most_dots = 2000;
constexpr std::size_t trace_slices = 1000;  // more than the figure has pixels across
constexpr std::size_t most_legend_entries = 40;
constexpr std::size_t line_length = 72;
constexpr std::size_t line_height = 20;

/// The inside of a double-quoted string. Gnuplot runs what is between backticks and expands what follows
/// an @ before it reads escapes, so an octal escape makes them plain characters.
std::string escaped(std::string_view line) {
  std::string result;
  for (const char byte : line) {
    // Gnuplot does not escape "]]>", which XML forbids; a word joiner is invisible.
    if (byte == '>' && result.ends_with("]]")) result += "\u2060";
    const bool special = std::string_view("`@\"\\").find(byte) != std::string_view::npos;
    result += special ? fmt::format("\\{:03o}", int{byte}) : std::string(1, byte);
  }
  return result;
}

/// A label as a Gnuplot string of up to three lines.
std::string label(std::string_view text, std::size_t width) {
  std::istringstream words(shortened(text, 3 * width));
  std::string result;
  std::size_t used = 0;
  for (std::string word; words >> word;) {
    if (used > 0 && used + characters(word) > width) used = 0;
    if (!result.empty()) result += used == 0 ? "\\n" : " ";
    result += escaped(shortened(word, width));
    used += characters(word) + 1;
  }
  return '"' + result + '"';
}

std::size_t size_of(const Series& series) { return std::min(series.x.size(), series.y.size()); }

bool has_intervals(const Series& series) {
  const bool can_have = series.style == Style::points || series.style == Style::line;
  return can_have && std::min(series.low.size(), series.high.size()) >= size_of(series);
}

bool is_shown(const Figure& figure, const Series& series, std::size_t i) {
  return Scale::can_show(figure.x, series.x[i]) && Scale::can_show(figure.y, series.y[i]);
}

/// The spacing of a histogram's bars; 1 if it has only one.
double bar_width(const Series& series) {
  const double width = size_of(series) > 1 ? std::abs(series.x[1] - series.x[0]) : 0;
  return std::isnormal(width) ? width : 1;
}

/// The extremes of each slice of a long trace, and its gaps, draw the same picture as all its values.
std::vector<std::size_t> outline_of(const Figure& figure, const Series& trace) {
  std::vector<std::size_t> kept{0, size_of(trace) - 1};
  for (std::size_t slice = 0; slice < trace_slices; ++slice) {
    const std::size_t first = slice * size_of(trace) / trace_slices;
    std::size_t lowest = first;
    std::size_t highest = first;
    std::size_t gap = first;
    for (std::size_t i = first; i < (slice + 1) * size_of(trace) / trace_slices; ++i) {
      if (!is_shown(figure, trace, i)) {
        gap = i;
        continue;
      }
      if (!is_shown(figure, trace, lowest)) lowest = highest = i;
      if (trace.y[i] < trace.y[lowest]) lowest = i;
      if (trace.y[i] > trace.y[highest]) highest = i;
    }
    kept.insert(kept.end(), {lowest, highest});
    if (!is_shown(figure, trace, gap)) kept.push_back(gap);
  }
  std::sort(kept.begin(), kept.end());
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  return kept;
}

/// The indices of the values to draw: all, but for clouds and traces that would make a large file.
std::vector<std::size_t> kept_of(const Figure& figure, const Series& series) {
  const std::size_t size = size_of(series);
  const bool is_trace = series.style == Style::path && !figure.x.logarithmic && !figure.x.range &&
                        std::is_sorted(series.x.begin(), series.x.end());
  if (is_trace && size > 2 * trace_slices) return outline_of(figure, series);
  std::vector<std::size_t> kept(series.style == Style::cloud ? std::min(size, most_dots) : size);
  for (std::size_t i = 0; i < kept.size(); ++i) kept[i] = i * size / kept.size();
  return kept;
}

std::pair<Scale, Scale> scales_of(const Figure& figure) {
  std::vector<double> x;
  std::vector<double> y;
  bool has_bars = false;
  for (const Series& series : figure.series) {
    for (const std::size_t i : kept_of(figure, series)) {
      if (!is_shown(figure, series, i)) continue;
      x.push_back(series.x[i]);
      y.push_back(series.y[i]);
      if (has_intervals(series)) y.insert(y.end(), {series.low[i], series.high[i]});
      if (series.style != Style::histogram) continue;
      x.insert(x.end(), {series.x[i] - bar_width(series) / 2, series.x[i] + bar_width(series) / 2});
      has_bars = true;
    }
  }
  if (has_bars) y.push_back(0);
  std::pair scales{Scale(figure.x, x), Scale(figure.y, y)};
  if (has_bars) scales.second.rest_on_zero();
  return scales;
}

/// The lines of a series in the data file; none if it has nothing to draw.
std::string rows_of(const Figure& figure, const Series& series, const Scale& x, const Scale& y) {
  std::string rows;
  bool after_gap = false;
  for (const std::size_t i : kept_of(figure, series)) {
    if (!is_shown(figure, series, i)) {
      after_gap = !rows.empty();
      continue;
    }
    if (std::exchange(after_gap, false)) rows += '\n';  // one empty line breaks a curve
    rows += x.text(series.x[i]) + ' ' + y.text(series.y[i]);
    if (has_intervals(series)) {
      for (const double end : {series.low[i], std::isnan(series.high[i]) ? HUGE_VAL : series.high[i]}) {
        rows += ' ' + y.text(y.end_of_interval(end));
      }
    }
    rows += '\n';
  }
  return rows;
}

/// The part of a plot command between the data and the title.
std::string style_of(const Series& series) {
  const char* colour = colours[series.colour % colours.size()];
  const int point = point_types[series.colour % point_types.size()];
  const std::size_t dash = 1 + series.colour / colours.size() % dash_types;
  switch (series.style) {
    case Style::points:
      return fmt::format("using {} pt {} ps {} lw 1.5 lc rgb '#{}'",
                         has_intervals(series) ? "1:2:3:4 with yerrorbars" : "1:2 with points", point,
                         size_of(series) > 60 ? 0.45 : 0.75, colour);
    case Style::line:
      return fmt::format("using 1:2 with lines lw 1.75 dt {} lc rgb '#{}'", dash, colour);
    case Style::path:
      return fmt::format("using 1:2 with lines lw {} dt {} lc rgb '#{}'", size_of(series) > 300 ? 0.9 : 1.4,
                         dash, colour);
    case Style::histogram:
      return fmt::format("using 1:2:({:.6e}) with boxes fs transparent solid 0.4 noborder lc rgb '#{}'",
                         bar_width(series), colour);
    case Style::cloud:
      return fmt::format("using 1:2 with points pt 7 ps 0.3 lc rgb '#80{}'", colour);
    case Style::marks:
      break;
  }
  return fmt::format("using 1:2 with points pt 13 ps 0.9 lc rgb '#{}'", colour);
}

/// The page. It grows to hold the legend, which lies below the axes.
std::string page_of(const Figure& figure, const std::vector<std::string>& legend, double& height) {
  std::size_t widest = 0;
  for (const std::string& entry : legend) widest = std::max(widest, characters(entry));
  const std::size_t columns = std::max<std::size_t>(1, line_length / (widest + 8));
  const std::size_t rows = (legend.size() + columns - 1) / columns;
  height = static_cast<double>((figure.equal_scales ? 570 : 430) + line_height * rows);
  // Gnuplot would put an empty title where the last figure had its own.
  const std::string words = label(figure.title, line_length);
  const std::string title = words == R"("")" ? "" : "set title " + words + '\n';
  std::string script = fmt::format(
      "set border 3 lc rgb '#555555'\nset tics nomirror out scale 0.6, 0.3 textcolor rgb '#222222'\n"
      "set grid lt 1 lw 0.6 lc rgb '#E4E4E4'\nset errorbars 0.8\nset pointintervalbox 0\nset clip two\n"
      "set key below Left reverse samplen 2 width 1 height 1 maxcols {}\n"
      "{}set xlabel {} offset 0, 0.7\nset ylabel {} offset -0.5, 0\n",
      columns, title, label(figure.x.label, line_length), label(figure.y.label, line_length / 2 + 8));
  if (figure.equal_scales) script += "set size ratio -1\n";
  return script;
}

}  // namespace

Plot plot_of(const Figure& figure) {
  const auto [x, y] = scales_of(figure);
  Plot plot;
  std::vector<std::string> curves;
  std::vector<std::string> legend;
  std::size_t blocks = 0;
  for (const Series& series : figure.series) {
    const std::string rows = rows_of(figure, series, x, y);
    std::string title = "notitle";
    if (!series.label.empty() && legend.size() < most_legend_entries) {
      legend.push_back(shortened(series.label, line_length - 12) + (rows.empty() ? " (no values)" : ""));
      title = fmt::format("title \"{}\"", escaped(legend.back()));
    }
    if (rows.empty()) {
      curves.push_back("NaN with lines lc rgb '#FFFFFF' " + title);
      continue;
    }
    plot.data += fmt::format("{}# x y{}: \"{}\"\n{}", blocks > 0 ? "\n\n" : "",
                             has_intervals(series) ? " low high" : "",
                             escaped(shortened(series.label, line_length)), rows);
    if (series.style == Style::line && has_intervals(series)) {
      curves.push_back(
          fmt::format("data index {} using 1:3:4 with filledcurves fs transparent solid 0.2 noborder lc rgb "
                      "'#{}' notitle",
                      blocks, colours[series.colour % colours.size()]));
    }
    curves.push_back(fmt::format("data index {} {} {}", blocks++, style_of(series), title));
  }
  if (curves.empty()) curves.emplace_back("NaN notitle");
  plot.script = fmt::format("{}{}{}plot {}\n", page_of(figure, legend, plot.height), x.settings('x'),
                            y.settings('y'), fmt::join(curves, ", \\\n     "));
  return plot;
}

}  // namespace mixwell::report
