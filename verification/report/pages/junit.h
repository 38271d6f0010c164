#pragma once

#include <string>
#include <vector>

#include "verification/experiment/define/results.h"

namespace mixwell::report {

/// JUnit XML: a suite for each experiment and a test for each claim, which fails unless the claim passed.
[[nodiscard]] std::string junit_of(const std::vector<ExperimentResult>& experiments);

}  // namespace mixwell::report
