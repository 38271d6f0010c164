#include <rapidcheck.h>

#include <cmath>
#include <limits>

#include "mixwell/finite/laws/absorption.h"
#include "mixwell/finite/laws/evolution.h"
#include "mixwell/finite/laws/pagerank.h"
#include "mixwell/finite/laws/stationary.h"
#include "mixwell/finite/spectrum/spectrum.h"
#include "mixwell/finite/structure/balance.h"
#include "mixwell/finite/structure/matrices.h"
#include "mixwell/finite/structure/metropolis.h"
#include "mixwell/finite/structure/simulation.h"
#include "mixwell/finite/testing.h"

namespace mixwell::finite::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr double infinity = std::numeric_limits<double>::infinity();
const Matrix weather{{0.8, 0.2}, {0.4, 0.6}};
const Matrix flip{{0, 1}, {1, 0}};
const Matrix cycle{{0.1, 0.9, 0}, {0, 0.1, 0.9}, {0.9, 0, 0.1}};
const Matrix two_ends{{0, .5, .5, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}, {0, 0, 1, 0}};

std::string outcome(Matrix transitions) {
  try {
    return make_stochastic(transitions);
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(Validation, RescalesWhatRoundingExplains) {
  for (const auto& row : std::vector<std::vector<double>>{{0.333, 0.333, 0.333},
                                                          {0.33, 0.33, 0.33},
                                                          {0.13, 0.88, 0},
                                                          {0.666, 0.333, 0},
                                                          {1.0 / 3, 0.667, 0},
                                                          {0.999, 0.000667, 0.000667}}) {
    Matrix transitions = cycle;
    transitions.row(1) = vector(row);
    EXPECT_THAT(make_stochastic(transitions), HasSubstr("Row 2 sums to"));
    EXPECT_NEAR(transitions.row(1).sum(), 1, 1e-15);
  }
  EXPECT_EQ(outcome(cycle), "");
}

TEST(Validation, NamesTheRowAndTheCause) {
  EXPECT_THAT(outcome(Matrix{{1, 0}, {0.5, 0.4}}), HasSubstr("row 2 sums to 0.9, not 1"));
  EXPECT_THAT(outcome(Matrix{{1, 0}, {0.5, 0.49}}), HasSubstr("row 2 sums to 0.99, not 1"));
  EXPECT_THAT(outcome(Matrix{{1, 0}, {0.5, 0.497}}), HasSubstr("row 2 sums to 0.997, not 1"));
  EXPECT_THAT(outcome(weather.transpose()), HasSubstr("the columns sum to 1"));
  EXPECT_THAT(outcome(Matrix{{-2, 2}, {1, -1}}), HasSubstr("matrix of rates"));
  EXPECT_THAT(outcome(Matrix{{1, 0}, {NAN, 1}}), HasSubstr("row 2, column 1 is nan"));
  EXPECT_THAT(outcome(Matrix{{1, 0}}), HasSubstr("1 by 2"));
}

TEST(Stationary, GivesOneLawForEachClosedClass) {
  EXPECT_THAT(stationary_laws(two_ends), Is({0, 1, 0, 0, 0, 0, .5, .5}));
  EXPECT_EQ(classify(two_ends).period_of(2), 2);
  EXPECT_THAT(stationary_laws(Matrix{{1, 0}, {0, 1}}), Is({1, 0, 0, 1}));
  EXPECT_THROW((void)stationary(two_ends), Error);
}

TEST(Stationary, KeepsFullPrecisionOnAStiffChain) {
  const Matrix stiff{{1, 1e-17}, {2e-17, 1}};
  EXPECT_EQ(outcome(stiff), "");
  EXPECT_TRUE(classify(stiff).irreducible());
  EXPECT_THAT(stationary(stiff), Is({2.0 / 3, 1.0 / 3}, 2e-16));
  EXPECT_DOUBLE_EQ(hitting(stiff, std::vector<Index>{1}).mean_steps[0], 1e17);
}

TEST(Stationary, HoldsWeightsBeyondTheRangeOfADouble) {
  EXPECT_NEAR(stationary(Matrix(queue(200, 1, 999).walk()))[100] / std::pow(999, -100), 998.0 / 999, 1e-13);
  EXPECT_NEAR(stationary(Matrix(queue(200, 999, 1).walk()))[199], 998.0 / 999, 1e-15);
}

TEST(Classes, PutEveryStateInOneClassOfOneKind) {
  const Classes classes = classify(Matrix{{0, 1, 0}, {.9, 0, .1}, {0, 0, 1}});
  EXPECT_THAT(classes.class_of, ElementsAre(0, 0, 1));
  EXPECT_THAT(classes.closed, ElementsAre(1));
  EXPECT_EQ(classes.period_of(0), 2);
  EXPECT_EQ(classes.period(), 1);
  EXPECT_EQ(classify(Matrix{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}).period(), 3);
  EXPECT_EQ(classify(two_ends).period_of(0), 0);
}

TEST(Balance, TellsACycleFromAReversibleChain) {
  EXPECT_TRUE(is_reversible(weather));
  EXPECT_FALSE(is_reversible(cycle));
  EXPECT_FALSE(is_reversible(Matrix{{0, .6, .4}, {.4, 0, .6}, {.6, .4, 0}}));
  EXPECT_THAT(reversal(cycle), Is({.1, 0, .9, .9, .1, 0, 0, .9, .1}));
  EXPECT_THAT(flows(weather, stationary(weather)), Is({8.0 / 15, 2.0 / 15, 2.0 / 15, 0.2}));
  EXPECT_THROW((void)reversal(two_ends), Error);
}

TEST(Times, MatchTheirFormulas) {
  EXPECT_THAT(return_times(weather), Is({1.5, 3}));
  EXPECT_THAT(return_times(two_ends), Is({infinity, 1, 2, 2}));
  const Hitting last = hitting(two_ends, std::vector<Index>{3});
  EXPECT_THAT(last.mean_steps, Is({infinity, infinity, 1, 0}));
  EXPECT_THAT(last.probabilities, Is({0.5, 0, 1, 1}));
  EXPECT_THROW((void)hitting(weather, std::vector<Index>{2}), Error);
}

TEST(Evolution, FollowsTheSecondEigenvalue) {
  EXPECT_THAT(distribution_after(cycle, vector({1, 0, 0}), 3), Is({0.73, 0.027, 0.243}));
  EXPECT_NEAR(distance_to_stationarity(weather, vector({1, 0}), 5), std::pow(0.4, 5) / 3, 1e-15);
  EXPECT_EQ(distance_to_stationarity(flip, vector({1, 0}), 1001), 0.5);
  EXPECT_THAT(distribution_after(weather, vector({1, 0}), 1ULL << 60U), Is({2.0 / 3, 1.0 / 3}));
  EXPECT_THAT(limit_from(two_ends, vector({1, 0, 0, 0})), Is({0, .5, .25, .25}));
  EXPECT_THROW((void)limit_from(weather, vector({1, 1})), Error);
}

TEST(Spectrum, KeepsSignsAndComplexPairs) {
  const Matrix proposal{
      {0, .5, 0, 0, 0}, {.5, 0, .5, 0, 0}, {0, .5, 0, .5, 0}, {0, 0, .5, 0, .5}, {0, 0, 0, .5, 0}};
  const Matrix kernel = metropolis_kernel(vector({1, 2, 4, 2, 1}), proposal);
  EXPECT_THAT(Vector(kernel.row(1)), Is({.25, .25, .5, 0, 0}));
  EXPECT_THAT(Vector(eigenvalues(kernel).real()), Is({1, 0.75, 0.5, 0, -0.25}));
  EXPECT_THAT(Vector(eigenvalues(cycle).imag()), Is({0, 0.45 * std::sqrt(3), -0.45 * std::sqrt(3)}));
  EXPECT_NEAR(second_eigenvalue_modulus(cycle), std::sqrt(0.73), 1e-14);
  EXPECT_NEAR(second_eigenvalue_modulus(Matrix{{.1, .9}, {.7, .3}}), 0.6, 1e-14);
  EXPECT_EQ(second_eigenvalue_modulus(flip), 1);
  EXPECT_EQ(second_eigenvalue_modulus(Matrix::Ones(1, 1)), 0);
}

TEST(PageRank, RestartsFromDeadEnds) {
  EXPECT_THAT(pagerank(Matrix{{0, 3}, {0, 0}}, 0.5), Is({0.4, 0.6}));
  const Matrix pairs{{0, 1, 0, 0}, {1, 0, 0, 0}, {0, 0, 0, 1}, {0, 0, 1, 0}};
  EXPECT_NEAR(second_eigenvalue_modulus(google_matrix(pairs, 0.85)), 0.85, 1e-14);
  EXPECT_THROW((void)google_matrix(pairs, 85), Error);
}

TEST(Simulator, GivesEachMoveItsShareOfTheUnitInterval) {
  const Matrix transitions{{.1, .6, .3}, {0, 0, 1}, {.55, 0, .45}};
  const Simulator simulator(transitions);
  constexpr int points = 3000;
  Matrix shares = Matrix::Zero(3, 3);
  for (int n = 0; n < 3 * points; ++n) {
    const double uniform = (n % points + 0.5) / points;
    int next = 0;
    simulator.run(n / points, {&uniform, 1}, {&next, 1});
    shares(n / points, next) += 1.0 / points;
  }
  EXPECT_THAT(shares, Is({.1, .6, .3, 0, 0, 1, .55, 0, .45}, 1e-12));
  std::vector<int> path(3);
  Simulator(flip).run(0, std::vector<double>{0, 1, 0.5}, path);
  EXPECT_THAT(path, ElementsAre(1, 0, 1));
}

Matrix any_chain() {
  const int size = *rc::gen::inRange(1, 14);
  Graph graph(size);
  for (int n = size + *rc::gen::inRange(0, 2 * size); n-- > 0;) {
    graph.link(n % size, *rc::gen::resize(100, rc::gen::inRange(0, size)), *rc::gen::inRange(1, 9));
  }
  return graph.walk();
}

TEST(AnyChain, GivesTheSamePathInOnePieceAndStepByStep) {
  EXPECT_TRUE(rc::check([] {
    const Simulator simulator(any_chain());
    const Vector uniforms = scattered(*rc::gen::inRange(1, 300));
    std::vector<int> path(uniforms.size());
    simulator.run(0, std::span(uniforms.data(), path.size()), path);
    for (int t = 0, state = 0; t < uniforms.size(); ++t) {
      simulator.run(state, {uniforms.data() + t, 1}, {&state, 1});
      RC_ASSERT(path[t] == state);
    }
  }));
}

TEST(AnyChain, HasTheSameStructureDenseAndSparse) {
  EXPECT_TRUE(rc::check([] {
    const Matrix chain = any_chain();
    const Classes classes = classify(to_sparse(chain));
    RC_ASSERT(to_dense(transposed(to_sparse(chain))) == chain.transpose());
    RC_ASSERT(classify(chain).class_of == classes.class_of);
    if (!classes.irreducible()) return;
    const Matrix flow = flows(chain, stationary(chain));
    RC_ASSERT(find_balance(chain).holds() == flow.isApprox(flow.transpose()));
    RC_ASSERT(find_balance(to_sparse(chain)).holds() == flow.isApprox(flow.transpose()));
  }));
}

bool equal(const Matrix& a, const Matrix& b) { return (a - b).cwiseAbs().maxCoeff() < 1e-11; }

TEST(AnyChain, EndsWhereAHighPowerOfItsLazyFormDoes) {
  EXPECT_TRUE(rc::check([] {
    const Matrix chain = any_chain();
    Matrix lazy = chain / 2;
    lazy.diagonal().array() += 0.5;
    const Vector start = Vector::Unit(chain.rows(), 0);
    RC_ASSERT(equal(limit_from(chain, start), distribution_after(lazy, start, 1ULL << 40U)));
    RC_ASSERT(stationary_laws(chain).minCoeff() >= 0);
    RC_ASSERT(std::abs(eigenvalues(chain).sum() - chain.trace()) < 1e-11);
  }));
}

TEST(AnyChain, BecomesReversibleUnderMetropolis) {
  EXPECT_TRUE(rc::check([] {
    const Matrix proposal = any_chain();
    Vector law = scattered(proposal.rows());
    law /= law.sum();
    Matrix kernel = metropolis_kernel(law, proposal);
    RC_ASSERT(make_stochastic(kernel).empty());
    RC_ASSERT(is_reversible(kernel));
    RC_ASSERT(equal(flows(kernel, law), flows(kernel, law).transpose()));
  }));
}

}  // namespace
}  // namespace mixwell::finite::testing
