#pragma once

#include <cstdint>

#include "mixwell/samplers/kernel.h"
#include "mixwell/simd/trees.h"

namespace mixwell {

/// The transition of Nuts, for a crowd. The trees double together, a few lanes at a time, and those that
/// still grow then close ranks, so that a deep one holds up no others. A chain takes the same number of
/// variates from the stream in every transition, and so its draws do not depend on the rest.
class NutsCrowd final : public Kernel {
 public:
  /// `variances` are a diagonal inverse metric, or none for unit mass.
  NutsCrowd(const Crowd& crowd, double step, unsigned max_depth, simd::Buffer variances = {});

  void restart() override;
  void step(Stream& stream) override;
  const double* statistic(Statistic which) override;

 private:
  /// A bit for each place whose point is still needed.
  using Held = std::uint64_t;

  /// Makes the trees from this slot on the ones at work.
  void turn_to(std::size_t slot, std::size_t count);
  /// This and the next are false if no tree still grows.
  bool double_trees(unsigned depth);
  /// Adds 2^depth points after `from`, and holds the places of the two ends.
  bool grow(unsigned depth, const double* from, Held& held, simd::Stretches& grown);
  /// Lists the slots of the trees at work that have ended, and returns those.
  std::span<const std::size_t> vacate(std::size_t slot, std::size_t count);
  void note_outcomes(std::size_t slot, std::span<const std::size_t> ended);
  /// The doublings that most of the last trees began.
  [[nodiscard]] unsigned usual_depth();
  /// Fills the vacant slots from the last ones, and returns how many trees are left.
  std::size_t close_ranks(std::size_t count);

  [[nodiscard]] double* column(std::size_t slot) { return forest_.data() + column_offsets_[slot]; }
  [[nodiscard]] double* outcome(std::size_t row) {
    return outcomes_.data() + (row - simd::Trees::first_energy) * chains_;
  }

  Target& target_;
  double* position_;
  std::size_t chains_;
  Lanes lanes_;
  double step_;
  unsigned max_depth_;
  simd::TreePasses passes_ = simd::tree_passes();
  simd::Buffer variances_, momentum_sds_;
  simd::Trees trees_;
  simd::Buffer forest_;                     // the rows of all trees, in groups of as many as there are lanes
  simd::Buffer outcomes_, normals_, keys_;  // [row][chain]
  simd::Buffer places_, candidate_, scratch_, log_densities_, reported_;
  std::vector<std::size_t> column_offsets_, chain_in_slot_, vacant_, movers_;
  std::size_t vacancies_ = 0;
};

}  // namespace mixwell
