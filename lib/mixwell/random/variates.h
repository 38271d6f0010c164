#pragma once

// Variates that need rejection sampling. Each is NaN if a parameter is outside its range.

#include "mixwell/random/stream.h"

namespace mixwell {

/// With rate 1.
[[nodiscard]] double gamma_variate(Stream& stream, double shape);
[[nodiscard]] double poisson_variate(Stream& stream, double mean);
[[nodiscard]] double binomial_variate(Stream& stream, double trials, double probability);

}  // namespace mixwell
