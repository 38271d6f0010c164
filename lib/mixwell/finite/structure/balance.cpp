#include "mixwell/finite/structure/balance.h"

#include "mixwell/finite/structure/matrices.h"

namespace mixwell::finite {
namespace {

/// Fixes the weights along a breadth-first tree, which has the shortest products. Gives none if a move of the
/// tree has no way back.
template <class Moves>
Weights weights_along_tree(const Moves& moves) {
  const Index size = moves.rows();
  Weights weights(size);
  std::vector<bool> reached(size);
  std::vector<Index> queue{0};
  reached[0] = true;
  weights[0] = Wide(1);
  for (std::size_t next = 0; std::ssize(queue) < size; ++next) {
    const Index i = queue.at(next);
    const auto follow = [&](Index j, double chance) {
      if (chance == 0 || reached[j]) return true;
      const double back = moves.coeff(j, i);
      if (back == 0) return false;
      reached[j] = true;
      weights[j] = weights[i] * Wide(chance) / Wide(back);
      queue.push_back(j);
      return true;
    };
    if constexpr (std::is_same_v<Moves, Dense>) {
      for (Index j = 0; j < size; ++j) {
        if (!follow(j, moves(i, j))) return {};
      }
    } else {
      for (Move move(moves, i); move; ++move) {
        if (!follow(move.col(), move.value())) return {};
      }
    }
  }
  return weights;
}

void compare_flows(Balance& balance, Index i, Index j, double chance, double back) {
  const Weights& weights = balance.weights;
  const Wide ratio = weights[i] * Wide(chance) / (weights[j] * Wide(back));
  balance.defect = std::max(balance.defect, std::abs(ratio.narrow() - 1));
}

}  // namespace

Balance find_balance(const SparseMatrix& moves) {
  Balance balance{.weights = weights_along_tree(moves), .defect = 0};
  if (balance.weights.empty()) return {.defect = 1};
  // The rows are taken in order, so the way back is always the first move of its row that is not yet paired.
  const int* const starts = moves.outerIndexPtr();
  const int* const targets = moves.innerIndexPtr();
  std::vector<int> unpaired(starts, starts + moves.rows());
  for (int i = 0; i < moves.rows() && balance.holds(); ++i) {
    for (int move = unpaired[i]; move < starts[i + 1]; ++move) {
      const int j = targets[move];
      if (j == i) continue;
      const int back = unpaired[j]++;
      if (j < i || back == starts[j + 1] || targets[back] != i) return {.defect = 1};
      compare_flows(balance, i, j, moves.valuePtr()[move], moves.valuePtr()[back]);
    }
  }
  return balance;
}

Balance find_balance(const Dense& moves) {
  Balance balance{.weights = weights_along_tree(moves), .defect = 0};
  if (balance.weights.empty()) return {.defect = 1};
  in_tiles(moves.rows(), moves.cols(), [&](Index i, Index j) {
    if (i >= j || !balance.holds()) return;
    if (moves(i, j) > 0 && moves(j, i) > 0) return compare_flows(balance, i, j, moves(i, j), moves(j, i));
    if (moves(i, j) != moves(j, i)) balance.defect = 1;
  });
  return balance;
}

}  // namespace mixwell::finite
