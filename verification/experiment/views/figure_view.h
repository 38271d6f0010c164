#pragma once

#include <set>

#include "verification/experiment/judge/estimator.h"
#include "verification/experiment/views/figure_definition.h"

namespace mixwell {

/// A figure compiled into series. Formulas of averages get intervals; formulas of draws show the first
/// replicate.
class FigureView {
 public:
  FigureView(const std::string& name, const Field& field, Names& names);

  void add_quantities(Values& quantities) const;
  /// The values of the first replicate that it shows.
  void add_draws(std::map<Point, Values>& draws) const;
  [[nodiscard]] Figure result(Estimator& estimator) const;

 private:
  using Layer = FigureDefinition::Layer;
  struct Curve {
    const FigureType* type;
    Series look;
    Value x, y;  // no x for a sample, nor for values at their own numbers
    std::optional<Point> replicate_at;
  };

  void add_layer(const Layer& layer, Names& names);
  void add_along_sweep(const Layer& layer, const Formula& x, Names& names, const std::vector<Point>& points,
                       Axes apart);
  void add_at_point(const Layer& layer, Names& names, const Point& point, Axes axes, Stage stage);
  void add_curve(const Layer& layer, const std::string& which, Value x, Value y,
                 std::optional<Point> replicate_at = {});
  [[nodiscard]] std::vector<Point> refine(const Layer& layer, Names& names, std::vector<Point> points) const;

  FigureDefinition definition_;
  std::vector<Curve> curves_;
  std::set<std::size_t> cut_chains_;  // the numbers of chains of which only the first are drawn
  std::vector<std::pair<std::size_t, std::string>> colours_;
};

}  // namespace mixwell
