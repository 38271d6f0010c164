#include "mixwell/diagnostics/selection.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

namespace mixwell::diagnostics {
namespace {

std::array<double, 2> select_in_place(std::span<double> values, std::size_t place) {
  const std::span rest = values.subspan(place);
  std::ranges::nth_element(values, rest.begin());
  return {rest[0], rest.size() == 1 ? rest[0] : std::ranges::min(rest.subspan(1))};
}

}  // namespace

// Floyd and Rivest's idea: a sample brackets the answer, and only what lies within is kept.
std::array<double, 2> select_pair(std::span<const double> values, std::size_t place) {
  const std::size_t stride = static_cast<std::size_t>(2 * std::cbrt(values.size())) | 1U;
  std::vector<double> sample;
  for (std::size_t i = 0; i < values.size(); i += stride) sample.push_back(values[i]);
  const std::size_t middle = place / stride;
  const auto margin = static_cast<std::size_t>(4 * std::sqrt(std::min(middle, sample.size() - middle)) + 4);
  const double low = middle < margin ? -HUGE_VAL : select_in_place(sample, middle - margin)[0];
  const double high =
      middle + margin >= sample.size() ? HUGE_VAL : select_in_place(sample, middle + margin)[0];

  // NOLINTNEXTLINE(*-c-arrays): a vector would write to all of it, and little is used
  const std::unique_ptr<double[]> within(new double[values.size()]);
  std::size_t below = 0;
  std::size_t kept = 0;
  for (const double value : values) {
    within[kept] = value;
    below += value < low ? 1 : 0;
    kept += (value <= high ? 1 : 0) - (value < low ? 1 : 0);
  }
  if (below <= place && std::min(place + 1, values.size() - 1) < below + kept)
    return select_in_place({within.get(), kept}, place - below);
  // A series with a period can mislead the sample.
  std::ranges::copy(values, within.get());
  return select_in_place({within.get(), values.size()}, place);
}

}  // namespace mixwell::diagnostics
