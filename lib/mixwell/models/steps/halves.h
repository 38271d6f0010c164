#pragma once

#include "mixwell/models/steps/chain_set.h"
#include "mixwell/random/stream.h"

namespace mixwell::models {

/// A population, split at random in two. One half moves while the other, the only one that it can read,
/// stands still. So a move that keeps one chain's target, whatever the others' positions, keeps that of them
/// all.
class Halves {
 public:
  explicit Halves(std::size_t chains);

  void split(Stream& stream);
  /// Gives half 0 or 1 its turn.
  const ChainSet& let_move(std::size_t half, Stream& stream);

  /// A moving chain's `k`th of the other half, from 1, in an order that is random. Throws if there is none.
  [[nodiscard]] std::size_t other(std::size_t chain, double k) const;

 private:
  std::vector<std::size_t> order_;   // the first half, and then the second
  std::vector<std::size_t> ranks_;   // each chain's place in it
  std::vector<std::size_t> shifts_;  // where each chain starts to read the other half
  std::span<const std::size_t> resting_;
  ChainSet all_, moving_;
};

}  // namespace mixwell::models
