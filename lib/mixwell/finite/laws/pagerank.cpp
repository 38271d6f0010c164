#include "mixwell/finite/laws/pagerank.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mixwell/finite/laws/fronts.h"
#include "mixwell/finite/laws/solver.h"
#include "mixwell/finite/laws/stationary.h"
#include "mixwell/finite/structure/balance.h"
#include "mixwell/finite/structure/matrices.h"
#include "mixwell/finite/structure/validation.h"

namespace mixwell::finite {
namespace {

constexpr double rank_tolerance = 1e-12;  // on the sum of the errors

Vector chances_of_restarting(const SparseMatrix& walk, double damping) {
  Vector chances(walk.rows());
  for (Index i = 0; i < walk.rows(); ++i) chances[i] = walk.row(i).nonZeros() == 0 ? 1 : 1 - damping;
  return chances;
}

/// Updates in place, which about halves the steps. The changes of a sweep bound the residual that it leaves,
/// and the error is at most the residual over 1 - damping.
std::optional<Vector> ranks_by_iteration(const SparseMatrix& walk, double damping, Budget budget) {
  const SparseMatrix arrivals = transposed(walk);
  const auto size = static_cast<double>(walk.rows());
  Vector ranks = Vector::Constant(walk.rows(), 1 / size);
  const Vector restarting = chances_of_restarting(walk, damping) / size;
  constexpr int most_steps = 3000;
  for (int step = 0; step < most_steps && budget.spend(step_work(walk)); ++step) {
    const double restarts = restarting.dot(ranks);
    double change = 0;
    for (Index i = 0; i < ranks.size(); ++i) {
      double linked = 0;
      along_row(
          arrivals, i, [&](int j) { return &ranks(j); },
          [&](int j, double chance) { linked += chance * ranks(j); });
      const double rank = damping * linked + restarts;
      change += std::abs(rank - std::exchange(ranks(i), rank));
    }
    const double total = ranks.sum();
    if (change <= rank_tolerance * (1 - damping) * total) return ranks / total;
  }
  return std::nullopt;
}

/// Restarts that pass through one extra state keep the chain sparse.
Vector ranks_by_solving(const SparseMatrix& walk, double damping, Budget budget) {
  const Index size = walk.rows();
  const Vector restarting = chances_of_restarting(walk, damping);
  SparseMatrix moves(size + 1, size + 1);
  moves.reserve(walk.nonZeros() + 2 * size);
  for (Index i = 0; i < size; ++i) {
    moves.startVec(i);
    for (Move move(walk, i); move; ++move) {
      if (const double chance = damping * move.value(); chance > 0) moves.insertBack(i, move.col()) = chance;
    }
    moves.insertBack(i, size) = restarting[i];
  }
  moves.startVec(size);
  for (Index j = 0; j < size; ++j) moves.insertBack(size, j) = 1 / static_cast<double>(size);
  moves.finalize();
  Weights weights = solve_closed_class(moves, budget).weights;
  weights.pop_back();
  return normalised(weights);
}

}  // namespace

void check_damping(double damping) {
  if (!(damping >= 0 && damping <= 1)) fail("the damping is a probability such as 0.85, not {}", damping);
}

Matrix google_matrix(const Dense& links, double damping) {
  check_damping(damping);
  const Vector sums = checked_row_sums(links);
  if (Index row = 0; std::isinf(sums.maxCoeff(&row)))
    fail("the weights in row {} are too large; rescale them", row + 1);
  const auto dead_end = sums.array() == 0;
  const Eigen::ArrayXd divisors = dead_end.select(1, sums.array());
  const Eigen::ArrayXd restarts = dead_end.select(1, Eigen::ArrayXd::Constant(sums.size(), 1 - damping)) /
                                  static_cast<double>(sums.size());
  Matrix surfer(links.rows(), links.cols());
  for (Index j = 0; j < links.cols(); ++j)
    surfer.col(j) = links.col(j).array() / divisors * damping + restarts;
  return surfer;
}

Vector pagerank(const Dense& links, double damping) { return stationary(google_matrix(links, damping)); }

Vector pagerank(const SparseMatrix& walk, double damping, Budget budget) {
  // Nearer to 1, the iteration would stop moving through rounding alone, and seem to have converged.
  const bool restarts_show = rank_tolerance * (1 - damping) > std::numeric_limits<double>::epsilon() / 4;
  if (restarts_show && !fits_one_front(walk)) {
    if (std::optional<Vector> ranks = ranks_by_iteration(walk, damping, budget)) return std::move(*ranks);
  }
  return ranks_by_solving(walk, damping, budget);
}

bool surfer_is_reversible(const SparseMatrix& walk, double damping, const Vector& ranks) {
  const Index size = walk.rows();
  const Vector restarts =
      ranks.cwiseProduct(chances_of_restarting(walk, damping)) / static_cast<double>(size);
  const auto equal = [](double a, double b) { return std::abs(a - b) <= balance_tolerance * a; };
  const auto flow = [&](Index i, Index j) { return restarts[i] + damping * ranks[i] * walk.coeff(i, j); };
  for (Index i = 0; i < size; ++i) {
    for (Move move(walk, i); move; ++move) {
      if (!equal(flow(i, move.col()), flow(move.col(), i))) return false;
    }
  }
  // That leaves the pairs with unequal restarts. Only a link can balance one, so the loops end soon.
  std::vector<Index> order(size);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Index i) { return restarts[i]; });
  for (Index low = 0; low < size; ++low) {
    for (Index high = size - 1; !equal(restarts[order[low]], restarts[order[high]]); --high) {
      if (!equal(flow(order[low], order[high]), flow(order[high], order[low]))) return false;
    }
  }
  return true;
}

}  // namespace mixwell::finite
