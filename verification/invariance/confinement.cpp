#include "verification/invariance/confinement.h"

#include <cmath>
#include <numeric>

#include "mixwell/samplers/tuning/matrix.h"

namespace mixwell::invariance {
namespace {

constexpr std::size_t most_elements = 64;

/// Among the values that are not the start, the share that equal another.
double share_of_ties(std::vector<double> values, double start, double spread) {
  const double close = 1e-9 * spread;
  std::erase_if(values, [&](double value) { return std::abs(value - start) <= close; });
  std::ranges::sort(values);
  double tied = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if ((i > 0 && values[i] - values[i - 1] <= close) ||
        (i + 1 < values.size() && values[i + 1] - values[i] <= close))
      ++tied;
  }
  return values.empty() ? 0 : tied / static_cast<double>(values.size());
}

/// How many eigenvalues of the first elements' correlation matrix are above `least`. An element that never
/// varied counts as free, since it may only be slow.
std::ptrdiff_t directions_of(const std::vector<std::vector<double>>& values, double least) {
  PlainMatrix columns(values[0].size(), std::min(values.size(), most_elements));
  for (std::size_t j = 0; j < columns.columns; ++j) {
    const std::span<double> column = columns.column(j);
    const double mean =
        std::accumulate(values[j].begin(), values[j].end(), 0.0) / static_cast<double>(column.size());
    const auto [lowest, highest] = std::ranges::minmax(values[j]);
    const double range = highest - lowest;
    if (range == 0) continue;
    std::ranges::transform(values[j], column.begin(), [&](double value) { return (value - mean) / range; });
    const double length = std::sqrt(std::inner_product(column.begin(), column.end(), column.begin(), 0.0));
    for (double& value : column) value /= length;
  }
  PlainMatrix correlations = transposed(columns) * columns;
  for (std::size_t j = 0; j < columns.columns; ++j) correlations(j, j) = 1;
  return std::ranges::count_if(spectrum_of(correlations).values, [&](double value) { return value > least; });
}

}  // namespace

std::optional<Confinement> find_confinement(const Statistics& statistics,
                                            const std::vector<std::vector<double>>& ends,
                                            const std::vector<std::vector<double>>& exact) {
  constexpr double few_ties = 0.01;
  constexpr double many_ties = 0.5;
  constexpr double nearly_all = 0.9;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const Quantity& element = statistics.quantities[i];
    const auto ties = [&](const std::vector<double>& values) {
      return share_of_ties(values, statistics.outlying_state[element.source], element.spread);
    };
    const double share = ties(ends[i]);
    if (share > many_ties && ties(exact[i]) < few_ties)
      return Confinement{Confinement::Kind::lattice, i, share > nearly_all};
  }
  // The chains must lack, up to rounding, a direction that the target plainly has.
  constexpr double only_rounding = 1e-12;
  constexpr double plain = 1e-4;
  const bool enough = ends.size() > 1 && ends[0].size() > std::min(ends.size(), most_elements);
  if (enough && directions_of(ends, only_rounding) < directions_of(exact, plain))
    return Confinement{Confinement::Kind::subspace};
  return std::nullopt;
}

}  // namespace mixwell::invariance
