#include "mixwell/finite/structure/metropolis.h"

#include "mixwell/finite/structure/matrices.h"
#include "mixwell/finite/structure/validation.h"
#include "mixwell/finite/structure/wide.h"

namespace mixwell::finite {
namespace {

/// What each row of the proposal lacks of 1.
Vector never_proposed(const Dense& proposal) {
  constexpr double arithmetic_error = 1e-12;
  const Vector sums = at_place("the proposal", [&] { return checked_row_sums(proposal); });
  if (Index row = 0; sums.maxCoeff(&row) > 1 + arithmetic_error) {
    fail("row {} of the proposal sums to {:.13g}; it may be 1 at most, so write rounded entries as fractions",
         row + 1, sums[row]);
  }
  return (sums.array() < 1 - arithmetic_error).select(1 - sums.array(), 0);
}

}  // namespace

Matrix metropolis_kernel(const Vector& weights, const Dense& proposal) {
  // Summed from the rejections, so that a chain that rejects nothing gets no loop from rounding.
  Vector staying = never_proposed(proposal);
  const Index size = proposal.rows();
  if (weights.size() != size)
    fail("there are {} weights, but the proposal has {} states", weights.size(), size);
  if (!weights.allFinite() || weights.minCoeff() < 0 || weights.maxCoeff() == 0) {
    fail("the weights must be finite and not negative, and one must be positive");
  }
  Matrix kernel(size, size);
  const auto fill = [&](auto balancing) {
    in_tiles(size, size, [&](Index i, Index j) {
      constexpr double nearly_all = 1 - 4 * std::numeric_limits<double>::epsilon();
      const double proposed = proposal(i, j);
      const double most = balancing(weights[i], weights[j], proposal(j, i));
      const double accepted = most < proposed * nearly_all ? most : proposed;
      kernel(i, j) = accepted;
      staying[i] += proposed - accepted;
    });
  };
  constexpr double least_safe_ratio = 1e-300;
  if (weights.minCoeff() > least_safe_ratio * weights.maxCoeff()) {
    fill([](double from, double to, double back) { return to / from * back; });
  } else {
    fill([](double from, double to, double back) {
      return from == 0 ? 1 : (Wide(to) / Wide(from) * Wide(back)).narrow();
    });
  }
  kernel.diagonal() += staying;
  return kernel;
}

}  // namespace mixwell::finite
