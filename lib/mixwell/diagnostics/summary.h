#pragma once

#include <functional>
#include <vector>

#include "mixwell/diagnostics/analysis.h"
#include "mixwell/diagnostics/catalogue.h"

namespace mixwell::diagnostics {

/// Everything about one variable. The fields mean what the functions of `diagnostics.h` return.
struct Summary {
  double mean = undefined, mcse_mean = undefined;
  double sd = undefined, mcse_sd = undefined;
  Quantile q5, q50, q95;
  double rhat = undefined, rhat_bulk = undefined, rhat_folded = undefined;
  double rhat_basic = undefined, rhat_nested = undefined;
  double ess_bulk = undefined, ess_tail = undefined, ess_mean = undefined;
  double autocorrelation_time = undefined;
  std::vector<std::pair<const Diagnostic*, double>> further;  // those that the catalogue wants shown
  bool ess_capped = false;                                    // the bulk or mean ESS stopped at S log10(S)
  bool constant = false;
  std::size_t nans = 0, infinities = 0;
  /// From 0: those that never move, though the variable is not constant.
  std::vector<std::size_t> stuck_chains;
};

/// Calls `work(i)` for each i below a count, perhaps at the same time.
using Spread = std::function<void(std::size_t count, const std::function<void(std::size_t)>& work)>;

/// One after the other if `spread` is null.
inline void spread_over(const Spread& spread, std::size_t count,
                        const std::function<void(std::size_t)>& work) {
  if (spread != nullptr) return spread(count, work);
  for (std::size_t i = 0; i < count; ++i) work(i);
}

/// Reusing one `workspace` for many variables saves time. With no `superchains` there is no nested R-hat.
/// `spread` shares the work on one long variable, with the same result.
[[nodiscard]] Summary summarise(Chains chains, Analysis& workspace, std::size_t superchains = 0,
                                const Spread& spread = nullptr);
[[nodiscard]] Summary summarise(Chains chains);

}  // namespace mixwell::diagnostics
