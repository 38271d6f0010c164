#include "mixwell/finite/sparse_elimination.h"

#include <numeric>

#include "mixwell/finite/elimination.h"
#include "mixwell/finite/fronts.h"

namespace mixwell::finite {
namespace {

int state_of(const Front& front, Index i) {
  return i < front.count ? front.first + static_cast<int>(i) : front.boundary[i - front.count];
}

Index width_of(const Front& front) { return front.count + std::ssize(front.boundary); }

/// A multifrontal elimination: what is left of a front is added to the front of its first remaining state.
class Elimination {
 public:
  /// With no rows of `steps`, the class is closed, and its last state stays.
  Elimination(const SparseMatrix& moves, const Matrix& steps) : moves_(moves), steps_(steps) {}

  [[nodiscard]] bool run() {
    if (!make_plan()) return false;
    place_.resize(moves_.rows());
    for (int k = 0; k < moves_.rows(); ++k) place_[plan_.order[k]] = k;
    slot_.resize(moves_.rows());
    front_of_.resize(moves_.rows());
    for (int index = 0; index < std::ssize(plan_.fronts); ++index) {
      std::fill_n(front_of_.begin() + plan_.fronts[index].first, plan_.fronts[index].count, index);
    }
    remainders_.resize(plan_.fronts.size());
    for (const Front& front : plan_.fronts) reduce(front);
    return true;
  }

  [[nodiscard]] Weights weights() const {
    Weights all(moves_.rows());
    all[plan_.order.back()] = Wide(1);
    Weights local;
    for (Index index = std::ssize(kept_) - 1; index >= 0; --index) {
      const Front& front = plan_.fronts[index];
      local.resize(width_of(front));
      for (Index i = 0; i < width_of(front); ++i) local[i] = all[plan_.order[state_of(front, i)]];
      restore_weights(kept_[index], local);
      for (Index i = 0; i < front.count; ++i) all[plan_.order[front.first + i]] = local[i];
    }
    return all;
  }

  [[nodiscard]] Matrix totals() const {
    Matrix all = Matrix::Zero(steps_.rows() - 1, moves_.rows());
    for (Index index = std::ssize(kept_) - 1; index >= 0; --index) {
      const Front& front = plan_.fronts[index];
      Matrix local(all.rows(), width_of(front));
      for (Index i = 0; i < local.cols(); ++i) local.col(i) = all.col(plan_.order[state_of(front, i)]);
      restore_totals(kept_[index], local);
      for (Index i = 0; i < front.count; ++i) all.col(plan_.order[front.first + i]) = local.col(i);
    }
    return all;
  }

 private:
  struct Remainder {
    const Front* source;
    Matrix front;
  };

  bool make_plan() {
    if (fits_one_front(moves_)) {
      plan_.order.resize(moves_.rows());
      std::iota(plan_.order.begin(), plan_.order.end(), 0);
      plan_.fronts = {{.first = 0, .count = static_cast<int>(moves_.rows())}};
      return true;
    }
    arrivals_ = transposed(moves_);
    std::optional<Plan> plan = plan_elimination(moves_, arrivals_);
    if (plan) plan_ = std::move(*plan);
    return plan.has_value();
  }

  Matrix assemble(const Front& front) {
    const Index width = width_of(front);
    const Index extra = steps_.rows();
    for (int i = 0; i < width; ++i) slot_[state_of(front, i)] = i;
    Matrix dense = Matrix::Zero(width + extra, width);
    for (Index i = 0; i < front.count; ++i) {
      const int state = plan_.order[front.first + i];
      if (extra > 0) dense.col(i).tail(extra) = steps_.col(state);
      for (Move move(moves_, state); move; ++move) {
        if (const int to = place_[move.col()]; to >= front.first) dense(slot_[to], i) = move.value();
      }
      if (front.boundary.empty()) continue;
      for (Move move(arrivals_, state); move; ++move) {
        if (const int from = place_[move.col()]; from >= front.first) dense(i, slot_[from]) = move.value();
      }
    }
    for (const Remainder& remainder : std::exchange(remainders_[front_of_[front.first]], {})) {
      rows_.clear();
      for (const int state : remainder.source->boundary) rows_.push_back(slot_[state]);
      for (Index row = width; row < width + extra; ++row) rows_.push_back(row);
      for (Index i = 0; i < remainder.front.cols(); ++i) {
        for (Index j = 0; j < remainder.front.rows(); ++j) dense(rows_[j], rows_[i]) += remainder.front(j, i);
      }
    }
    return dense;
  }

  void reduce(const Front& front) {
    Matrix dense = assemble(front);
    const bool closed = steps_.rows() == 0;
    const Index count = closed && front.boundary.empty() ? front.count - 1 : front.count;
    if (!eliminate(dense, count)) {
      throw Unsolved("some states are left with a chance below 1e-308, which double precision cannot hold");
    }
    kept_.emplace_back(dense.topLeftCorner(closed ? count : dense.rows(), closed ? dense.cols() : count));
    if (front.boundary.empty()) return;
    remainders_[front_of_[front.boundary.front()]].push_back(
        {&front, dense.bottomRightCorner(dense.rows() - count, dense.cols() - count)});
  }

  const SparseMatrix& moves_;
  const Matrix& steps_;
  SparseMatrix arrivals_;
  Plan plan_;
  std::vector<int> place_;     // of each state in the order
  std::vector<int> front_of_;  // by place
  std::vector<int> slot_;      // by place: the column in the front at hand
  std::vector<Index> rows_;
  std::vector<std::vector<Remainder>> remainders_;  // by the front that they are added to
  std::vector<Matrix> kept_;
};

}  // namespace

std::optional<Weights> weights_by_elimination(const SparseMatrix& moves) {
  const Matrix no_steps;
  Elimination elimination(moves, no_steps);
  return elimination.run() ? std::optional(elimination.weights()) : std::nullopt;
}

std::optional<Matrix> totals_by_elimination(const SparseMatrix& moves, const Matrix& steps) {
  Elimination elimination(moves, steps);
  return elimination.run() ? std::optional(elimination.totals()) : std::nullopt;
}

}  // namespace mixwell::finite
