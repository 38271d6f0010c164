#include "mixwell/finite/balance.h"

namespace mixwell::finite {

Balance find_balance(const SparseMatrix& moves) {
  const Index size = moves.rows();
  Balance balance{.weights = Weights(size), .defect = 0};
  Weights& weights = balance.weights;
  std::vector<bool> reached(size);
  std::vector<Index> queue{0};
  reached[0] = true;
  weights[0] = Wide(1);
  for (Move move(moves, 0); move; ++move) {
    // Most chains that are not reversible show it at once, before the cost of transposing them.
    if (moves.coeff(move.col(), 0) == 0) return {.defect = 1};
  }
  const SparseMatrix arrivals = transposed(moves);
  // A breadth-first tree fixes the weights, with the shortest products; the other moves check them.
  for (std::size_t next = 0; next < queue.size() && balance.holds(); ++next) {
    const Index i = queue[next];
    Move out(moves, i);
    for (Move back(arrivals, i); out && back && out.col() == back.col(); ++out, ++back) {
      const Index j = out.col();
      const Wide balancing = weights[i] * Wide(out.value()) / Wide(back.value());
      if (reached[j]) {
        balance.defect = std::max(balance.defect, std::abs((balancing / weights[j]).narrow() - 1));
      } else {
        reached[j] = true;
        weights[j] = balancing;
        queue.push_back(j);
      }
    }
    if (out) return {.defect = 1};
  }
  return balance;
}

}  // namespace mixwell::finite
