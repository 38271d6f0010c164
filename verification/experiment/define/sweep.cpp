#include "verification/experiment/define/sweep.h"

#include <fmt/format.h>

#include <cmath>

#include "mixwell/formula/operations/arrays.h"
#include "mixwell/spelling.h"

namespace mixwell {
namespace {

using formula::Value;

std::string text_of(Value value) { return formula::to_text({value->shape, value->values}); }

/// Up to rounding, so that 0.3 finds 0.1 * 3.
bool same(Value a, Value b) {
  return a->shape == b->shape && std::ranges::equal(a->values, b->values, [](double x, double y) {
           return x == y || std::abs(x / y - 1) < 1e-12;
         });
}

}  // namespace

void SweepGrid::add_axis(std::string name, formula::Values values) {
  const std::size_t count = values.size();
  if (count == 0) fail("an axis needs at least one value");
  if (axes_.size() == most_axes || (points_ *= count) > most_points) {
    fail("a sweep may have {} axes and {} points; split the experiment", most_axes, most_points);
  }
  axes_.push_back({std::move(name), std::move(values), count});
}

std::size_t SweepGrid::add_value(std::size_t axis, Value value) {
  axes_[axis].values.push_back(value);
  return axes_[axis].values.size() - 1;
}

std::size_t SweepGrid::find(std::string_view name) const {
  std::vector<std::string> known;
  for (const Axis& axis : axes_) {
    if (axis.name == name) return known.size();
    known.push_back(axis.name);
  }
  fail("'{}' is not an axis of the sweep; {}", name, suggestion(name, known));
}

std::vector<Point> SweepGrid::points(Axes axes, Point base) const {
  base.resize(axes_.size());
  std::vector<Point> points{base};
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    if (!axes[axis]) continue;
    std::vector<Point> more;
    for (Point& point : points) {
      for (point[axis] = 0; point[axis] < axes_[axis].count; ++point[axis]) more.push_back(point);
    }
    points = std::move(more);
  }
  return points;
}

Point SweepGrid::restricted(Point point, Axes axes) {
  for (std::size_t axis = 0; axis < point.size(); ++axis) point[axis] = axes[axis] ? point[axis] : 0;
  return point;
}

std::vector<std::size_t> SweepGrid::indices_of(std::size_t axis, Value wanted) const {
  const Axis& along = axes_[axis];
  std::vector<std::size_t> indices;
  const auto add_matches = [&](Value value) {
    const std::size_t before = indices.size();
    for (std::size_t i = 0; i < along.count; ++i) {
      if (same(along.values[i], value)) indices.push_back(i);
    }
    return indices.size() > before;
  };
  if (add_matches(wanted)) return indices;
  if (wanted->size == 0) fail("this selects no point, so nothing could fail; list a value of {}", along.name);
  for (std::size_t i = 0; i < (wanted->scalar() ? 1 : wanted->shape[0]); ++i) {
    const Value value = wanted->scalar() ? wanted : row(wanted, i);
    if (!add_matches(value))
      fail("the sweep has no point with {} = {}; choose among the values of that axis", along.name,
           text_of(value));
  }
  return indices;
}

std::vector<Coordinate> SweepGrid::coordinates(const Point& point, Axes axes) const {
  std::vector<Coordinate> result;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    if (!axes[axis]) continue;
    const Value value = axes_[axis].values[point[axis]];
    const bool is_json = std::ranges::all_of(value->values, [](double x) { return std::isfinite(x); });
    result.push_back({axes_[axis].name, is_json ? text_of(value) : '"' + text_of(value) + '"'});
  }
  return result;
}

std::string SweepGrid::describe(const Point& point, Axes axes) const {
  std::vector<std::string> parts;
  for (const auto& [axis, value] : coordinates(point, axes))
    parts.push_back(fmt::format("{} = {:.80}", axis, value));
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace mixwell
