#pragma once

#include "verification/experiment/experiment.h"

namespace mixwell::testing {

/// The claims of the experiment with this text, as a file of this name would give them.
inline std::vector<ClaimResult> check_claims(const std::string& text, const std::string& file = "test.json") {
  const Registry registry;
  return Experiment(read_definition(Field::parse(text, file), "", registry), registry, {.views = false})
      .run(1)
      .claims;
}

}  // namespace mixwell::testing
