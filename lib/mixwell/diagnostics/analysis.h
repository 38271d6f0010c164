#pragma once

#include <optional>
#include <vector>

#include "mixwell/diagnostics/pieces.h"
#include "mixwell/diagnostics/ranking.h"
#include "mixwell/simd/series.h"

namespace mixwell::diagnostics {

constexpr double tail_probability = 0.05;

/// The smaller of two values, undefined if either is.
[[nodiscard]] double least(double a, double b);

/// A power of two that brings values of up to this size below 2.
[[nodiscard]] double scale_for(double largest);

struct Quantile {
  double value = undefined;
  double ess = undefined;
  double mcse = undefined;
};

/// The work that one variable's diagnostics share. Its memory serves the next variable after `reset`.
class Analysis {
 public:
  Analysis() = default;
  explicit Analysis(Chains chains) { reset(chains); }
  void reset(Chains chains);

  [[nodiscard]] bool has_nan() const;
  [[nodiscard]] bool all_finite() const;

  // Functions of the draws, cut into pieces. Any later call overwrites them.
  const Pieces& values(Split split);
  const Pieces& about_common_mean();
  const Pieces& squared_deviations();
  const Pieces& scores();
  const Pieces& folded_scores();

  [[nodiscard]] double mean();
  [[nodiscard]] double sd();
  [[nodiscard]] double mcse_sd();
  [[nodiscard]] VarianceParts variance_parts(Split split);
  [[nodiscard]] double quantile_value(double probability);
  /// Without its MCSE, which `mcse_quantile` finds from its ESS.
  [[nodiscard]] Quantile quantile(double probability);
  [[nodiscard]] double mcse_quantile(double probability, double ess);

 private:
  /// Brings finite draws near 0 and below 4 in size, so that no offset or scale costs digits.
  struct Standardise {
    double scale = 1;  // a power of two
    double origin = 0;
    double operator()(double draw) const { return draw * scale - origin; }
  };
  /// Sorts on first use. Null if the draws have no order.
  Ranking* ranking();
  /// See `select_pair`.
  std::array<double, 2> in_order(std::size_t place);
  /// Of the standardised draws.
  const simd::Centring& moments();
  std::span<double> work();
  template <class Function>
  std::span<double> map(Function function);
  const Pieces& nothing();

  Chains chains_;
  double largest_ = undefined;  // in size
  Standardise standardise_;
  std::optional<simd::Centring> moments_;
  simd::Centring squares_{};  // of `squared_deviations`
  bool sorted_ = false;
  Ranking ranking_;
  std::vector<double> work_;
  Pieces pieces_;
};

}  // namespace mixwell::diagnostics
