#include "verification/diagnosis/variable_figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mixwell/diagnostics/diagnostics.h"
#include "mixwell/words.h"
#include "verification/diagnosis/bins.h"
#include "verification/diagnosis/figure_parts.h"

namespace mixwell::diagnosis {
namespace {

using diagnostics::Chains;
using diagnostics::Summary;
using Places = std::vector<std::size_t>;

double real(std::size_t count) { return static_cast<double>(count); }

/// As many chains as there are colours: stuck ones, then those whose means lie furthest out.
Places chains_to_show(Chains chains, const Summary& summary) {
  std::vector<std::pair<double, std::size_t>> by_distance;
  for (std::size_t c = 0; c < chains.count; ++c) {
    const double mean = std::accumulate(chains[c].begin(), chains[c].end(), 0.0) / real(chains.length());
    const bool stuck = std::ranges::binary_search(summary.stuck_chains, c);
    by_distance.emplace_back(stuck ? -HUGE_VAL : -std::fmax(std::abs(mean - summary.mean), 0), c);
  }
  std::ranges::sort(by_distance);
  Places shown;
  for (std::size_t i = 0; i < std::min(black, chains.count); ++i) shown.push_back(by_distance[i].second);
  // A stuck chain is drawn last, or the others would hide it.
  std::ranges::sort(shown, {}, [&](std::size_t c) {
    return std::pair(std::ranges::binary_search(summary.stuck_chains, c), c);
  });
  return shown;
}

Series& add_chain(Figure& figure, Style style, std::size_t chain) {
  figure.series.push_back(
      {.style = style, .label = fmt::format("chain {}", chain + 1), .colour = figure.series.size()});
  return figure.series.back();
}

Figure trace_figure(const Draws& draws, const Variable& variable, const Places& shown) {
  Figure figure{.name = variable.name + " trace",
                .title = "Trace of " + variable.name,
                .x = {"draw"},
                .y = {variable.name}};

  for (const std::size_t c : shown) {
    const std::span<const double> chain = draws.view(variable.values)[c];
    Series& series = add_chain(figure, styles::path, c);
    series.y.assign(chain.begin(), chain.end());
    series.x.resize(chain.size());
    std::iota(series.x.begin(), series.x.end(), 1);
  }
  mark_divergences(figure, draws, black,
                   [&](std::size_t i) { return std::pair(real(i % draws.length + 1), variable.values[i]); });
  return figure;
}

Figure rank_figure(Chains chains, const std::string& name, const Places& shown) {
  Figure figure{.name = name + " ranks",
                .title = "Ranks of " + name,
                .x = {"rank among all draws, as a fraction"},
                .y = {"draws, over an even share"}};
  std::vector<double> ranks = diagnostics::average_ranks(chains.draws);
  for (double& rank : ranks) rank = (rank - 0.5) / real(ranks.size());
  constexpr std::size_t draws_a_bin = 25;
  constexpr std::size_t fewest_bins = 4;
  constexpr std::size_t most_bins = 20;
  constexpr double headroom = 1.05;
  const Bins bins{0, 1, std::clamp(chains.length() / draws_a_bin, fewest_bins, most_bins)};
  // Ties leave some bins fuller than others in every chain, so the chains are measured against their pool.
  Series pool;
  fill_with_density(pool, ranks, bins);
  double highest = 2;
  for (const std::size_t c : shown) {
    Series own;
    fill_with_density(own, Chains{ranks, chains.count}[c], bins);
    Series& series = add_chain(figure, styles::line, c);
    for (std::size_t b = 0; b < bins.count; ++b) {
      if (pool.y[b] == 0) continue;
      add_point(series, own.x[b], own.y[b] / pool.y[b]);
      highest = std::max(highest, headroom * series.y.back());
    }
  }
  figure.series.push_back({.style = styles::path, .colour = black, .x = {0, 1}, .y = {1, 1}});
  // A range that shrank to the data would make chance look like disagreement.
  figure.y.range = {0, highest};
  return figure;
}

Figure autocorrelation_figure(Chains chains, const std::string& name, const Places& shown, double time) {
  constexpr std::size_t most_lags = 100;
  constexpr double fewest_lags = 20;
  constexpr double times_shown = 4;
  Figure figure{.name = name + " autocorrelation",
                .title = "Autocorrelation of " + name,
                .x = {"lag"},
                .y = {"autocorrelation"}};
  const auto last = static_cast<std::size_t>(
      std::min(std::fmax(times_shown * time, fewest_lags), real(chains.length() / 2)));
  Places lags;
  for (std::size_t lag = 0; lag <= last; lag += stride_for(last, most_lags)) lags.push_back(lag);
  for (const std::size_t c : shown) {
    Series& series = add_chain(figure, styles::line, c);
    series.x.assign(lags.begin(), lags.end());
    series.y = diagnostics::autocorrelation({chains[c]}, lags);
  }
  figure.series.push_back({.style = styles::path, .colour = black, .x = {0, real(lags.back())}, .y = {0, 0}});
  return figure;
}

Figure histogram_figure(const Draws& draws, const Variable& variable, Bins bins) {
  Figure figure{.name = variable.name + " histogram",
                .title = "Histogram of " + variable.name,
                .x = {variable.name},
                .y = {"density"}};
  const auto inside = [&](double x) { return x >= bins.low && x <= bins.high; };
  if (const std::size_t outside = variable.values.size() - std::ranges::count_if(variable.values, inside);
      outside > 0) {
    figure.title += fmt::format(" ({} off the scale)", counted(outside, "draw"));
  }
  fill_with_density(figure.series.emplace_back(Series{.style = styles::bars}), variable.values, bins);
  mark_divergences(figure, draws, vermilion, [&](std::size_t i) {
    return std::pair(inside(variable.values[i]) ? variable.values[i] : diagnostics::undefined, 0.0);
  });
  // An axis cannot label values that differ only in their last digits.
  constexpr double least_relative_width = 1e-6;
  if (bins.high - bins.low < least_relative_width * std::abs(bins.low)) {
    figure.x.label += fmt::format(" less {}", bins.low);
    for (Series& series : figure.series) {
      for (double& x : series.x) x -= bins.low;
    }
  }
  return figure;
}

}  // namespace

std::vector<Figure> variable_figures(const Result& diagnosis, std::size_t place) {
  const Draws& draws = diagnosis.draws;
  const Variable& variable = draws.variables[place];
  const Summary& summary = diagnosis.variables[place];
  const Chains chains = draws.view(variable.values);
  const Places shown = chains_to_show(chains, summary);
  std::vector<Figure> figures;
  figures.push_back(trace_figure(draws, variable, shown));
  if (summary.nans == 0 && chains.count > 1) figures.push_back(rank_figure(chains, variable.name, shown));
  if (!std::isnan(summary.autocorrelation_time)) {
    figures.push_back(autocorrelation_figure(chains, variable.name, shown, summary.autocorrelation_time));
  }
  if (shown.size() < chains.count) {
    for (Figure& figure : figures)
      figure.title += fmt::format(" (the outermost {} of {} chains)", shown.size(), chains.count);
  }
  if (const auto bins = bins_for(variable.values))
    figures.push_back(histogram_figure(draws, variable, *bins));
  return figures;
}

}  // namespace mixwell::diagnosis
