#include "mixwell/finite/laws/fronts.h"

#include <Eigen/OrderingMethods>
#include <algorithm>
#include <cmath>
#include <utility>

namespace mixwell::finite {
namespace {

constexpr double most_operations = 4e11;
constexpr double most_entries = 1.3e8;
constexpr Index small_front = 8;

template <class Visit>
void for_neighbours(const SparseMatrix& moves, const SparseMatrix& arrivals, Index state, Visit visit) {
  for (Move move(moves, state); move; ++move) visit(move.index());
  for (Move move(arrivals, state); move; ++move) visit(move.index());
}

}  // namespace

std::vector<int> minimum_degree_order(const SparseMatrix& moves) {
  // Eigen puts a state without a diagonal entry last.
  Eigen::SparseMatrix<char> links(moves.rows(), moves.rows());
  links.reserve(moves.nonZeros() + moves.rows());
  for (Index i = 0; i < moves.rows(); ++i) {
    links.startVec(i);
    Move move(moves, i);
    for (; move && move.col() < i; ++move) links.insertBack(move.col(), i) = 1;
    if (!move || move.col() > i) links.insertBack(i, i) = 1;
    for (; move; ++move) links.insertBack(move.col(), i) = 1;
  }
  links.finalize();
  Eigen::AMDOrdering<int>::PermutationType order;
  Eigen::AMDOrdering<int>()(links, order);
  return {order.indices().begin(), order.indices().end()};
}

bool fits_one_front(const SparseMatrix& moves) {
  constexpr Index always_one_front = 64;  // states
  constexpr Index sparsest_front = 16;    // one entry in so many
  return moves.rows() <= always_one_front || moves.nonZeros() * sparsest_front >= moves.rows() * moves.rows();
}

Index tangle(const SparseMatrix& moves, const SparseMatrix& arrivals, Index enough) {
  constexpr int unseen = -1;
  constexpr int hub = -2;  // eliminated last at little cost, though it is near everything
  const Index size = moves.rows();
  const auto hub_degree = static_cast<Index>(10 * std::sqrt(size));
  std::vector<int> parent(size, unseen);
  for (Index i = 0; i < size; ++i) {
    if (std::max(moves.row(i).nonZeros(), arrivals.row(i).nonZeros()) > hub_degree) parent[i] = hub;
  }
  Index most = 0;
  std::vector<int> level;
  std::vector<int> next;
  for (int root = 0; root < size; ++root) {
    if (parent[root] != unseen) continue;
    parent[root] = root;
    for (level = {root}; !level.empty(); level.swap(next)) {
      next.clear();
      Index cycles = 0;
      for (const int state : level) {
        for_neighbours(moves, arrivals, state, [&](int other) {
          if (parent[other] == unseen) {
            parent[other] = state;
            next.push_back(other);
          }
          cycles +=
              other != state && parent[other] != hub && parent[other] != state && parent[state] != other;
        });
        if (cycles >= enough) return enough;
      }
      most = std::max(most, cycles);
    }
  }
  return most;
}

std::optional<std::vector<Front>> plan_fronts(const SparseMatrix& moves, const SparseMatrix& arrivals,
                                              const std::vector<int>& order, const std::vector<int>& place) {
  const int size = static_cast<int>(moves.rows());
  std::vector<Front> fronts;
  std::vector<std::vector<int>> children(size);  // the fronts whose boundary starts with a state
  std::vector<int> seen_by(size, -1);
  std::vector<int> members;
  double operations = 0;
  double entries = 0;
  for (int first = 0, k = 0; first < size; first = k) {
    const auto include = [&](int state) {
      if (state >= k && std::exchange(seen_by[state], first) != first) members.push_back(state);
    };
    // The next state joins if the front holds it and all its links already, or is still small.
    for (members.clear(), include(first); k < size && seen_by[k] == first; ++k) {
      const Index before = std::ssize(members);
      for_neighbours(moves, arrivals, order[k], [&](int other) { include(place[other]); });
      for (const int child : children[k]) std::ranges::for_each(fronts[child].boundary, include);
      if (k > first && std::ssize(members) > std::max(before, small_front)) {
        members.resize(before);
        break;
      }
    }
    const auto width = static_cast<double>(members.size());
    std::erase_if(members, [&](int state) { return state < k; });
    std::ranges::sort(members);
    if (!members.empty()) children[members.front()].push_back(static_cast<int>(fronts.size()));
    fronts.push_back({first, k - first, members});
    constexpr double work_of_assembly = 20;  // for each entry of a front
    operations += (std::pow(width, 3) - std::pow(members.size(), 3)) / 3 + work_of_assembly * width * width;
    entries += width * (k - first);
    if (operations > most_operations || entries + width * width > most_entries) return std::nullopt;
  }
  return fronts;
}

}  // namespace mixwell::finite
