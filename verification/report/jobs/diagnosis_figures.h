#pragma once

#include <vector>

#include "verification/diagnosis/diagnosis.h"
#include "verification/experiment/define/figure.h"

namespace mixwell::report {

/// The trace, ranks, autocorrelation and histogram of the variable at `place`, as far as they exist.
[[nodiscard]] std::vector<Figure> variable_figures(const Diagnosis& diagnosis, std::size_t place);

}  // namespace mixwell::report
