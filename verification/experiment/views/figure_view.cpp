#include "verification/experiment/views/figure_view.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "mixwell/formula/compiler/compiler.h"

namespace mixwell {
namespace {

constexpr std::size_t most_series = 64;
constexpr std::size_t most_chains = 4;

std::string joined(const std::string& a, const std::string& b) {
  return a.empty() || b.empty() ? a + b : a + ", " + b;
}

void set_heights(Series& series, const std::vector<Estimate>& heights) {
  std::ranges::transform(heights, std::back_inserter(series.y), &Estimate::value);
  const auto has_interval = [](const Estimate& height) { return height.low < height.high; };
  if (series.style.with_intervals.empty() || std::ranges::none_of(heights, has_interval)) return;
  std::ranges::transform(heights, std::back_inserter(series.low), &Estimate::low);
  std::ranges::transform(heights, std::back_inserter(series.high), &Estimate::high);
}

}  // namespace

FigureView::FigureView(const std::string& name, const Field& field, Names& names)
    : definition_(read_figure(name, field, names)) {
  for (const Layer& layer : definition_.layers) blame(layer.y, [&] { add_layer(layer, names); });
}

void FigureView::add_layer(const Layer& layer, Names& names) {
  const Dependence of_x = layer.x ? names.dictionary().dependence(*layer.x) : Dependence{};
  Dependence all = names.dictionary().dependence(layer.y);
  all.add(of_x);
  const std::vector<Point> points = names.select(all.axes, definition_.at);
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
  if (!layer.is_theory() || axis == nullptr || axis->kind != Dictionary::Entry::Kind::axis ||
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
      const double value = definition_.frame.x.logarithmic && low > 0 ? low * std::pow(high / low, share)
                                                                      : std::lerp(low, high, share);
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
  if (layer.type->takes == FigureType::Takes::sample) return add_curve(layer, which, {}, y, replicate_at);
  Value x = layer.x ? names.compile(*layer.x, stage, point) : Value();
  // The rows of a matrix are chains, say. Dots are not joined, so they can all be one series.
  const bool dots = layer.type->style == styles::cloud || layer.type->style == styles::marks;
  if (y->shape.size() < 2 || (dots && x && x->shape == y->shape)) {
    if (!x) return add_curve(layer, which, {}, y, replicate_at);
    const formula::Shape& shape = y->scalar() ? x->shape : y->shape;
    return add_curve(layer, which, fit(x, shape), fit(y, shape), replicate_at);
  }
  if (y->shape.size() > 2)
    fail("a figure cannot show {}; pick one quantity, as in x[:, :, 1]", formula::describe(y->shape));
  const std::size_t rows = replicate_at ? std::min(y->shape[0], most_chains) : y->shape[0];
  if (rows < y->shape[0]) cut_chains_.insert(y->shape[0]);
  for (std::size_t i = 0; i < rows; ++i) {
    const std::string name = rows == 1 ? "" : fmt::format("{} {}", replicate_at ? "chain" : "row", i + 1);
    const Value own_x = x ? fit(x->shape == y->shape ? row(x, i) : x, {y->shape[1]}) : x;
    add_curve(layer, joined(which, name), own_x, row(y, i), replicate_at);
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
           (other.look.style == styles::line) == layer.is_theory();
  };
  if (colour == colours_.end() || std::ranges::any_of(curves_, same_colour))
    colour = colours_.insert(colours_.end(), key);
  const auto number = layer.colour.value_or(static_cast<std::size_t>(colour - colours_.begin()));
  // A long formula would fill the legend if each of its series repeated it.
  constexpr std::size_t longest_repeated = 16;
  const bool cut = !layer.labelled && !which.empty() && layer.label.size() > longest_repeated;
  const std::string label = cut ? layer.label.substr(0, longest_repeated - 1) + "…" : layer.label;
  curves_.push_back(
      {layer.type, {layer.type->style, joined(label, which), number}, x, y, std::move(replicate_at)});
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

Figure FigureView::result(Estimator& estimator) const {
  // One run of the replicate at each point gives all its series, in the order of `add_draws`.
  std::map<Point, Values> wanted;
  add_draws(wanted);
  std::map<Point, std::vector<double>> draws;
  std::map<Point, std::span<const double>> unread;
  for (const auto& [point, values] : wanted)
    unread[point] = draws[point] = estimator.evidence().first_replicate(point, values);
  const auto next_draws = [&](const Point& point, Value value) {
    const auto own = unread[point].first(value->size);
    unread[point] = unread[point].subspan(value->size);
    return std::vector(own.begin(), own.end());
  };

  Values quantities;
  add_quantities(quantities);
  const auto estimates = estimator.estimates(quantities);
  auto next = estimates.begin();

  Figure figure = definition_.frame;
  if (!cut_chains_.empty())
    figure.note =
        fmt::format("The first {} of {} chains are drawn.", most_chains, fmt::join(cut_chains_, " or "));
  for (const Curve& curve : curves_) {
    Series series = curve.look;
    if (curve.replicate_at) {
      series.y = next_draws(*curve.replicate_at, curve.y);
      if (curve.x) series.x = next_draws(*curve.replicate_at, curve.x);
    } else {
      set_heights(series, *next++);
      if (curve.x) std::ranges::transform(*next++, std::back_inserter(series.x), &Estimate::value);
    }
    if (!curve.x && curve.type->takes == FigureType::Takes::sample) {
      curve.type->summarise(series, std::exchange(series.y, {}), figure.x, definition_.bins);
    } else if (!curve.x) {
      series.x.resize(series.y.size());
      std::iota(series.x.begin(), series.x.end(), 1);
    }
    figure.series.push_back(std::move(series));
  }
  return figure;
}

}  // namespace mixwell
