#pragma once

#include <bitset>

#include "mixwell/formula/graph/graph.h"
#include "verification/experiment/define/results.h"

namespace mixwell {

inline constexpr std::size_t most_axes = 16;
inline constexpr std::size_t most_points = 100'000;

using Axes = std::bitset<most_axes>;
/// An index along each axis; 0 along those that do not matter.
using Point = std::vector<std::size_t>;

/// The grid of points at which an experiment is run.
class SweepGrid {
 public:
  struct Axis {
    std::string name;
    formula::Values values;  // the first `count` are swept; a figure may add more, to draw a smooth line
    std::size_t count = 0;
  };

  void add_axis(std::string name, formula::Values values);
  /// Returns the index of a value off the grid.
  std::size_t add_value(std::size_t axis, formula::Value value);

  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
  [[nodiscard]] Axes all() const { return {(std::size_t{1} << axes_.size()) - 1}; }
  /// Throws with a suggestion if there is none of this name.
  [[nodiscard]] std::size_t find(std::string_view name) const;

  /// `base` moved to every combination of indices along `axes`, the last axis fastest.
  [[nodiscard]] std::vector<Point> points(Axes axes, Point base = {}) const;
  [[nodiscard]] static Point restricted(Point point, Axes axes);

  /// The indices along an axis that `wanted`, one value or a list of them, names. Throws if it names another.
  [[nodiscard]] std::vector<std::size_t> indices_of(std::size_t axis, formula::Value wanted) const;

  [[nodiscard]] std::vector<Coordinate> coordinates(const Point& point, Axes axes) const;
  /// "s = 2.4, d = 16"
  [[nodiscard]] std::string describe(const Point& point, Axes axes) const;

 private:
  std::vector<Axis> axes_;
  std::size_t points_ = 1;
};

}  // namespace mixwell
