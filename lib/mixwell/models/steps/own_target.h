#pragma once

#include "mixwell/models/steps/chain_set.h"
#include "mixwell/samplers/leapfrog.h"

namespace mixwell::models {

/// The run's target, as formulas reach it. Each chain remembers the target at its position and at the last
/// other point, as a kernel in C++ would, so an algorithm costs the same in either. All else is charged to
/// the chains that ask.
class OwnTarget {
 public:
  /// `position` is where the chains are, and must outlive this. Call `note_move` when it changes.
  OwnTarget(std::unique_ptr<Target> target, Gradient gradient, const double* position);

  // Arrays are indexed [element][chain]. What other chains than those `asking` are given means nothing.
  void log_density(const ChainSet& asking, const double* point, double* density);
  void gradient(const ChainSet& asking, const double* point, double* gradient);
  /// `end` gets all of the position, and then all of the momentum.
  void leapfrog(const ChainSet& asking, const double* point, const double* momentum, const double* sizes,
                const double* counts, double* end);

  void note_move() { settled_ = false; }
  /// For when the rest of the state, which the density is conditional on, has changed.
  void forget();

 private:
  /// A point for each chain, and what is known there.
  struct Memory {
    Memory(Grid grid, Gradient gradients);

    simd::Buffer point, density, gradient;
    simd::Buffer known;       // the order of the highest derivative, or -1
    double least_known = -1;  // no chain knows less
  };

  /// With a count for the chains that are not asking, too.
  const double* checked_counts(const ChainSet& asking, const double* counts);
  /// A chain that has moved to its last point makes that its home.
  void settle();
  /// Those of `among` that have this point in `memory`, to this order.
  void find(ChainSet& found, const ChainSet& among, Memory& memory, const double* point, double order);
  /// Writes what is remembered of this order, unless some chain that is asking is `missing_` it.
  bool recall(const ChainSet& asking, const double* point, double order, double* out);
  /// `gradient` may be null.
  void remember(const ChainSet& chains, const double* point, const double* density, const double* gradient);
  void store(Memory& memory, const ChainSet& chains, const double* point, const double* density,
             const double* gradient, const double* known, double least_known);

  std::unique_ptr<Target> target_;
  Grid grid_;
  const double* position_;
  Memory home_, last_;
  ChainSet all_, at_home_, at_last_, missing_;
  bool settled_ = false;
  bool all_at_home_ = false;  // once it is settled
  ChainCopy copy_vector_, copy_number_;
  simd::Buffer density_, counts_, zeros_, ones_;
  PhasePoint path_;
  Leapfrog leapfrog_;
};

}  // namespace mixwell::models
