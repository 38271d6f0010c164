// Chains that are left, or that change their phase, with a chance far below the rounding of 1.

#include <rapidcheck.h>

#include <boost/multiprecision/cpp_bin_float.hpp>
#include <numbers>

#include "mixwell/finite/analysis.h"
#include "mixwell/finite/laws/absorption.h"
#include "mixwell/finite/laws/autocorrelation.h"
#include "mixwell/finite/laws/evolution.h"
#include "mixwell/finite/laws/pagerank.h"
#include "mixwell/finite/laws/stationary.h"
#include "mixwell/finite/spectrum/gap.h"
#include "mixwell/finite/spectrum/spectrum.h"
#include "mixwell/finite/structure/matrices.h"
#include "mixwell/finite/structure/metropolis.h"
#include "mixwell/finite/testing.h"

namespace mixwell::finite::testing {
namespace {

using Exact = boost::multiprecision::cpp_bin_float_100;
using ExactRows = std::vector<std::vector<Exact>>;

MATCHER_P(Resembles, expected, "") { return std::abs(arg / expected - 1) < 1e-9; }

class Stiff : public ::testing::TestWithParam<double> {};
INSTANTIATE_TEST_SUITE_P(Chances, Stiff, ::testing::Values(1e-3, 1e-6, 1e-10, 1e-15, 1e-17, 1e-30, 1e-120));

TEST_P(Stiff, TwoStickyStatesFollowTheory) {
  const double p = GetParam();
  const Matrix chain{{1 - 3 * p, 3 * p}, {p, 1 - p}};
  EXPECT_THAT(integrated_time(chain, vector({0.25, 0.75}), vector({5, 7})), Resembles(1 / (2 * p) - 1));
  EXPECT_THAT(spectral_gap(chain), Resembles(4 * p));
  EXPECT_LE(eigenvalues(chain).cwiseAbs().maxCoeff(), 1);
  EXPECT_THAT(hitting(chain, std::array<Index, 1>{0}).mean_steps[1], Resembles(1 / p));
  EXPECT_THAT(reversal(chain)(0, 1), Resembles(3 * p));
  for (const double steps : {0.0, std::round(0.1 / p), std::round(3 / p), std::round(100 / p)}) {
    const double decay = std::exp(steps * std::log1p(-4 * p));
    EXPECT_NEAR(distribution_after(chain, vector({1, 0}), steps)[0], 0.25 + 0.75 * decay, 1e-13);
    EXPECT_THAT(distance_to_stationarity(chain, vector({1, 0}), steps), Resembles(0.75 * decay)) << steps;
  }
}

TEST_P(Stiff, ARareStateCounts) {
  const double p = GetParam();
  const Matrix chain{{1 - p, p}, {0.25, 0.75}};
  const double rare = p / (p + 0.25);
  EXPECT_THAT(return_times(chain)[1], Resembles(1 / rare));
  EXPECT_THAT(integrated_time(chain, stationary(chain), vector({1, 0})), Resembles(2 / (p + 0.25) - 1));
  EXPECT_THAT(distance_to_stationarity(chain, vector({1, 0}), 9), Resembles(rare * std::pow(0.75 - p, 9)));
}

TEST_P(Stiff, AChainMayNearlyAlternate) {
  const double p = GetParam();
  const Matrix chain{{p, 1 - p}, {1 - p, p}};
  EXPECT_THAT(spectral_gap(chain), Resembles(2 * p));
  EXPECT_THAT(integrated_time(chain, vector({0.5, 0.5}), vector({0, 1})), Resembles(p / (1 - p)));
}

TEST_P(Stiff, RingsHaveTheirGapThoughTheyAreNotReversible) {
  const double p = GetParam();
  for (const Index size : {3, 7}) {
    // Both have the second modulus |1 - p + p exp(2 pi i / size)|.
    const double loss = 2 * p * (1 - p) * (1 - std::cos(2 * std::numbers::pi / static_cast<double>(size)));
    for (const bool sticky : {true, false}) {
      Matrix ring = Matrix::Identity(size, size) * (sticky ? 1 - p : p);
      for (Index i = 0; i < size; ++i) ring(i, (i + 1) % size) = sticky ? p : 1 - p;
      EXPECT_THAT(spectral_gap(ring), Resembles(loss / (1 + std::sqrt(1 - loss)))) << size << ' ' << sticky;
      EXPECT_FALSE(is_reversible(ring));
    }
  }
}

TEST_P(Stiff, ATransientClassMayLinger) {
  const double p = GetParam();
  const Matrix chain{{0.5 - p, 0.5, p}, {0.5, 0.5 - p, p}, {0, 0, 1}};
  EXPECT_THAT(spectral_gap(chain), Resembles(p));
  EXPECT_THAT(absorption(chain).mean_steps[0], Resembles(1 / p));
  const double steps = std::round(200 / p);
  EXPECT_THAT(distance_to_stationarity(chain, vector({1, 0, 0}), steps),
              Resembles(std::exp(steps * std::log1p(-p))));
}

TEST_P(Stiff, MetropolisCrossesADeepValley) {
  const double p = GetParam();
  const Matrix kernel = metropolis_kernel(vector({1, p, 1}), Matrix{{0, 0.5, 0}, {0.5, 0, 0.5}, {0, 0.5, 0}});
  // (1, 0, -1) is an eigenvector, of 1 - p / 2.
  EXPECT_THAT(spectral_gap(kernel), Resembles(p / 2));
  EXPECT_THAT(integrated_time(kernel, stationary(kernel), vector({1, 0, -1})), Resembles(4 / p - 1));
  EXPECT_TRUE(is_reversible(kernel));
}

// Each state has a twin, to which it moves with the chance p. Whatever else the chain does, 1 - 2 p is then
// an eigenvalue.
TEST_P(Stiff, LargeChainsOfTwoHalvesHaveTheirGap) {
  const double p = GetParam();
  if (p > 1e-9) return;  // where it is subtracted
  for (const auto& [half, back] : {std::pair(300, 1.0), {70, 0.0}}) {
    Graph one(half);
    for (int lap = 0; lap < 3; ++lap) one.cycle(0, half, 1, back);
    const Matrix within = (1 - p) * to_dense(one.walk());
    Matrix chain(2 * half, 2 * half);
    chain << within, p * Matrix::Identity(half, half), p * Matrix::Identity(half, half), within;
    const Answer<double> gap = analyse(to_sparse(chain)).spectral_gap;
    EXPECT_THAT(gap.value.value_or(0), Resembles(2 * p)) << half << ' ' << gap.reason;
  }
}

TEST(StiffSurfer, SharesTheRankBetweenTrapsAtADampingNearOne) {
  // Each half is a trap, and so keeps the restarts that land in it.
  constexpr int size = 900;
  Graph graph(size);
  for (int lap = 0; lap < 2; ++lap) {
    graph.cycle(0, size / 3, 1);
    graph.cycle(size / 3, 2 * size / 3, 1);
  }
  graph.link(0, 0, 600);
  for (const double restart : {1e-3, 1e-8, 0x1p-53}) {
    const Analysis analysis = analyse_surfer(graph.walk(), 1 - restart);
    EXPECT_THAT(analysis.stationary.value.value().head(size / 3).sum(), Resembles(1.0 / 3)) << restart;
    EXPECT_THAT(analysis.spectral_gap.value.value(), Resembles(1 - (1 - restart)));
  }
  EXPECT_THAT(pagerank(to_dense(graph.walk()), 1 - 0x1p-53).head(size / 3).sum(), Resembles(1.0 / 3));
}

TEST(IntegratedTime, RefusesALawThatIsNotTheChains) {
  const Matrix two_states{{0.8, 0.2}, {0.4, 0.6}};
  EXPECT_THAT(integrated_time(two_states, vector({0.67, 0.33}), vector({0, 1})), Resembles(1.4 / 0.6));
  EXPECT_THROW(std::ignore = integrated_time(two_states, vector({0.5, 0.5}), vector({0, 1})), Error);
  EXPECT_THROW(std::ignore = integrated_time(Matrix::Identity(2, 2), vector({0.5, 0.5}), vector({0, 1})),
               Error);
}

/// Gauss and Jordan's elimination, with the right side in the last column.
std::vector<Exact> solved(ExactRows rows) {
  const std::size_t size = rows.size();
  for (std::size_t k = 0; k < size; ++k) {
    for (std::size_t i = k; i < size; ++i) {
      if (abs(rows[i][k]) > abs(rows[k][k])) rows[i].swap(rows[k]);
    }
    for (std::size_t i = 0; i < size; ++i) {
      const Exact factor = rows[i][k] / rows[k][k];
      for (std::size_t j = k; i != k && j <= size; ++j) rows[i][j] -= factor * rows[k][j];
    }
  }
  std::vector<Exact> solution;
  for (std::size_t i = 0; i < size; ++i) solution.emplace_back(rows[i][size] / rows[i][i]);
  return solution;
}

/// Solves (I - P) x = right, or its transpose, with x fixed at the first state.
std::vector<Exact> solved_from_first(const Matrix& chain, bool transposed, const std::vector<Exact>& right,
                                     int first) {
  const Index size = chain.rows();
  ExactRows rows(size, std::vector<Exact>(size + 1));
  for (Index i = 0; i < size; ++i) {
    rows[i][size] = right[i];
    for (Index j = 0; j < size; ++j) {
      if (i == j) continue;
      (transposed ? rows[j][i] : rows[i][j]) -= chain(i, j);
      rows[i][i] += chain(i, j);
    }
  }
  rows[0].assign(size + 1, 0);
  rows[0][0] = 1;
  rows[0][size] = first;
  return solved(rows);
}

void check_random_stiff_chain() {
  const int size = *rc::gen::inRange(2, 7);
  Matrix chain = Matrix::Zero(size, size);
  Vector values(size);
  for (int i = 0; i < size; ++i) {
    values[i] = i + 0.1 * *rc::gen::inRange(0, 9);
    for (int j = 0; j < size; ++j) {
      const int decades = *rc::gen::element(1, 1, 4, 9, 17, 22);
      if (j != i && (j == (i + 1) % size || *rc::gen::arbitrary<bool>()))
        chain(i, j) = std::pow(10.0, -decades);
    }
    chain(i, i) = 1 - chain.row(i).sum();
  }
  const auto resembles = [](double found, const Exact& exact) { return abs(found / exact - 1) < 1e-9; };
  std::vector<Exact> law = solved_from_first(chain, true, std::vector<Exact>(size), 1);
  const Exact total = std::accumulate(law.begin(), law.end(), Exact(0));
  const std::vector<Exact> steps = solved_from_first(chain, false, std::vector<Exact>(size, 1), 0);
  Exact mean = 0;
  for (int i = 0; i < size; ++i) {
    mean += (law[i] /= total) * values[i];
    RC_ASSERT(resembles(return_times(chain)[i], 1 / law[i]));
    RC_ASSERT(i == 0 || resembles(hitting(chain, std::array<Index, 1>{0}).mean_steps[i], steps[i]));
  }
  std::vector<Exact> centred;
  for (const double value : values) centred.emplace_back(value - mean);
  const std::vector<Exact> totals = solved_from_first(chain, false, centred, 0);
  Exact variance = 0;
  Exact covariances = 0;
  for (int i = 0; i < size; ++i) {
    variance += law[i] * centred[i] * centred[i];
    covariances += law[i] * centred[i] * totals[i];
  }
  RC_ASSERT(resembles(integrated_time(chain, stationary(chain), values), 2 * covariances / variance - 1));
}

TEST(StiffChains, AgreeWithAHundredDigits) {
  EXPECT_TRUE(rc::check([] { check_random_stiff_chain(); }));
}

}  // namespace
}  // namespace mixwell::finite::testing
