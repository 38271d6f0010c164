#pragma once

// The samplers of a comparison.

#include <string>
#include <vector>

namespace mixwell::comparison {

struct Entrant {
  std::string label;  // plain text, unique in a comparison
  std::string run;    // the same as a name for formulas
  std::string json;
  std::string error;  // why it cannot be read, if so
};

/// Each argument is as `read_samplers` takes it.
[[nodiscard]] std::vector<Entrant> read_entrants(const std::vector<std::string>& arguments);

}  // namespace mixwell::comparison
