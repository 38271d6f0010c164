#include "verification/experiment/figure_view.h"

#include <cmath>
#include <numeric>

#include "mixwell/formula/compiler.h"

namespace mixwell {
namespace {

using Style = Series::Style;

// In the order of drawing.
constexpr std::array<std::pair<const char*, Style>, 7> styles{{{"histogram", Style::histogram},
                                                               {"cloud", Style::cloud},
                                                               {"trace", Style::path},
                                                               {"path", Style::path},
                                                               {"line", Style::line},
                                                               {"points", Style::points},
                                                               {"marks", Style::marks}}};
constexpr std::size_t most_series = 64;

Value compile_fixed(const Formula& formula, Names& names) {
  if (names.dictionary().dependence(formula).axes.any()) formula.fail("this cannot depend on the sweep");
  return names.compile(formula, Stage::constants, names.grid().points({})[0]);
}

std::size_t fixed_count(const Formula& formula, Names& names) {
  return blame(formula, [&] { return to_count(compile_fixed(formula, names), "this", 1); });
}

Axis read_axis(const Field& field, const std::string& letter, const std::string& label, Names& names) {
  Axis axis{field.text(letter + "_label", label), field.flag("log_" + letter)};
  if (const auto range = field.find_formula(letter + "_range")) {
    const Value ends = compile_fixed(*range, names);
    if (ends->shape != formula::Shape{2} || !(ends->values[0] < ends->values[1]) ||
        !std::isfinite(ends->values[1] - ends->values[0]) || (axis.logarithmic && ends->values[0] <= 0)) {
      range->fail("a range is two rising numbers, as in [0, 1], and is positive on a log axis");
    }
    axis.range = {ends->values[0], ends->values[1]};
  }
  return axis;
}

std::string joined(const std::string& a, const std::string& b) {
  return a.empty() || b.empty() ? a + b : a + ", " + b;
}

/// A density: the bars' area is the share of the draws that lie in the range. A NaN is no draw.
void fill_histogram(Series& series, std::vector<double> draws, std::size_t bins, const Axis& axis) {
  std::erase_if(draws, [](double draw) { return std::isnan(draw); });
  const auto total = static_cast<double>(draws.size());
  std::erase_if(draws, [](double draw) { return !std::isfinite(draw); });
  if (draws.empty()) return;
  const auto [least, most] = std::ranges::minmax(draws);
  auto [low, high] = axis.range.value_or(std::pair(least, most));
  // Whole numbers get a bar each.
  if (high - low < static_cast<double>(bins) &&
      std::ranges::all_of(draws, [](double x) { return x == std::floor(x); })) {
    low = std::ceil(low) - 0.5;
    high = std::max(std::floor(high) + 0.5, low + 1);
    bins = static_cast<std::size_t>(high - low);
  }
  if (low == high) high = low + std::max(1.0, std::abs(low));
  const double width = high / static_cast<double>(bins) - low / static_cast<double>(bins);
  series.y.resize(bins);
  for (std::size_t bin = 0; bin < bins; ++bin)
    series.x.push_back(low + (static_cast<double>(bin) + 0.5) * width);
  for (const double draw : draws) {
    if (draw < low || draw > high) continue;
    series.y[static_cast<std::size_t>(std::fmin((draw - low) / width, static_cast<double>(bins - 1)))] +=
        1 / (total * width);
  }
}

}  // namespace

void FigureView::read_options(const Field& series, Names& names, Layer& layer) {
  series.expect_keys({"x", "y", "colour"});
  if (const auto x = series.find_formula("x")) layer.x = x;
  if (const auto colour = series.find_formula("colour")) layer.colour = fixed_count(*colour, names) - 1;
}

std::vector<FigureView::Layer> FigureView::read_layers(const Field& field, Names& names) {
  std::vector<Layer> layers;
  for (const auto& [key, style] : styles) {
    const auto given = field.find(key);
    if (!given) continue;
    const bool labelled = given->is_object() && !given->find("y");
    std::size_t number = 0;
    for (const auto& [label, series] :
         labelled ? given->members() : std::vector{std::pair(std::string(), *given)}) {
      const bool by_index = style == Style::histogram || std::string_view(key) == "trace";
      Layer layer{style,
                  label,
                  by_index ? std::nullopt : field.find_formula("x"),
                  (series.is_object() ? series["y"] : series).formula(),
                  number++,
                  labelled};
      if (series.is_object()) read_options(series, names, layer);
      layers.push_back(std::move(layer));
    }
  }
  if (layers.empty())
    field.fail("this figure shows nothing; give it 'points', 'line', 'trace' or 'histogram'");
  return layers;
}

FigureView::FigureView(const std::string& name, const Field& field, Names& names) {
  std::vector<std::string> keys{"title", "x",       "at",      "x_label",      "y_label", "log_x",
                                "log_y", "x_range", "y_range", "equal_scales", "bins"};
  for (const auto& [key, style] : styles) keys.emplace_back(key);
  field.expect_keys(keys);

  std::vector<Layer> layers = read_layers(field, names);
  const auto measured =
      std::ranges::find_if(layers, [](const Layer& layer) { return layer.style != Style::line; });
  const Layer& main = measured == layers.end() ? layers[0] : *measured;
  const bool histogram = main.style == Style::histogram;
  const std::string index_label = main.style == Style::path ? "draw" : "index";
  frame_ = {name, field.text("title", name),
            read_axis(field, "x",
                      histogram ? main.y.text()
                      : main.x  ? main.x->text()
                                : index_label,
                      names),
            read_axis(field, "y", histogram ? "density" : main.y.text(), names), field.flag("equal_scales")};
  if (const auto bins = field.find_formula("bins")) {
    constexpr std::size_t most_bins = 1000;
    bins_ = std::min(most_bins, fixed_count(*bins, names));
  }
  for (Layer& layer : layers) {
    if (!layer.labelled && layers.size() > 1) layer.label = layer.y.text();
    blame(layer.y, [&] { add_layer(layer, names, field.named_formulas("at")); });
  }
}

void FigureView::add_layer(const Layer& layer, Names& names, const NamedFormulas& at) {
  const Dependence of_x = layer.x ? names.dictionary().dependence(*layer.x) : Dependence{};
  Dependence all = names.dictionary().dependence(layer.y);
  all.add(of_x);
  const std::vector<Point> points = names.select(all.axes, at);
  // An axis on which only one value is shown need not be named in the legend.
  Axes varied;
  for (const Point& point : points) {
    for (std::size_t axis = 0; axis < point.size(); ++axis)
      varied[axis] = varied[axis] || point[axis] != points[0][axis];
  }
  if (layer.x && !all.draws && of_x.axes.any() &&
      names.compile(*layer.x, Stage::averages, points[0])->scalar()) {
    return add_along_sweep(layer, *layer.x, names, points, varied & ~of_x.axes);
  }
  for (const Point& point : points)
    add_at_point(layer, names, point, varied, all.draws ? Stage::replicate : Stage::averages);
}

/// One series runs along the axes that x depends on; each value of any other axis gets its own.
void FigureView::add_along_sweep(const Layer& layer, const Formula& x, Names& names,
                                 const std::vector<Point>& points, Axes apart) {
  std::map<Point, std::vector<Point>> series;
  for (const Point& point : points) series[SweepGrid::restricted(point, apart)].push_back(point);
  for (const auto& [key, members] : series) {
    Values xs;
    Values ys;
    for (const Point& point : refine(layer, names, members)) {
      xs.push_back(fit(names.compile(x, Stage::averages, point), {}));
      ys.push_back(names.compile(layer.y, Stage::averages, point));
    }
    const Value y = stack(names.graph(), ys);
    for (std::size_t i = 0; i < ys[0]->size; ++i) {
      const std::string element = ys[0]->scalar() ? "" : fmt::format("element {}", i + 1);
      add_curve(layer, joined(names.grid().describe(key, apart), element), stack(names.graph(), xs),
                view(y, i * xs.size(), {xs.size()}));
    }
  }
}

/// Theory is drawn between the points of the sweep too, if x is an axis and the formula has values there.
std::vector<Point> FigureView::refine(const Layer& layer, Names& names, std::vector<Point> points) const {
  constexpr std::size_t steps = 100;
  const Dictionary::Entry* axis = layer.x ? names.dictionary().find(layer.x->text()) : nullptr;
  if (layer.style != Style::line || axis == nullptr || axis->kind != Dictionary::Entry::Kind::axis ||
      names.dictionary().dependence(layer.y).measures || points.size() > steps) {
    return points;
  }
  std::vector<double> values;
  for (const Point& point : points)
    values.push_back(names.grid().axes()[axis->axis].values[point[axis->axis]]->values.at(0));
  const auto [low, high] = std::ranges::minmax(values);
  std::vector<Point> fine(steps + 1, points[0]);
  try {
    for (std::size_t i = 0; i <= steps; ++i) {
      const double share = static_cast<double>(i) / steps;
      const double value =
          frame_.x.logarithmic && low > 0 ? low * std::pow(high / low, share) : std::lerp(low, high, share);
      fine[i][axis->axis] = names.grid().add_value(axis->axis, names.graph().constant(value));
      const Value y = names.compile(layer.y, Stage::averages, fine[i]);
      if (std::ranges::any_of(y->values, [](double each) { return std::isnan(each); })) return points;
    }
  } catch (const Error&) {
    return points;  // it needs whole numbers
  }
  return fine;
}

void FigureView::add_at_point(const Layer& layer, Names& names, const Point& point, Axes axes, Stage stage) {
  const std::optional<Point> replicate_at = stage == Stage::replicate ? std::optional(point) : std::nullopt;
  const std::string which = names.grid().describe(point, axes);
  const Value y = names.compile(layer.y, stage, point);
  if (layer.style == Style::histogram) return add_curve(layer, which, {}, y, replicate_at);
  Value x = layer.x ? names.compile(*layer.x, stage, point) : Value();
  // The rows of a matrix are chains, say. Dots are not joined, so they can all be one series.
  const bool dots = layer.style == Style::cloud || layer.style == Style::marks;
  if (y->shape.size() < 2 || (dots && x && x->shape == y->shape)) {
    if (!x) x = range(names.graph().constant(1.0), names.graph().constant(static_cast<double>(y->size)));
    const formula::Shape& shape = y->scalar() ? x->shape : y->shape;
    return add_curve(layer, which, fit(x, shape), fit(y, shape), replicate_at);
  }
  if (y->shape.size() > 2)
    fail("a figure cannot show {}; pick one quantity, as in x[:, :, 1]", formula::describe(y->shape));
  constexpr std::size_t most_chains = 4;
  const std::size_t rows = replicate_at ? std::min(y->shape[0], most_chains) : y->shape[0];
  if (!x) x = range(names.graph().constant(1.0), names.graph().constant(static_cast<double>(y->shape[1])));
  for (std::size_t i = 0; i < rows; ++i) {
    const std::string name = rows == 1 ? "" : fmt::format("{} {}", replicate_at ? "chain" : "row", i + 1);
    add_curve(layer, joined(which, name), fit(x->shape == y->shape ? row(x, i) : x, {y->shape[1]}), row(y, i),
              replicate_at);
  }
}

void FigureView::add_curve(const Layer& layer, const std::string& which, Value x, Value y,
                           std::optional<Point> replicate_at) {
  if (curves_.size() == most_series)
    fail("a figure may have {} series; choose points of the sweep with 'at'", most_series);
  // The nth series of each key shares a colour, which pairs measurements with their theory. One whose key has
  // no other series for comparison takes a colour of its own.
  const std::pair key(layer.number, which);
  auto colour = std::ranges::find(colours_, key);
  const auto same_colour = [&](const Curve& other) {
    return other.look.colour == static_cast<std::size_t>(colour - colours_.begin()) &&
           (other.look.style == Style::line) == (layer.style == Style::line);
  };
  if (colour == colours_.end() || std::ranges::any_of(curves_, same_colour))
    colour = colours_.insert(colours_.end(), key);
  const auto number = layer.colour.value_or(static_cast<std::size_t>(colour - colours_.begin()));
  curves_.push_back({{layer.style, joined(layer.label, which), number}, x, y, std::move(replicate_at)});
}

void FigureView::add_quantities(Values& quantities) const {
  for (const Curve& curve : curves_) {
    if (curve.replicate_at) continue;
    quantities.push_back(curve.y);
    if (curve.x) quantities.push_back(curve.x);
  }
}

void FigureView::add_draws(std::map<Point, Values>& draws) const {
  for (const Curve& curve : curves_) {
    if (!curve.replicate_at) continue;
    draws[*curve.replicate_at].push_back(curve.y);
    if (curve.x) draws[*curve.replicate_at].push_back(curve.x);
  }
}

Figure FigureView::result(const Evidence& evidence) const {
  Figure figure = frame_;
  for (const Curve& curve : curves_) {
    Series series = curve.look;
    if (curve.replicate_at) {
      const auto values =
          evidence.first_replicate(*curve.replicate_at, curve.x ? Values{curve.y, curve.x} : Values{curve.y});
      const auto end_of_y = values.begin() + static_cast<std::ptrdiff_t>(curve.y->size);
      series.y.assign(values.begin(), end_of_y);
      if (curve.x) series.x.assign(end_of_y, end_of_y + static_cast<std::ptrdiff_t>(curve.x->size));
    } else {
      for (const Estimate& x : curve.x ? evidence.estimates(curve.x) : std::vector<Estimate>{})
        series.x.push_back(x.value);
      for (const Estimate& y : evidence.estimates(curve.y)) {
        series.y.push_back(y.value);
        if (!curve.y->random || series.style != Style::points) continue;
        series.low.push_back(y.low);
        series.high.push_back(y.high);
      }
    }
    if (!curve.x) fill_histogram(series, std::exchange(series.y, {}), bins_, figure.x);
    figure.series.push_back(std::move(series));
  }
  return figure;
}

}  // namespace mixwell
