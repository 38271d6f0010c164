#pragma once

// Figures that show where the target is hard for the sampler.

#include <optional>
#include <vector>

#include "verification/diagnosis/diagnosis.h"
#include "verification/experiment/define/figure.h"

namespace mixwell::diagnosis {

/// Pairs of the variables in which divergences cluster most or, if there are none, of those at `places`.
[[nodiscard]] std::vector<Figure> pair_figures(const Result& diagnosis, std::vector<std::size_t> places);

[[nodiscard]] std::optional<Figure> energy_figure(const Draws& draws);

}  // namespace mixwell::diagnosis
