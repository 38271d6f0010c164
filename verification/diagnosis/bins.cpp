#include "verification/diagnosis/bins.h"

#include <algorithm>
#include <cmath>

#include "mixwell/diagnostics/analysis.h"

namespace mixwell::diagnosis {

std::optional<Bins> bins_for(std::span<const double> values) {
  std::vector<double> finite;
  std::ranges::copy_if(values, std::back_inserter(finite), [](double x) { return std::isfinite(x); });
  if (finite.empty()) return std::nullopt;
  constexpr std::size_t fewest_bins = 5;
  constexpr std::size_t most_bins = 60;
  constexpr double outermost = 0.005;
  constexpr double largest_whole = 1e15;
  diagnostics::Analysis analysis({finite});
  Bins bins{
      analysis.quantile_value(0), analysis.quantile_value(1),
      std::clamp<std::size_t>(static_cast<std::size_t>(std::sqrt(finite.size())), fewest_bins, most_bins)};
  const double low = analysis.quantile_value(outermost);
  const double high = analysis.quantile_value(1 - outermost);
  if (high > low && low - bins.low > high - low) bins.low = low;
  if (high > low && bins.high - high > high - low) bins.high = high;
  if (std::ranges::all_of(finite,
                          [](double x) { return x == std::floor(x) && std::abs(x) < largest_whole; })) {
    const double first = std::floor(bins.low) - 0.5;
    const double width = std::ceil((bins.high - first) / most_bins);
    const double count = std::ceil((bins.high - first) / width);
    bins = {first, first + count * width, static_cast<std::size_t>(count)};
  }
  return std::isnormal(bins.width()) ? std::optional(bins) : std::nullopt;
}

}  // namespace mixwell::diagnosis
