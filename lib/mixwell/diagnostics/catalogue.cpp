#include "mixwell/diagnostics/catalogue.h"

#include <vector>

// It declares the function too, so a new diagnostic needs no header.
#define MIXWELL_DIAGNOSTIC(name, place)           \
  [] {                                            \
    double name(Chains);                          \
    return Diagnostic{#name, name, Shown::place}; \
  }()

namespace mixwell::diagnostics {

std::span<const Diagnostic> catalogue() {
  // Those that share their work in a Summary are shown from there.
  // clang-format off
  static const std::vector<Diagnostic> all{
      MIXWELL_DIAGNOSTIC(rhat, in_formulas),
      MIXWELL_DIAGNOSTIC(rhat_basic, in_formulas),
      MIXWELL_DIAGNOSTIC(rhat_bulk, in_formulas),
      MIXWELL_DIAGNOSTIC(rhat_folded, in_formulas),
      MIXWELL_DIAGNOSTIC(ess_mean, in_formulas),
      MIXWELL_DIAGNOSTIC(ess_bulk, in_formulas),
      MIXWELL_DIAGNOSTIC(ess_tail, in_formulas),
      MIXWELL_DIAGNOSTIC(ess_square, in_formulas),
      MIXWELL_DIAGNOSTIC(ess_geyer, in_formulas),
      MIXWELL_DIAGNOSTIC(mcse_mean, in_formulas),
      MIXWELL_DIAGNOSTIC(mcse_sd, in_formulas),
      MIXWELL_DIAGNOSTIC(autocorrelation_time, in_formulas),
      MIXWELL_DIAGNOSTIC(geyer_time, in_formulas),
      MIXWELL_DIAGNOSTIC(median, in_formulas),
      MIXWELL_DIAGNOSTIC(rhat_classical, in_json),
  };
  // clang-format on
  return all;
}

}  // namespace mixwell::diagnostics
