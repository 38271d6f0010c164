#pragma once

// Draws written as CmdStan writes them, so that the tools that read its files read these.

#include <cstdint>

#include "mixwell/diagnostics/draws.h"

namespace mixwell {

/// What is known of a run beside its Draws.
struct SamplerRecord {
  std::string model;
  std::string kind;
  std::size_t warmup = 0;
  std::uint64_t seed = 0;
  // Laid out as a variable's values, and empty if the sampler has none.
  std::vector<double> accept_prob, step, leapfrogs;
  std::vector<Variable> own_statistics;
  /// For each chain, the diagonal of the inverse metric; or none.
  std::vector<std::vector<double>> inverse_metrics;
};

/// One chain's file, with every digit. The first variable must be `lp__`.
[[nodiscard]] std::string stan_csv(const Draws& draws, const SamplerRecord& record, std::size_t chain);

}  // namespace mixwell
