#include "verification/diagnosis/geometry_figures.h"

#include <cmath>
#include <numeric>

#include "verification/diagnosis/bins.h"
#include "verification/diagnosis/figure_parts.h"

namespace mixwell::diagnosis {
namespace {

/// How far the share of divergent draws below the median is from a half.
double lopsidedness(const Draws& draws, const Variable& variable, double median) {
  double balance = 0;
  for (std::size_t i = 0; i < draws.divergent.size(); ++i) {
    if (draws.divergent[i] >= 1 && variable.values[i] != median)
      balance += variable.values[i] < median ? -1 : 1;
  }
  return std::abs(balance);
}

/// A funnel shows only on the log of its scale.
Axis pair_axis(const Variable& variable, const diagnostics::Summary& summary) {
  constexpr double wide_ratio = 5;
  const bool positive = std::ranges::all_of(variable.values, [](double x) { return x > 0; });
  return {.label = variable.name,
          .logarithmic = positive && summary.q95.value > wide_ratio * summary.q5.value};
}

}  // namespace

std::vector<Figure> pair_figures(const Result& diagnosis, std::vector<std::size_t> places) {
  constexpr std::size_t most_variables = 3;

  const Draws& draws = diagnosis.draws;
  if (diagnosis.divergences().value_or(0) > 0) {
    std::vector<std::pair<double, std::size_t>> ranked;
    for (std::size_t v = 0; v < draws.variables.size(); ++v) {
      ranked.emplace_back(-lopsidedness(draws, draws.variables[v], diagnosis.variables[v].q50.value), v);
    }
    std::ranges::sort(ranked);
    places.clear();
    for (const auto& each : ranked) places.push_back(each.second);
  }
  std::erase_if(places, [&](std::size_t v) {
    return !(diagnosis.variables[v].sd > 0) || draws.variables[v].name == "lp__";
  });
  places.resize(std::min(places.size(), most_variables));

  std::vector<Figure> figures;
  for (std::size_t a = 0; a < places.size(); ++a) {
    for (std::size_t b = a + 1; b < places.size(); ++b) {
      const Variable& y = draws.variables[places[a]];
      const Variable& x = draws.variables[places[b]];
      const std::string title = y.name + " against " + x.name;
      Figure figure{.name = title,
                    .title = title,
                    .x = pair_axis(x, diagnosis.variables[places[b]]),
                    .y = pair_axis(y, diagnosis.variables[places[a]]),
                    .series = {{.style = styles::cloud, .x = x.values, .y = y.values}}};
      mark_divergences(figure, draws, vermilion,
                       [&](std::size_t i) { return std::pair(x.values[i], y.values[i]); });
      figures.push_back(std::move(figure));
    }
  }
  return figures;
}

std::optional<Figure> energy_figure(const Draws& draws) {
  if (draws.energy.empty() || draws.length < 2) return std::nullopt;
  std::vector<double> levels;
  std::vector<double> steps;
  for (std::size_t c = 0; c < draws.chains; ++c) {
    const std::span<const double> energy = draws.view(draws.energy)[c];
    const double mean =
        std::accumulate(energy.begin(), energy.end(), 0.0) / static_cast<double>(energy.size());
    for (std::size_t t = 0; t < energy.size(); ++t) {
      levels.push_back(energy[t] - mean);
      if (t > 0) steps.push_back(energy[t] - energy[t - 1]);
    }
  }
  std::vector<double> both = levels;
  both.insert(both.end(), steps.begin(), steps.end());
  const auto bins = bins_for(both);
  if (!bins || std::ranges::count(steps, 0) == std::ssize(steps)) return std::nullopt;
  Figure figure{
      .name = "energy",
      .title = "Energy and its changes",
      .x = {"energy"},
      .y = {"density"},
      .series = {{.style = styles::bars, .label = "energy less its chain's mean"},
                 {.style = styles::bars, .label = "change in one transition", .colour = vermilion}}};
  fill_with_density(figure.series[0], levels, *bins);
  fill_with_density(figure.series[1], steps, *bins);
  return figure;
}

}  // namespace mixwell::diagnosis
