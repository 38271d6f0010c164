#pragma once

#include <optional>
#include <vector>

#include "verification/experiment/figure.h"
#include "verification/report/diagnosis.h"

namespace mixwell::report {

/// The trace, ranks, autocorrelation and histogram of the variable at `place`, as far as they exist.
[[nodiscard]] std::vector<Figure> variable_figures(const Diagnosis& diagnosis, std::size_t place);

/// Pairs of the variables in which divergences cluster most or, if there are none, of those at `places`.
[[nodiscard]] std::vector<Figure> pair_figures(const Diagnosis& diagnosis, std::vector<std::size_t> places);

[[nodiscard]] std::optional<Figure> energy_figure(const Draws& draws);

}  // namespace mixwell::report
