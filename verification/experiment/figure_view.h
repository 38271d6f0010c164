#pragma once

#include "verification/experiment/evidence.h"

namespace mixwell {

/// A figure compiled into series. Formulas of averages get intervals; formulas of draws show the first
/// replicate.
class FigureView {
 public:
  FigureView(const std::string& name, const Field& field, Names& names);

  void add_quantities(Values& quantities) const;
  /// The values of the first replicate that it shows.
  void add_draws(std::map<Point, Values>& draws) const;
  [[nodiscard]] Figure result(const Evidence& evidence) const;

 private:
  /// One key's worth of series, as written.
  struct Layer {
    Series::Style style;
    std::string label;
    std::optional<Formula> x;
    Formula y;
    std::size_t number;  // among the layers of its key
    bool labelled;       // even if with "", which keeps the formula out of the legend
    std::optional<std::size_t> colour;
  };
  struct Curve {
    Series look;
    Value x, y;  // a histogram has no x
    std::optional<Point> replicate_at;
  };

  [[nodiscard]] static std::vector<Layer> read_layers(const Field& field, Names& names);
  static void read_options(const Field& series, Names& names, Layer& layer);
  void add_layer(const Layer& layer, Names& names, const NamedFormulas& at);
  void add_along_sweep(const Layer& layer, const Formula& x, Names& names, const std::vector<Point>& points,
                       Axes apart);
  void add_at_point(const Layer& layer, Names& names, const Point& point, Axes axes, Stage stage);
  void add_curve(const Layer& layer, const std::string& which, Value x, Value y,
                 std::optional<Point> replicate_at = {});
  [[nodiscard]] std::vector<Point> refine(const Layer& layer, Names& names, std::vector<Point> points) const;

  Figure frame_;
  std::size_t bins_ = 60;
  std::vector<Curve> curves_;
  std::vector<std::pair<std::size_t, std::string>> colours_;
};

}  // namespace mixwell
