#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mixwell/diagnostics/limits.h"
#include "mixwell/diagnostics/summary.h"

namespace mixwell {

struct VariableDiagnosis : diagnostics::Summary {
  std::string name;
  std::size_t burn_in = 0;  // the draws that it takes to settle, where that shows
};

/// What a Hamiltonian sampler says of one chain.
struct ChainHealth {
  std::optional<std::size_t> divergences;
  std::optional<std::size_t> depth_hits;
  double ebfmi = diagnostics::undefined;

  [[nodiscard]] bool has_fault() const;
};

/// All that mixwell finds in a run's draws.
struct Diagnosis {
  std::size_t superchains = 0;
  std::vector<VariableDiagnosis> variables;  // in the order of the draws'
  std::vector<ChainHealth> chains;           // empty if the sampler recorded nothing
  std::vector<std::string> warnings;         // reasons not to trust the draws, each with what to try
  std::vector<std::string> notes;            // worth knowing, but no fault

  /// Of all chains, if the sampler recorded them.
  [[nodiscard]] std::optional<std::size_t> divergences() const;
  /// At most `most` places in `variables`, those of the least trustworthy first.
  [[nodiscard]] std::vector<std::size_t> worst(std::size_t most) const;
  /// All places in order if there are at most `most`, or else the worst.
  [[nodiscard]] std::vector<std::size_t> listed(std::size_t most) const;
};

}  // namespace mixwell
