#include "verification/experiment/views/figure_definition.h"

#include <cmath>

#include "mixwell/formula/compiler/compiler.h"

namespace mixwell {
namespace {

using Layer = FigureDefinition::Layer;
using Takes = FigureType::Takes;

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

void read_options(const Field& series, Names& names, Layer& layer) {
  series.expect_keys({"x", "y", "colour"});
  if (const auto x = series.find_formula("x")) layer.x = x;
  if (const auto colour = series.find_formula("colour")) layer.colour = fixed_count(*colour, names) - 1;
}

std::vector<Layer> read_layers(const Field& field, Names& names) {
  std::vector<Layer> layers;
  for (const FigureType& type : figure_types()) {
    const auto given = field.find(type.key);
    if (!given) continue;
    const bool labelled = given->is_object() && !given->find("y");
    std::size_t number = 0;
    for (const auto& [label, series] :
         labelled ? given->members() : std::vector{std::pair(std::string(), *given)}) {
      Layer layer{&type,
                  label,
                  type.takes == Takes::positions ? field.find_formula("x") : std::nullopt,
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

Figure read_frame(const std::string& name, const Field& field, const Layer& main, Names& names) {
  std::string x_label = main.type->style == styles::path ? "draw" : "index";
  std::string y_label = main.y.text();
  if (main.x) x_label = main.x->text();
  if (main.type->takes == Takes::sample) x_label = std::exchange(y_label, main.type->y_label);
  return {name, field.text("title", name), read_axis(field, "x", x_label, names),
          read_axis(field, "y", y_label, names), field.flag("equal_scales")};
}

}  // namespace

FigureDefinition read_figure(const std::string& name, const Field& field, Names& names) {
  std::vector<std::string> keys{"title", "x",       "at",      "x_label",      "y_label", "log_x",
                                "log_y", "x_range", "y_range", "equal_scales", "bins"};
  for (const FigureType& type : figure_types()) keys.emplace_back(type.key);
  field.expect_keys(keys);

  FigureDefinition figure;
  figure.layers = read_layers(field, names);
  const auto measured = std::ranges::find_if_not(figure.layers, &Layer::is_theory);
  figure.frame =
      read_frame(name, field, measured == figure.layers.end() ? figure.layers[0] : *measured, names);
  figure.at = field.named_formulas("at");
  if (const auto bins = field.find_formula("bins")) {
    constexpr std::size_t most_bins = 1000;
    figure.bins = std::min(most_bins, fixed_count(*bins, names));
  }
  for (Layer& layer : figure.layers) {
    if (!layer.labelled && figure.layers.size() > 1) layer.label = layer.y.text();
  }
  return figure;
}

}  // namespace mixwell
