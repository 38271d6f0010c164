#include <cmath>
#include <complex>
#include <numbers>

#include "mixwell/finite/analysis.h"
#include "mixwell/finite/laws/absorption.h"
#include "mixwell/finite/laws/iteration.h"
#include "mixwell/finite/laws/pagerank.h"
#include "mixwell/finite/laws/sparse_elimination.h"
#include "mixwell/finite/laws/stationary.h"
#include "mixwell/finite/spectrum/radius.h"
#include "mixwell/finite/spectrum/spectrum.h"
#include "mixwell/finite/structure/matrices.h"
#include "mixwell/finite/testing.h"

namespace mixwell::finite::testing {
namespace {

using std::numbers::pi;

Graph tangled(int size) {
  Graph graph(size);
  for (int n = 0; n < 3; ++n) graph.cycle(0, size, 1);
  for (int n = 1; n < 4; ++n) graph.cycle(n, size / (n + 1), n);
  return graph;
}

std::optional<Weights> iterated(const Graph& graph, Budget& budget) {
  return weights_by_iteration(graph.walk(), transposed(graph.walk()), budget);
}

/// Moves by each of the offsets round a ring, so its eigenvalues are sums of roots of 1.
std::pair<SparseMatrix, double> circulant(int size, const std::vector<int>& offsets) {
  Graph graph(size);
  double modulus = 0;
  for (int i = 0; i < size; ++i) {
    std::complex<double> sum;
    for (const int offset : offsets) {
      graph.link(i, (i + size + offset) % size);
      sum += std::polar(1.0, 2 * pi * i * offset / size);
    }
    if (i > 0) modulus = std::max(modulus, std::abs(sum) / static_cast<double>(offsets.size()));
  }
  return {graph.walk(), modulus};
}

TEST(StationaryLaw, IsTheSameByEveryMethod) {
  const Graph graph = tangled(500);
  Budget budget;
  EXPECT_THAT(stationary(Matrix(graph.walk())), Is(graph.shares(), 1e-16));
  EXPECT_THAT(normalised(weights_by_elimination(graph.walk()).value()), Is(graph.shares(), 1e-16));
  EXPECT_THAT(normalised(iterated(graph, budget).value()), Is(graph.shares(), 1e-13));
}

TEST(StationaryLaw, IsNotTakenFromAnIterationThatOnlyLooksSettled) {
  Graph graph(400);
  for (int n = 0; n < 6; ++n) graph.cycle(n % 2 * 200, 200, 1 + n % 2);
  graph.link(0, 399, 1e-20);
  graph.link(399, 0, 1e-20);
  Budget budget;
  EXPECT_FALSE(iterated(graph, budget));
  EXPECT_THAT(analyse(graph.walk()).stationary.value.value(), Is(graph.shares(), 1e-16));
}

TEST(StationaryLaw, IsRightOrWithheldHoweverWeaklyTwoPartsAreLinked) {
  for (int digits = 0; digits < 16; ++digits) {
    Graph graph(4000);
    for (int n = 0; n < 7; ++n) graph.cycle(n % 2 * 2000, 2000 - n / 2 * 100, 1 + n);
    graph.link(0, 3999, std::pow(0.1, digits));
    graph.link(3999, 0, std::pow(0.1, digits));
    Budget budget(0.01);
    const std::optional<Weights> weights = iterated(graph, budget);
    EXPECT_TRUE(weights || digits > 1) << digits;
    if (!weights) continue;
    EXPECT_THAT(normalised(*weights), Is(graph.shares(), 1e-7 / 4000)) << digits;
  }
}

// Balance across the cut above state i gives p(i + 1) = a (2 p(i) + p(i - 1)), and so the ratio in the tail.
TEST(StationaryLaw, SurvivesADriftTooStrongForADouble) {
  constexpr int size = 600;
  constexpr double a = 1e-6;
  for (const bool mirrored : {false, true}) {
    const auto state = [&](int i) { return mirrored ? size - 1 - i : i; };
    Graph graph(size);
    for (int i = 0; i < size; ++i) {
      for (const int step : {-1, 1, 2})
        graph.link(state(i), state(std::clamp(i + step, 0, size - 1)), step < 0 ? 1 : a);
    }
    const Vector law = analyse(graph.walk(), {.spectrum = false}).stationary.value.value();
    EXPECT_NEAR(law[state(1)] / law[state(0)], 2 * a, 1e-20);
    EXPECT_NEAR(law[state(51)] / law[state(50)], a * (2 + law[state(49)] / law[state(50)]), 1e-17);
  }
}

TEST(LongChain, NeedsNoDeepStack) {
  constexpr int size = 100'000;
  const Analysis ring = analyse(circulant(size, {1}).first);
  EXPECT_EQ(ring.period.value, size);
  EXPECT_THAT(ring.stationary.value.value(), Is(std::vector<double>(size, 1.0 / size), 1e-18));
  const Analysis line = analyse(queue(size, 2, 1).walk());
  EXPECT_NEAR(line.stationary.value.value()[size - 1], 0.5, 1e-15);
  EXPECT_NEAR(line.second_eigenvalue_modulus.value.value(), std::sqrt(8) / 3 * std::cos(pi / size), 1e-14);
}

TEST(Absorption, SolvesTheGamblersRuin) {
  constexpr int goal = 1000;
  Graph graph(goal + 1);
  for (int i = 1; i < goal; ++i) {
    graph.link(i, i - 1);
    graph.link(i, i + 1);
  }
  const Analysis ruin = analyse(graph.walk());
  for (int i = 0; i <= goal; ++i) {
    ASSERT_NEAR(ruin.mean_steps_to_absorption.value.value()[i], i * (goal - i), 1e-8);
    ASSERT_NEAR(ruin.absorption_probabilities.value.value()(i, 1), 1.0 * i / goal, 1e-13);
  }
}

TEST(Absorption, IsTheSameByEliminationAndIteration) {
  SparseMatrix moves = tangled(400).walk();
  Matrix steps = Matrix::Zero(3, 400);
  for (const int leaky : {7, 300}) {
    for (Move move(moves, leaky); move; ++move) move.valueRef() /= 2;
    steps(0, leaky) = 0.5;
  }
  steps.row(1).setOnes();
  steps(2, 7) = 0.5;
  Budget budget;
  const Matrix ratios = totals_by_iteration(moves, steps, budget)
                            .value()
                            .cwiseQuotient(totals_by_elimination(moves, steps).value());
  EXPECT_THAT(ratios, Is(std::vector<double>(800, 1), 1e-8));
}

TEST(SecondModulus, MatchesTheRootsOfUnity) {
  for (const auto& offsets :
       std::vector<std::vector<int>>{{1, -1}, {0, 1, -1}, {1, -1, 40, -40}, {0, 1}, {1, 17, 95, 230}}) {
    for (const int size : {51, 401}) {
      auto [walk, modulus] = circulant(size, offsets);
      EXPECT_NEAR(analyse(std::move(walk)).second_eigenvalue_modulus.value.value_or(-1), modulus, 1e-9)
          << size << ' ' << offsets.back();
    }
  }
}

TEST(SecondModulus, IsZeroForIndependentDraws) {
  EXPECT_NEAR(second_eigenvalue_modulus(Matrix::Constant(300, 300, 1.0 / 300)), 0, 1e-13);
}

TEST(SecondModulus, IsWithheldUnlessItConverged) {
  for (const auto& offsets : std::vector<std::vector<int>>{{1, -1}, {0, 1}}) {
    const Analysis ring = analyse(circulant(5001, offsets).first, {.budget = Budget(1e-3)});
    EXPECT_FALSE(ring.second_eigenvalue_modulus.value);
    EXPECT_THAT(ring.second_eigenvalue_modulus.reason, ::testing::HasSubstr("did not converge"));
  }
}

TEST(SecondModulus, KeepsEveryDigitOfATinyGap) {
  constexpr int size = 20'000;
  const Analysis ring = analyse(circulant(size, {0, 1, -1}).first, {.budget = Budget(0.01)});
  EXPECT_NEAR(1 - ring.second_eigenvalue_modulus.value.value(), 4 * std::pow(std::sin(pi / size), 2) / 3,
              3e-16);
}

// Two walks that take turns at random have the means of their eigenvalues. One has a drift.
TEST(SecondModulus, IsFoundOnALongStripWithUnequalWeights) {
  constexpr int length = 3000;
  constexpr int width = 6;
  Graph strip(length * width);
  for (int i = 0; i < length; ++i) {
    for (int j = 0; j < width; ++j) {
      strip.link(i * width + j, std::min(i + 1, length - 1) * width + j, 501);
      strip.link(i * width + j, std::max(i - 1, 0) * width + j, 499);
      strip.link(i * width + j, i * width + std::min(j + 1, width - 1), 900);
      strip.link(i * width + j, i * width + std::max(j - 1, 0), 100);
    }
  }
  const Analysis found = analyse(strip.walk(), {.budget = Budget(0.01)});
  EXPECT_NEAR(found.second_eigenvalue_modulus.value.value(),
              (1 + std::sqrt(501 * 499) / 500 * std::cos(pi / length)) / 2, 1e-15);
}

/// Two blocks that follow their own law inside, and are left with the chances `leak` and twice that. Its
/// other eigenvalues are 1 - 3 leak and 0.
std::pair<Matrix, Vector> two_blocks(Index half, double leak) {
  Vector law = scattered(2 * half).array().pow(8);
  law.head(half) /= law.head(half).sum();
  law.tail(half) /= law.tail(half).sum();
  const Matrix between{{1 - leak, leak}, {2 * leak, 1 - 2 * leak}};
  Matrix chain(2 * half, 2 * half);
  in_tiles(2 * half, 2 * half, [&](Index i, Index j) { chain(i, j) = between(i / half, j / half) * law[j]; });
  law.head(half) *= 2;
  return {chain, law / 3};
}

TEST(DenseChain, IsExactInEveryStateHoweverSlowlyItMixes) {
  for (const double leak : {0.3, 0.03, 1e-3, 1e-6, 1e-10, 1e-14, 1e-20}) {
    const auto [chain, law] = two_blocks(250, leak);
    EXPECT_TRUE(leak < 0.1 || weights_by_iteration(chain));
    EXPECT_THAT(Vector(stationary(chain).cwiseQuotient(law)), Is(std::vector<double>(500, 1), 5e-14)) << leak;
    EXPECT_NEAR(second_eigenvalue_modulus(chain), 1 - 3 * leak, 1e-9) << leak;
    EXPECT_TRUE(is_reversible(chain));
    std::vector<Index> second(250);
    std::iota(second.begin(), second.end(), 250);
    EXPECT_NEAR(hitting(chain, second).mean_steps[7] * leak, 1, 1e-13);
  }
}

TEST(DenseChain, CanMissItsTarget) {
  const Hitting found = hitting(two_blocks(250, 0).first, std::vector<Index>{0});
  EXPECT_EQ(found.probabilities[499], 0);
  EXPECT_TRUE(std::isinf(found.mean_steps[499]) && std::isfinite(found.mean_steps[1]));
}

// An eigenvalue that stands alone converges long before a slightly larger one at the edge of a crowd.
TEST(SecondModulus, IsNotTakenFromTheFirstEigenvalueToConverge) {
  constexpr Index size = 500;
  Vector values = Vector::LinSpaced(size, 0, 0.9002);
  values[0] = -0.9;
  const Vector none = Vector::Zero(size);
  Budget budget;
  const Matrix dense = Matrix(values.asDiagonal()).array() + 1e-30;
  EXPECT_NEAR(general_radius(to_sparse(dense), none, none, budget), 0.9002, 1e-9);
}

// The length of a run of successes forgets its start in finitely many steps, so the modulus is 0. In double
// precision, eigenvalue solvers see a ring of eigenvalues of a modulus near 0.8.
TEST(SecondModulus, IsWithheldWhereRoundingDecidesIt) {
  for (const int size : {90, 256}) {
    Graph runs(size);
    for (int i = 0; i < size; ++i) {
      runs.link(i, std::min(i + 1, size - 1), 9);
      runs.link(i, 0, 1);
    }
    EXPECT_NEAR(analyse(runs.walk()).second_eigenvalue_modulus.value.value_or(0), 0, 1e-6);
  }
}

TEST(Surfer, AgreesWithTheWholeGoogleMatrix) {
  Graph dead_ends(260);
  dead_ends.cycle(0, 250, 1);
  for (int i = 0; i < 250; i += 3) dead_ends.link(i, i * i % 260);
  Graph star(260);
  for (int i = 1; i < 260; ++i) {
    star.link(0, i);
    star.link(i, 0);
  }
  for (const Graph& graph : {dead_ends, star, queue(260, 1, 1), queue(260, 2, 1)}) {
    for (const double damping : {0.85, 0.9999}) {
      const Matrix google = google_matrix(to_dense(graph.walk()), damping);
      const Vector ranks = stationary(google);
      const Analysis surfer = analyse_surfer(graph.walk(), damping);
      EXPECT_THAT(surfer.stationary.value.value(), Is({ranks.begin(), ranks.end()}, 1e-12));
      EXPECT_EQ(surfer.reversible.value, is_reversible(google));
    }
  }
  Vector moduli = eigenvalues(google_matrix(to_dense(dead_ends.walk()), 0.85)).cwiseAbs();
  std::sort(moduli.begin(), moduli.end());
  EXPECT_NEAR(analyse_surfer(dead_ends.walk(), 0.85).second_eigenvalue_modulus.value.value(), moduli[258],
              1e-9);
}

}  // namespace
}  // namespace mixwell::finite::testing
