#pragma once

// Whether variables depend on one another in the draws as they do in a reference. One matrix product screens
// all pairs, and only the few that differ most get a Monte Carlo error.

#include <span>
#include <string>
#include <vector>

#include "mixwell/diagnostics/findings/diagnose.h"
#include "verification/formats/json/reference.h"

namespace mixwell::diagnosis {

/// A variable that both sides have, with finite draws whose 5% and 95% quantiles differ.
struct SharedVariable {
  const VariableDiagnosis* summary = nullptr;  // of `own`
  diagnostics::Chains own;
  diagnostics::Chains other;  // empty where the reference states its correlations
  std::size_t place = 0;      // among those that it states
  double least_ess = 0;       // of the two sides
  bool sound = true;          // whether its Monte Carlo errors can be trusted
};

struct PairComparison {
  std::string name;  // "a, b", or "a, |b - median|"
  double estimate = 0;
  double expected = 0;
  double error = 0;  // of their difference
  bool sound = true;
};

struct PairComparisons {
  std::size_t screened = 0;
  bool all = true;  // false if only variables that stand near one another were paired
  double z_limit = 0;
  std::vector<PairComparison> furthest;
};

/// `chance_of_false_alarm` is for all pairs together.
[[nodiscard]] PairComparisons compare_pairs(std::span<const SharedVariable> variables,
                                            const JointAnswers& stated, double chance_of_false_alarm,
                                            const DiagnoseOptions& options);

}  // namespace mixwell::diagnosis
