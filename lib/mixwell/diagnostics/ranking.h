#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace mixwell::diagnostics {

/// A variable's draws in order. One sort serves the quantiles, the ranks and the ranks after folding.
class Ranking {
 public:
  /// No value may be NaN.
  void sort(std::span<const double> values);

  [[nodiscard]] std::span<const double> sorted() const { return sorted_; }

  // Each of these writes to the places that the values came from.
  void write_ranks(std::span<double> ranks);
  /// Blom's normal scores of the ranks among half chains, which leave out the middle of an odd
  /// `chain_length`.
  void write_scores(std::size_t chain_length, std::span<double> scores);
  /// The same for the distances from the median, which must be finite.
  void write_folded_scores(std::size_t chain_length, double median, std::span<double> scores);

 private:
  struct Ordered {
    std::span<const double> values;
    std::span<const std::uint32_t> places;
  };
  Ordered in_half_chains(std::size_t chain_length);
  /// `places` are in order, with their runs of ties in `starts_`.
  void score_runs(std::span<const std::uint32_t> places, std::span<double> scores);

  std::vector<double> sorted_, sorted_halves_;
  std::vector<std::uint32_t> order_, order_halves_, folded_order_, starts_;
  std::vector<double> lower_scores_;  // by twice the rank; 0 until needed, and kept for the next variable
};

}  // namespace mixwell::diagnostics
