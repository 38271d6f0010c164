#include "mixwell/finite/analysis.h"

#include "mixwell/finite/laws/absorption.h"
#include "mixwell/finite/laws/pagerank.h"
#include "mixwell/finite/laws/solver.h"
#include "mixwell/finite/spectrum/gap.h"
#include "mixwell/finite/spectrum/radius.h"
#include "mixwell/finite/spectrum/spectrum.h"
#include "mixwell/finite/structure/balance.h"
#include "mixwell/finite/structure/matrices.h"

namespace mixwell::finite {
namespace {

constexpr Index most_table_entries = 20'000'000;
constexpr Index few_states = 200;
constexpr Index moderate_size = 20'000;
constexpr double effort_for_the_law = 8;  // it is the main question
constexpr double modulus_near_one = 0.999;
constexpr const char* second_eigenvalue = "the second eigenvalue";
constexpr const char* not_asked_for = "it was not asked for";

auto attempt(auto work) -> Answer<decltype(work())> {
  try {
    return {work(), ""};
  } catch (const Unsolved& unsolved) {
    return {std::nullopt, unsolved.what()};
  }
}

enum class DeadEnd { stays, restarts };

void fill_empty_rows(SparseMatrix& walk, DeadEnd rule) {
  const Index empty = count_empty_rows(walk);
  if (empty == 0) return;
  const Index size = walk.rows();
  const Index width = rule == DeadEnd::stays ? 1 : size;
  if (empty * width > most_table_entries) {
    fail("a damping of 1 links each of {} dead ends to all {} states, which is too many; use one below 1",
         empty, size);
  }
  SparseMatrix filled(size, size);
  filled.reserve(walk.nonZeros() + empty * width);
  for (Index i = 0; i < size; ++i) {
    filled.startVec(i);
    for (Move move(walk, i); move; ++move) filled.insertBack(i, move.col()) = move.value();
    if (walk.row(i).nonZeros() > 0) continue;
    const Index first = rule == DeadEnd::stays ? i : 0;
    for (Index j = first; j < first + width; ++j) filled.insertBack(i, j) = 1 / static_cast<double>(width);
  }
  filled.finalize();
  walk.swap(filled);
}

/// Returns the weights of the closed classes, as far as they were found.
std::vector<Weights> find_equilibria(const SparseMatrix& transitions, Analysis& analysis, Budget budget,
                                     const Matrix& dense = {}) {
  const Classes& classes = analysis.classes;
  std::vector<Weights> weights;
  bool reversible = true;
  analysis.stationary = attempt([&] {
    Vector laws = Vector::Zero(transitions.rows());
    SparseMatrix storage;
    for (const int index : classes.closed) {
      Equilibrium found =
          solve_closed_class(moves_within(transitions, classes, index, storage), budget, dense);
      const Vector law = normalised(found.weights);
      for (Index i = 0; i < law.size(); ++i) laws[classes.list[index].states[i]] = law[i];
      reversible = reversible && found.reversible;
      weights.push_back(std::move(found.weights));
    }
    return laws;
  });
  SparseMatrix storage;
  for (; weights.size() < classes.closed.size(); weights.emplace_back()) {
    const SparseMatrix& moves = moves_within(transitions, classes, classes.closed[weights.size()], storage);
    reversible = reversible && find_balance(moves).holds();
  }
  analysis.reversible.value = reversible;
  return weights;
}

void find_absorption(const SparseMatrix& transitions, Analysis& analysis, Budget budget) {
  const Classes& classes = analysis.classes;
  if (classes.closed.size() == classes.list.size()) {
    analysis.mean_steps_to_absorption.value.emplace();
    analysis.absorption_probabilities.value.emplace();
    return;
  }
  const Index ends = std::ssize(classes.closed);
  analysis.absorption_probabilities = attempt([&] {
    if (ends * transitions.rows() > most_table_entries) {
      throw Unsolved(
          fmt::format("{} states by {} closed classes is too large a table", transitions.rows(), ends));
    }
    Absorption found = absorption(transitions, classes, true, budget);
    analysis.mean_steps_to_absorption.value = std::move(found.mean_steps);
    return std::move(found.probabilities);
  });
  if (analysis.mean_steps_to_absorption.value) return;
  if (ends == 1) {
    analysis.mean_steps_to_absorption.reason = analysis.absorption_probabilities.reason;
    analysis.absorption_probabilities = {Matrix::Ones(transitions.rows(), 1), ""};
    return;
  }
  analysis.mean_steps_to_absorption =
      attempt([&] { return absorption(transitions, classes, false, budget).mean_steps; });
}

Answer<double> gap_from(const Analysis& analysis, auto find) {
  const Answer<double>& modulus = analysis.second_eigenvalue_modulus;
  return modulus.value ? attempt([&] { return find(*modulus.value); }) : modulus;
}

/// Of the walk in which a dead end restarts. The surfer's other eigenvalues are these times the damping.
double undamped_modulus(const SparseMatrix& walk, Budget budget) {
  const Index size = walk.rows();
  if (size <= few_states) return second_eigenvalue_modulus(google_matrix(to_dense(walk), 1));
  const Classes classes = classify(walk);
  Index traps = 0;
  for (const int index : classes.closed) {
    const int period = classes.list[index].period;  // 0 for a dead end
    if (period > 1 || (period == 1 && ++traps > 1)) return 1;
  }
  if (traps == std::ssize(classes.closed)) {
    Analysis undamped{.classes = classes};
    const std::vector<Weights> weights =
        size <= moderate_size ? find_equilibria(walk, undamped, budget) : std::vector<Weights>(1);
    return largest_modulus_below_one(walk, classes, weights, budget);
  }
  // Taking the uniform law from every row turns the eigenvalue 1 into 0, and empties the dead ends' rows.
  return general_radius(walk, row_sums(walk), Vector::Constant(size, 1 / static_cast<double>(size)), budget);
}

}  // namespace

Analysis analyse(SparseMatrix&& walk, const Effort& effort) {
  effort.on_question("the classes");
  fill_empty_rows(walk, DeadEnd::stays);
  Analysis analysis{.classes = classify(walk)};
  const Classes& classes = analysis.classes;
  analysis.period.value = classes.period();
  if (!analysis.period.value) analysis.period.reason = "it is above 2^63";
  const bool converges = classes.converges_to_one_law();
  const Matrix dense =
      converges && classes.irreducible() && is_large_and_full(walk) ? to_dense(walk) : Matrix();
  effort.on_question("the stationary law");
  const std::vector<Weights> weights =
      find_equilibria(walk, analysis, effort.budget.times(effort_for_the_law), dense);
  effort.on_question(second_eigenvalue);
  // Where the second modulus is known to be 1, the next is worth only a little work.
  analysis.largest_modulus_below_one = attempt([&] {
    if (!effort.spectrum) throw Unsolved(not_asked_for);
    if (!converges && walk.rows() > moderate_size) {
      throw Unsolved(
          fmt::format("it is sought beside a second modulus of 1 for up to {} states", moderate_size));
    }
    if (dense.size() > 0) {
      if (const auto modulus = quick_second_modulus(dense, effort.budget)) return *modulus;
    }
    return largest_modulus_below_one(walk, classes, weights, effort.budget);
  });
  analysis.second_eigenvalue_modulus =
      converges ? analysis.largest_modulus_below_one : Answer<double>{1.0, ""};
  analysis.spectral_gap =
      gap_from(analysis, [&](double modulus) { return spectral_gap(walk, classes, modulus, effort.budget); });
  effort.on_question("the absorption times");
  find_absorption(walk, analysis, effort.budget);
  return analysis;
}

Analysis analyse_surfer(SparseMatrix&& walk, double damping, const Effort& effort) {
  check_damping(damping);
  if (damping == 1) {
    fill_empty_rows(walk, DeadEnd::restarts);
    return analyse(std::move(walk), effort);
  }
  Analysis analysis{.classes = one_aperiodic_class(walk.rows()), .period = {1, ""}};
  effort.on_question("the PageRank");
  analysis.stationary = attempt([&] { return pagerank(walk, damping, effort.budget); });
  if (const auto& ranks = analysis.stationary.value) {
    analysis.reversible.value = surfer_is_reversible(walk, damping, *ranks);
  } else {
    analysis.reversible.reason = "it depends on the stationary law";
  }
  effort.on_question(second_eigenvalue);
  analysis.second_eigenvalue_modulus = attempt([&] {
    if (!effort.spectrum) throw Unsolved(not_asked_for);
    return damping == 0 ? 0 : damping * undamped_modulus(walk, effort.budget);
  });
  if (effort.spectrum && !analysis.second_eigenvalue_modulus.value) {
    analysis.second_eigenvalue_modulus.reason += "; it is at most the damping";
  }
  analysis.largest_modulus_below_one = analysis.second_eigenvalue_modulus;
  analysis.spectral_gap = gap_from(analysis, [&](double modulus) {
    if (walk.rows() <= few_states && modulus > modulus_near_one)
      return 1 - damping + damping * spectral_gap(google_matrix(to_dense(walk), 1));
    return modulus == damping ? 1 - damping : gap_by_subtracting(modulus);
  });
  find_absorption(walk, analysis, effort.budget);
  return analysis;
}

}  // namespace mixwell::finite
