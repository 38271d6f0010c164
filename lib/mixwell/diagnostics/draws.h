#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "mixwell/diagnostics/chains.h"

namespace mixwell {

struct Variable {
  std::string name;            // spelt theta[1,2]
  std::vector<double> values;  // one chain after the other
};

/// Chains of equal length, without their warm-up, from files or straight from a sampler.
struct Draws {
  std::size_t chains = 0;
  std::size_t length = 0;
  std::vector<Variable> variables;

  // What a Hamiltonian sampler recorded, laid out as a variable's values. Empty if it did not.
  std::vector<double> divergent, tree_depth, energy;
  std::vector<std::size_t> max_depths;  // one for each chain, or none if unknown

  /// Where each chain came from, such as "chain-2.csv"; may be empty.
  std::vector<std::string> origins;
  std::size_t header_line = 0;  // of a table, for messages
  /// The sampler and its settings, for the report: {"sampler", "nuts"}, {"warm-up", "1000"}.
  std::vector<std::pair<std::string, std::string>> settings;
  /// What a reader skipped or assumed.
  std::vector<std::string> notes;
  /// What a reader found that puts the draws in doubt.
  std::vector<std::string> warnings;

  [[nodiscard]] diagnostics::Chains view(const std::vector<double>& values) const { return {values, chains}; }
};

}  // namespace mixwell
