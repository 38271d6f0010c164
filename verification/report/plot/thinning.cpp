#include "verification/report/plot/thinning.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace mixwell::report {
namespace {

constexpr std::size_t most_values = 2000;
constexpr double columns = 1000;  // more than the figure has pixels across

/// Of the values from `first` up to `end`: the lowest, the highest, and one gap if there is any.
void add_extremes(const Figure& figure, const Series& curve, std::size_t first, std::size_t end,
                  std::vector<std::size_t>& kept) {
  std::pair lowest(HUGE_VAL, first);
  std::pair highest(-HUGE_VAL, first);
  std::size_t gap = end;
  for (std::size_t i = first; i < end; ++i) {
    if (!is_shown(figure, curve, i)) {
      gap = i;
      continue;
    }
    if (curve.y[i] < lowest.first) lowest = {curve.y[i], i};
    if (curve.y[i] > highest.first) highest = {curve.y[i], i};
  }
  kept.insert(kept.end(), {lowest.second, highest.second});
  if (gap < end) kept.push_back(gap);
}

/// The lowest and highest value in each column draw the same picture as all of them. Its first and last count
/// too where the curve comes from afar or goes there.
std::vector<std::size_t> outline_of(const Figure& figure, const Series& curve, const Scale& x) {
  std::vector<std::size_t> kept;
  for (std::size_t first = 0, end = 0; first < curve.x.size(); first = end) {
    // All that lies off one side of the axis is one column.
    const double column = std::clamp(std::floor(x.share_of(curve.x[first]) * columns), -1.0, columns);
    const double edge = column < columns ? x.value_at((column + 1) / columns) : HUGE_VAL;
    end =
        std::lower_bound(curve.x.begin() + std::ptrdiff_t(first) + 1, curve.x.end(), edge) - curve.x.begin();
    add_extremes(figure, curve, first, end, kept);
    const bool leaps = end == curve.x.size() || column < 0 ||
                       curve.x[end] >= x.value_at(std::min((column + 2) / columns, 1.0));
    if (leaps) kept.insert(kept.end(), {end - 1, std::min(end, curve.x.size() - 1)});
  }
  kept.push_back(0);
  std::ranges::sort(kept);
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  return kept;
}

/// Leaves out a marker where one stands already, and a step of a path that stays in its place.
std::vector<std::size_t> distinct_places(const Figure& figure, const Series& series, const Scale& x,
                                         const Scale& y) {
  const auto cell = [](const Scale& scale, double value) {
    return std::floor(scale.share_of(value) * columns);
  };
  const bool joined = series.style.thinning == Style::Thinning::outline;
  std::vector<std::size_t> kept;
  std::set<std::array<double, 4>> taken;
  std::array<double, 4> last{NAN};
  for (std::size_t i = 0; i < series.x.size(); ++i) {
    std::array<double, 4> place{NAN};
    if (is_shown(figure, series, i)) {
      place = {cell(x, series.x[i]), cell(y, series.y[i])};
      if (!series.low.empty()) {
        place[2] = cell(y, y.end_of_interval(series.low[i]));
        place[3] = cell(y, y.end_of_interval(std::isnan(series.high[i]) ? HUGE_VAL : series.high[i]));
      }
    }
    if (joined ? place != last : !std::isnan(place[0]) && taken.insert(place).second) kept.push_back(i);
    last = place;
  }
  return kept;
}

}  // namespace

std::size_t even_share_of(const Series& series) {
  return series.style.thinning == Style::Thinning::evenly ? std::min(series.x.size(), most_values)
                                                          : series.x.size();
}

std::vector<std::size_t> kept_of(const Figure& figure, const Series& series, const Scale& x, const Scale& y) {
  if (even_share_of(series) > most_values) {
    const auto falls = [](double a, double b) { return !(a <= b); };
    const bool is_curve = series.style.thinning == Style::Thinning::outline &&
                          std::ranges::adjacent_find(series.x, falls) == series.x.end();
    return is_curve ? outline_of(figure, series, x) : distinct_places(figure, series, x, y);
  }
  std::vector<std::size_t> kept(even_share_of(series));
  for (std::size_t i = 0; i < kept.size(); ++i) kept[i] = i * series.x.size() / kept.size();
  return kept;
}

}  // namespace mixwell::report
