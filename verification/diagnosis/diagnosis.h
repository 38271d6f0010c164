#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mixwell/diagnostics/draws.h"
#include "mixwell/diagnostics/summary.h"
#include "verification/diagnosis/agreement.h"

namespace mixwell::report {

// The limits that Vehtari et al. (2021) and Betancourt (2016) advise.
constexpr double highest_rhat = 1.01;
constexpr double lowest_ess = 400;
constexpr double lowest_ebfmi = 0.3;

/// What a Hamiltonian sampler says of one chain.
struct ChainHealth {
  std::optional<std::size_t> divergences;
  std::optional<std::size_t> depth_hits;
  double ebfmi = diagnostics::undefined;
};

/// All that mixwell finds in a run's draws. Every kind of output is a view of this.
struct Diagnosis {
  const Draws& draws;
  std::size_t superchains = 0;
  std::vector<diagnostics::Summary> summaries;  // in the order of draws.variables
  std::vector<std::size_t> burn_ins;  // likewise: the draws that each takes to settle, where that shows
  std::vector<ChainHealth> chains;    // empty if the sampler recorded nothing
  std::optional<Agreement> agreement;
  std::vector<std::string> warnings;  // reasons not to trust the draws, each with what to try
  std::vector<std::string> notes;     // worth knowing, but no fault

  [[nodiscard]] std::optional<std::size_t> divergences() const;
  /// At most `most` places in `summaries`, those of the least trustworthy variables first.
  [[nodiscard]] std::vector<std::size_t> worst(std::size_t most) const;
  /// All places in order if there are at most `most`, or else the worst.
  [[nodiscard]] std::vector<std::size_t> listed(std::size_t most) const;
};

/// `draws` must outlive the result. `superchains` asks for nested R-hat.
[[nodiscard]] Diagnosis diagnose(const Draws& draws, std::size_t superchains = 0,
                                 const Reference* reference = nullptr);

/// Whether a pattern selects a name: `*` is any text, `?` one character, and `theta` takes in `theta[1]`.
[[nodiscard]] bool selects(const std::vector<std::string>& patterns, const std::string& name);

/// Drops the variables that no pattern selects. Fails on a pattern that selects none.
void keep_selected(Draws& draws, const std::vector<std::string>& patterns);

}  // namespace mixwell::report
