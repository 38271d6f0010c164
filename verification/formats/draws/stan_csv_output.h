#pragma once

// Draws written as CmdStan writes them, so that the tools that read its files read these.

#include "mixwell/diagnostics/draws.h"

namespace mixwell {

/// What a Stan CSV file says beside the variables.
struct StanRecord {
  std::string model;
  /// The same for all chains, in CmdStan's words: {"num_warmup", "1000"}.
  std::vector<std::pair<std::string, std::string>> settings;
  /// Columns such as `stepsize__`, in CmdStan's order.
  std::vector<Variable> statistics;
  /// For each chain, the diagonal of the inverse metric; or none.
  std::vector<std::vector<double>> inverse_metrics;
};

/// One chain's file, with every digit. The first variable must be `lp__`.
[[nodiscard]] std::string stan_csv(const Draws& draws, const StanRecord& record, std::size_t chain);

}  // namespace mixwell
