#include "mixwell/diagnostics/analysis.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mixwell/diagnostics/inverse_cdf.h"
#include "mixwell/diagnostics/selection.h"
#include "mixwell/error.h"

namespace mixwell::diagnostics {
double least(double a, double b) { return std::isnan(b) ? b : std::min(a, b); }

double scale_for(double largest) {
  return std::ldexp(1.0, -std::ilogb(std::max(largest, std::numeric_limits<double>::min())));
}

void Analysis::reset(Chains chains) {
  if (chains.count * chains.length() != chains.draws.size()) {
    fail("{} draws do not make {} chains of equal length", chains.draws.size(), chains.count);
  }
  chains_ = chains;
  largest_ = simd::largest_size(chains.draws);
  moments_.reset();
  sorted_ = false;
  if (!all_finite()) return;
  const double scale = scale_for(largest_);
  standardise_ = {scale, chains.draws.back() * scale};
}

bool Analysis::has_nan() const { return std::isnan(largest_); }
bool Analysis::all_finite() const { return std::isfinite(largest_); }

std::span<double> Analysis::work() {
  work_.resize(chains_.draws.size());
  return work_;
}

template <class Function>
std::span<double> Analysis::map(Function function) {
  std::ranges::transform(chains_.draws, work().begin(), function);
  return work_;
}

const Pieces& Analysis::nothing() {
  pieces_.clear();
  return pieces_;
}

Ranking* Analysis::ranking() {
  if (has_nan()) return nullptr;
  if (!std::exchange(sorted_, true)) ranking_.sort(chains_.draws);
  return &ranking_;
}

const Pieces& Analysis::values(Split split) {
  if (!all_finite()) return nothing();
  pieces_.cut(map(standardise_), chains_.count, split);
  return pieces_;
}

const Pieces& Analysis::about_common_mean() {
  if (!all_finite()) return nothing();
  pieces_.cut_about_common_mean(map(standardise_), chains_.count);
  return pieces_;
}

const Pieces& Analysis::scores() {
  if (ranking() == nullptr) return nothing();
  ranking_.write_scores(chains_.length(), work());
  pieces_.cut(work_, chains_.count, Split::halves);
  return pieces_;
}

const Pieces& Analysis::folded_scores() {
  if (ranking() == nullptr) return nothing();
  const double median = quantile_value(0.5);
  if (!std::isfinite(median)) return nothing();
  ranking_.write_folded_scores(chains_.length(), median, work());
  pieces_.cut(work_, chains_.count, Split::halves);
  return pieces_;
}

const simd::Centring& Analysis::moments() {
  if (!moments_) moments_ = simd::centre(map(standardise_));
  return *moments_;
}

double Analysis::mean() {
  if (all_finite()) return (standardise_.origin + moments().mean) / standardise_.scale;
  if (has_nan()) return undefined;
  double infinities = 0;
  for (const double draw : chains_.draws) infinities += std::isinf(draw) ? draw : 0;
  return infinities;
}

double Analysis::sd() {
  if (!all_finite()) return undefined;
  const auto degrees_of_freedom = static_cast<double>(chains_.draws.size() - 1);
  return std::sqrt(moments().sum_of_squares / degrees_of_freedom) / standardise_.scale;
}

const Pieces& Analysis::squared_deviations() {
  if (!all_finite()) return nothing();
  const std::span<double> squares = map([standardise = standardise_, centre = moments().mean](double draw) {
    const double deviation = standardise(draw) - centre;
    return deviation * deviation;
  });
  squares_ = simd::centre(squares);
  pieces_.cut(squares, chains_.count, Split::halves);
  return pieces_;
}

// The error of the variance, which is a mean of squares, carried to the sd by the delta method.
double Analysis::mcse_sd() {
  const double ess = squared_deviations().ess();
  const double variance_of_variance =
      squares_.sum_of_squares / static_cast<double>(chains_.draws.size()) / ess;
  return std::sqrt(variance_of_variance / squares_.mean / 4) / standardise_.scale;
}

VarianceParts Analysis::variance_parts(Split split) {
  const VarianceParts parts = values(split).variance_parts();
  const auto unscaled = [&](double variance) { return variance / standardise_.scale / standardise_.scale; };
  return {unscaled(parts.within), unscaled(parts.between), unscaled(parts.pooled)};
}

std::array<double, 2> Analysis::in_order(std::size_t place) {
  constexpr std::size_t quickly_sorted = 4000;
  const std::size_t size = chains_.draws.size();
  if (!sorted_ && size > quickly_sorted) return select_pair(chains_.draws, place);
  const std::span<const double> sorted = ranking()->sorted();
  return {sorted[place], sorted[std::min(place + 1, size - 1)]};
}

double Analysis::quantile_value(double probability) {
  if (!(probability >= 0 && probability <= 1))
    fail("a probability lies between 0 and 1, not at {}", probability);
  if (has_nan()) return undefined;
  const double rank = 1 + static_cast<double>(chains_.draws.size() - 1) * probability;
  const double weight = rank - std::floor(rank);
  const auto [low, high] = in_order(static_cast<std::size_t>(rank) - 1);
  // Adding 0 makes -0 and 0 one value, as their order is open.
  return (weight == 0 || low == high ? low : (1 - weight) * low + weight * high) + 0.0;
}

Quantile Analysis::quantile(double probability) {
  Quantile result{.value = quantile_value(probability)};
  if (!all_finite()) return result;
  pieces_.cut(map([bound = result.value](double draw) { return draw <= bound ? 1.0 : 0.0; }), chains_.count,
              Split::halves);
  result.ess = pieces_.ess();
  return result;
}

// Half the distance between the draws one standard error below and above, in probability.
double Analysis::mcse_quantile(double probability, double ess) {
  if (std::isnan(ess)) return undefined;
  const auto size = static_cast<double>(chains_.draws.size());
  const auto rank_at = [&](double level) {
    return size * beta_quantile(ess * probability + 1, ess * (1 - probability) + 1, level);
  };
  const auto draw_at = [&](double rank) {
    return in_order(static_cast<std::size_t>(std::clamp(rank, 1.0, size)) - 1)[0] + 0.0;
  };
  constexpr double one_sd_below = 0.1586553;
  return (draw_at(std::ceil(rank_at(1 - one_sd_below))) - draw_at(rank_at(one_sd_below))) / 2;
}

}  // namespace mixwell::diagnostics
