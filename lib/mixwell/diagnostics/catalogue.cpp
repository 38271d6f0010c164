#include "mixwell/diagnostics/catalogue.h"

#include <vector>

#include "mixwell/diagnostics/diagnostics.h"
#include "mixwell/diagnostics/population.h"

namespace mixwell::diagnostics {

std::span<const Diagnostic> catalogue() {
  // Those that share their work in a Summary are shown from there.
  static const std::vector<Diagnostic> all{
      {"rhat", rhat},
      {"rhat_basic", rhat_basic},
      {"rhat_bulk", rhat_bulk},
      {"rhat_folded", rhat_folded},
      {"ess_mean", ess_mean},
      {"ess_bulk", ess_bulk},
      {"ess_tail", ess_tail},
      {"ess_square", ess_square},
      {"ess_bulk_population", ess_bulk_population},
      {"ess_tail_population", ess_tail_population},
      {"ess_square_population", ess_square_population},
      {"ess_geyer", ess_geyer},
      {"mcse_mean", mcse_mean},
      {"mcse_sd", mcse_sd},
      {"autocorrelation_time", autocorrelation_time},
      {"geyer_time", geyer_time},
      {"median", median},
      {"rhat_classical", rhat_classical, Shown::in_json},
  };
  return all;
}

}  // namespace mixwell::diagnostics
