#include "mixwell/diagnostics/analysis.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "mixwell/diagnostics/inverse_cdf.h"
#include "mixwell/error.h"

namespace mixwell::diagnostics {
namespace {

/// As integers, the sizes of doubles keep their order, and NaN comes after infinity.
double largest_size(std::span<const double> values) {
  std::uint64_t largest = 0;
  for (const double value : values) largest = std::max(largest, std::bit_cast<std::uint64_t>(value) << 1U);
  return values.empty() ? undefined : std::bit_cast<double>(largest >> 1U);
}

}  // namespace

double least(double a, double b) { return std::isnan(b) ? b : std::min(a, b); }

void Analysis::reset(Chains chains) {
  if (chains.count * chains.length() != chains.draws.size()) {
    fail("{} draws do not make {} chains of equal length", chains.draws.size(), chains.count);
  }
  chains_ = chains;
  largest_ = largest_size(chains.draws);
  moments_.reset();
  sorted_ = false;
  if (!all_finite()) return;
  const double scale = std::ldexp(1.0, -std::ilogb(std::max(largest_, std::numeric_limits<double>::min())));
  standardise_ = {scale, chains.draws.back() * scale};
}

bool Analysis::has_nan() const { return std::isnan(largest_); }
bool Analysis::all_finite() const { return std::isfinite(largest_); }

template <class Function>
std::span<double> Analysis::map(Function function) {
  work_.resize(chains_.draws.size());
  std::ranges::transform(chains_.draws, work_.begin(), function);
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
  work_.resize(chains_.draws.size());
  ranking_.write_scores(chains_.length(), work_);
  pieces_.cut(work_, chains_.count, Split::halves);
  return pieces_;
}

const Pieces& Analysis::folded_scores() {
  if (!std::isfinite(quantile_value(0.5))) return nothing();
  work_.resize(chains_.draws.size());
  ranking_.write_folded_scores(chains_.length(), work_);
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

// The error of the variance, which is a mean of squares, carried to the sd by the delta method.
double Analysis::mcse_sd() {
  if (!all_finite()) return undefined;
  const std::span<double> squares = map([standardise = standardise_, centre = moments().mean](double draw) {
    const double deviation = standardise(draw) - centre;
    return deviation * deviation;
  });
  const auto [variance, spread] = simd::centre(squares);
  pieces_.cut(squares, chains_.count, Split::halves);
  const double variance_of_variance = spread / static_cast<double>(squares.size()) / pieces_.ess();
  return std::sqrt(variance_of_variance / variance / 4) / standardise_.scale;
}

VarianceParts Analysis::variance_parts(Split split) {
  const VarianceParts parts = values(split).variance_parts();
  const auto unscaled = [&](double variance) { return variance / standardise_.scale / standardise_.scale; };
  return {unscaled(parts.within), unscaled(parts.between), unscaled(parts.pooled)};
}

double Analysis::quantile_value(double probability) {
  if (!(probability >= 0 && probability <= 1))
    fail("a probability lies between 0 and 1, not at {}", probability);
  return ranking() == nullptr ? undefined : ranking_.quantile(probability);
}

Quantile Analysis::quantile(double probability) {
  Quantile result{.value = quantile_value(probability)};
  if (!all_finite()) return result;
  pieces_.cut(map([bound = result.value](double draw) { return draw <= bound ? 1.0 : 0.0; }), chains_.count,
              Split::halves);
  result.ess = pieces_.ess();
  if (std::isnan(result.ess)) return result;

  // Half the distance between the draws one standard error below and above, in probability.
  const auto size = static_cast<double>(chains_.draws.size());
  const auto rank_at = [&](double level) {
    return size * beta_quantile(result.ess * probability + 1, result.ess * (1 - probability) + 1, level);
  };
  const auto draw_at = [&](double rank) {
    return ranking_.sorted()[static_cast<std::size_t>(std::clamp(rank, 1.0, size)) - 1];
  };
  constexpr double one_sd_below = 0.1586553;
  result.mcse = (draw_at(std::ceil(rank_at(1 - one_sd_below))) - draw_at(rank_at(one_sd_below))) / 2;
  return result;
}

}  // namespace mixwell::diagnostics
