#pragma once

// Boost.Math is slow to compile, so the diagnostics use it through these.

namespace mixwell::diagnostics {

[[nodiscard]] double normal_quantile(double probability);
[[nodiscard]] double beta_quantile(double a, double b, double probability);

}  // namespace mixwell::diagnostics
