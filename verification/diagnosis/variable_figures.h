#pragma once

#include <vector>

#include "verification/diagnosis/diagnosis.h"
#include "verification/experiment/define/figure.h"

namespace mixwell::diagnosis {

/// The trace, ranks, autocorrelation and histogram of the variable at `place`, as far as they exist.
[[nodiscard]] std::vector<Figure> variable_figures(const Result& diagnosis, std::size_t place);

}  // namespace mixwell::diagnosis
