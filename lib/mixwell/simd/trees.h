#pragma once

// The passes of NUTS over the trees of several chains, a lane for each. They grow in step, so that one point
// of the recursion is the same point in all. Every array is rows of `lanes` numbers, and a point is the rows
// of its position, its gradient and its momentum.

#include <cstddef>

namespace mixwell::simd {

struct Trees {
  /// `lanes` and `busy` are multiples of this.
  static constexpr std::size_t block = 8;

  /// The rows that a tree keeps from one doubling to the next. The position and gradient of its choice follow
  /// them, and then the points at its two ends.
  enum Row : std::size_t {
    step,    // with the sign of its direction; 0 once the tree has ended, and in an empty lane
    weight,  // of all its states
    energy_of_unit_weight,
    key,  // this row and the next are the state of its generator
    // From here to the choice's gradient is the outcome of a transition.
    first_energy = key + 2,
    acceptance,  // summed over the leapfrogs
    leapfrogs,
    depth,
    divergent,
    moved,
    energy,  // this and the next are the choice's
    log_density,
    choice,
  };

  [[nodiscard]] std::size_t rows() const { return choice + 8 * dimension; }
  [[nodiscard]] double* row(std::size_t which) const { return kept + which * lanes; }
  [[nodiscard]] double* first() const { return row(choice + 2 * dimension); }
  /// A tree that has not doubled yet has only `first`.
  [[nodiscard]] double* last() const { return row(choice + 5 * dimension); }

  [[nodiscard]] std::size_t outcome_rows() const { return choice - first_energy + 2 * dimension; }
  /// The choice within the subtree that is growing: its weight, and the rows from `energy` on.
  [[nodiscard]] std::size_t candidate_rows() const { return 3 + 2 * dimension; }

  std::size_t dimension = 0;
  std::size_t lanes = 0;
  std::size_t busy = 0;                  // the passes leave the other lanes alone
  const double* variances = nullptr;     // the inverse metric, which is diagonal
  const double* momentum_sds = nullptr;  // which follow from it
  double* kept = nullptr;
  double* candidate = nullptr;
  double* scratch = nullptr;  // two rows
};

/// What trees begin from, in rows that are `stride` apart.
struct Roots {
  const double* point;    // the log density, position and gradient
  const double* normals;  // a row for each dimension
  const double* keys;     // two rows of uniform variates, from which a tree derives all that it needs
  std::size_t stride;
  double step;
};

/// The ends of a stretch of each trajectory, in the order in which its steps pass them.
struct Stretches {
  const double* first;
  const double* last;
};

/// Those that return a bool say whether any tree still grows.
struct TreePasses {
  /// Begins each tree, and draws its direction.
  void (*plant)(const Trees&, const Roots&);
  /// The first half kick and the drift of a leapfrog step.
  void (*depart)(const Trees&, const double* from, double* to);
  /// The second half kick. The point is weighed and may become the candidate, unless its energy has risen by
  /// more than `divergence`.
  bool (*arrive)(const Trees&, double* point, const double* log_density, double divergence);
  /// Ends the trees in which two stretches of equal length, the second following the first, make a U-turn.
  bool (*end_at_turns)(const Trees&, Stretches earlier, Stretches later);
  /// Counts a doubling, and lets its candidate displace the choice.
  void (*choose)(const Trees&);
  /// Makes this point the last, and draws the next direction.
  void (*extend)(const Trees&, const double* last);
  /// Copies the outcomes so far into rows that are `stride` apart.
  void (*report)(const Trees&, double* outcomes, std::size_t stride);
};

[[nodiscard]] TreePasses tree_passes();

}  // namespace mixwell::simd
