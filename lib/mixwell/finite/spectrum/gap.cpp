#include "mixwell/finite/spectrum/gap.h"

#include <cmath>

#include "mixwell/finite/laws/evolution.h"
#include "mixwell/finite/laws/solver.h"
#include "mixwell/finite/spectrum/radius.h"
#include "mixwell/finite/spectrum/spectrum.h"
#include "mixwell/finite/structure/balance.h"
#include "mixwell/finite/structure/matrices.h"

namespace mixwell::finite {
namespace {

constexpr Index most_squared_states = 1000;
constexpr Index most_inverted_states = 100'000;
constexpr double least_subtracted_gap = 1e-11;

/// Whether subtracting loses too little to be worth more work, which grows with the chain.
bool is_wide_gap(double modulus, Index states) {
  constexpr Index small_chain = 120;
  constexpr Index moderate_chain = 20'000;
  constexpr double wide_if_small = 1e-4;
  constexpr double wide_if_moderate = 1e-7;
  if (states <= small_chain) return 1 - modulus > wide_if_small;
  return 1 - modulus > (states <= moderate_chain ? wide_if_moderate : least_subtracted_gap);
}

/// Of a reversible closed class, from 1 to the next eigenvalue.
std::optional<double> upper_gap(const SparseMatrix& moves, const Vector& top) {
  const Inverse inverse = inverse_of(moves, std::max_element(top.begin(), top.end()) - top.begin());
  if (!Budget().spend(inverse.work)) return std::nullopt;
  return gap_by_inverting(inverse.prepare(), top);
}

/// Two copies of the states, with every move leading to the other copy. It has the chain's eigenvalues and
/// their negatives.
SparseMatrix double_cover(const SparseMatrix& moves) {
  const Index size = moves.rows();
  SparseMatrix cover(2 * size, 2 * size);
  cover.reserve(2 * moves.nonZeros());
  for (Index i = 0; i < 2 * size; ++i) {
    cover.startVec(i);
    for (Move move(moves, i % size); move; ++move)
      cover.insertBack(i, move.col() + (i < size ? size : 0)) = move.value();
  }
  cover.finalize();
  return cover;
}

/// Gives nothing unless the class is reversible and can be eliminated.
std::optional<double> reversible_gap(const SparseMatrix& moves) {
  const Balance balance = find_balance(moves);
  if (!balance.holds()) return std::nullopt;
  const Vector top = normalised(balance.weights).cwiseSqrt();
  const std::optional<double> upper = upper_gap(moves, top);
  // No eigenvalue is nearer to -1 than twice the least chance of staying.
  if (!upper || 2 * Vector(moves.diagonal()).minCoeff() >= *upper) return upper;
  return upper_gap(double_cover(moves), top.replicate(2, 1) / std::sqrt(2));
}

/// Squaring never subtracts, so even the smallest entries of a power are right. Each doubles the gap, until
/// it shows.
double gap_by_squaring(Matrix power, double modulus, Budget budget) {
  constexpr double visible = 0.01;
  constexpr double doubt = 1e-5;  // in a modulus; a longer leap might land where the modulus is only noise
  int squarings = 0;
  while (1 - modulus < visible) {
    for (int left = std::ilogb(0.5 / std::max(1 - modulus, doubt)); left > 0; --left, ++squarings) {
      if (squarings > std::numeric_limits<double>::max_exponent || !budget.spend(cubic_work(power.rows())))
        throw Unsolved(fmt::format("it is below {:.0e}", std::ldexp(1.0, -squarings)));
      power = two_steps(power);
    }
    modulus = second_eigenvalue_modulus(power);
  }
  return -std::expm1(std::ldexp(std::log(modulus), -squarings));
}

}  // namespace

double gap_by_subtracting(double modulus) {
  if (1 - modulus < least_subtracted_gap)
    throw Unsolved(fmt::format("it is below {}, and the chain is too large", least_subtracted_gap));
  return 1 - modulus;
}

double spectral_gap(const SparseMatrix& transitions, const Classes& classes, double modulus, Budget budget) {
  const Index states = transitions.rows();
  if (!classes.converges_to_one_law()) return 0;
  if (is_wide_gap(modulus, states)) return 1 - modulus;
  if (classes.irreducible() && states <= most_inverted_states) {
    if (const std::optional<double> gap = reversible_gap(transitions)) return *gap;
  }
  return states <= most_squared_states ? gap_by_squaring(to_dense(transitions), modulus, budget)
                                       : gap_by_subtracting(modulus);
}

double spectral_gap(const Dense& transitions) {
  const double modulus = second_eigenvalue_modulus(transitions);
  if (is_wide_gap(modulus, transitions.rows())) return 1 - modulus;
  const SparseMatrix sparse = to_sparse(transitions);
  return spectral_gap(sparse, classify(sparse), modulus, Budget());
}

}  // namespace mixwell::finite
