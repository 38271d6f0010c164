#pragma once

#include <limits>
#include <span>

namespace mixwell::diagnostics {

/// What a diagnostic returns where the draws do not define it.
constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

/// A view of one variable's draws: `count` chains of equal length, one after the other.
struct Chains {
  std::span<const double> draws;
  std::size_t count = 1;

  [[nodiscard]] std::size_t length() const { return count == 0 ? 0 : draws.size() / count; }
  [[nodiscard]] std::span<const double> operator[](std::size_t chain) const {
    return draws.subspan(chain * length(), length());
  }
};

/// Whether each chain counts as one, or as its two halves. Halves leave out the middle of an odd length.
enum class Split { no, halves };

/// The terms of R-hat.
struct VarianceParts {
  double within = undefined;   // W: the mean of the chains' variances
  double between = undefined;  // B: their length times the variance of their means
  double pooled = undefined;   // var+ = ((n - 1) W + B) / n
};

}  // namespace mixwell::diagnostics
