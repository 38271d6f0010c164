#pragma once

#include <map>

#include "verification/experiment/define/results.h"
#include "verification/invariance/invariance.h"

namespace mixwell::report {

/// What `mixwell test-sampler` found.
struct InvarianceReport {
  std::string sampler;  // as the user named it
  const InvarianceTest& test;
  const std::vector<ExperimentResult>& results;      // one for each target on which it ran
  const std::map<std::string, std::string>& errors;  // for the others, by target

  [[nodiscard]] bool passed() const;
  [[nodiscard]] std::string summary() const;
  [[nodiscard]] std::string json() const;
};

}  // namespace mixwell::report
