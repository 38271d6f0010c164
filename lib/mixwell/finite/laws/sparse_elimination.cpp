#include "mixwell/finite/laws/sparse_elimination.h"

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>

#include "mixwell/finite/laws/elimination.h"
#include "mixwell/finite/laws/fronts.h"
#include "mixwell/finite/structure/matrices.h"

namespace mixwell::finite {
namespace {

int state_of(const Front& front, Index i) {
  return i < front.count ? front.first + static_cast<int>(i) : front.boundary[i - front.count];
}

Index width_of(const Front& front) { return front.count + std::ssize(front.boundary); }

// What is kept of a front once `count` of its states are eliminated.
using Keep = Matrix (*)(Matrix& dense, Index count);

Matrix moves_in(Matrix& dense, Index count) {
  // A last front may be most of the memory, and its last row does no harm.
  return count + 1 == dense.rows() ? std::move(dense) : Matrix(dense.topRows(count));
}
Matrix moves_out(Matrix& dense, Index count) {
  return count == dense.cols() ? std::move(dense) : Matrix(dense.leftCols(count));
}

/// With I - S = (I - L) D (I - L)ᵀ, this has D on its diagonal and L below.
Matrix symmetric_factor(Matrix& dense, Index count) {
  Matrix factor = dense.leftCols(count);
  for (Index k = 0; k < count; ++k) {
    for (Index i = k + 1; i < dense.rows(); ++i)
      factor(i, k) = std::sqrt(dense(k, i) / dense(k, k) * dense(i, k));
  }
  return factor;
}

/// A multifrontal elimination: what is left of a front is added to the front of its first remaining state.
class Elimination {
 public:
  /// With no rows of `steps`, the class is closed, and its last state stays.
  Elimination(const SparseMatrix& moves, const Matrix& steps, Keep keep)
      : moves_(moves),
        steps_(steps),
        keep_(keep),
        order_(moves.rows()),
        place_(moves.rows()),
        front_of_(moves.rows()),
        slot_(moves.rows()) {
    std::iota(order_.begin(), order_.end(), 0);
    if (fits_one_front(moves)) return;
    arrivals_ = transposed(moves);
    order_ = minimum_degree_order(moves);
  }

  void put_last(Index state) {
    const auto place = std::ranges::find(order_, state);
    std::rotate(place, place + 1, order_.end());
  }

  /// Under a strong drift, a state may be too likely to be left for those after it. It is then put last.
  [[nodiscard]] bool run() {
    constexpr int most_tries = 5;
    for (int tries = 0; tries < (steps_.rows() == 0 ? most_tries : 1); ++tries) {
      if (!make_plan()) return false;
      const std::optional<Index> stuck = reduce_all();
      if (!stuck) return true;
      put_last(order_[*stuck]);
    }
    throw Unsolved("some states are left with a chance below 1e-308, which double precision cannot hold");
  }

  [[nodiscard]] Weights weights() const {
    Weights all(moves_.rows());
    all[order_.back()] = Wide(1);
    Weights local;
    for (Index index = std::ssize(kept_) - 1; index >= 0; --index) {
      const Front& front = fronts_[index];
      local.resize(width_of(front));
      for (Index i = 0; i < width_of(front); ++i) local[i] = all[order_[state_of(front, i)]];
      restore_weights(kept_[index].topRows(front.count - (front.boundary.empty() ? 1 : 0)), local);
      for (Index i = 0; i < front.count; ++i) all[order_[front.first + i]] = local[i];
    }
    return all;
  }

  [[nodiscard]] Matrix totals() const {
    Matrix all = Matrix::Zero(steps_.rows() - 1, moves_.rows());
    for (Index index = std::ssize(kept_) - 1; index >= 0; --index) {
      const Front& front = fronts_[index];
      Matrix local(all.rows(), width_of(front));
      for (Index i = 0; i < local.cols(); ++i) local.col(i) = all.col(order_[state_of(front, i)]);
      restore_totals(kept_[index], local);
      for (Index i = 0; i < front.count; ++i) all.col(order_[front.first + i]) = local.col(i);
    }
    return all;
  }

  void solve(Vector& x) const {
    Vector ordered = x(order_);
    Vector local(x.size());
    const auto in_front = [&](Index index, auto work) {
      const Front& front = fronts_[index];
      for (Index i = 0; i < width_of(front); ++i) local[i] = ordered[state_of(front, i)];
      work(kept_[index]);
      for (Index i = 0; i < width_of(front); ++i) ordered[state_of(front, i)] = local[i];
    };
    for (Index index = 0; index < std::ssize(kept_); ++index) {
      in_front(index, [&](const Matrix& factor) {
        for (Index k = 0, later = factor.rows() - 1; k < factor.cols(); ++k, --later) {
          local.segment(k + 1, later) += local[k] * factor.col(k).tail(later);
        }
      });
    }
    ordered[x.size() - 1] = 0;
    for (Index index = std::ssize(kept_) - 1; index >= 0; --index) {
      in_front(index, [&](const Matrix& factor) {
        for (Index k = factor.cols() - 1, later = factor.rows() - k - 1; k >= 0; --k, ++later) {
          local[k] = local[k] / factor(k, k) + local.segment(k + 1, later).dot(factor.col(k).tail(later));
        }
      });
    }
    x(order_) = ordered;
  }

 private:
  struct Remainder {
    const Front* source;
    Matrix front;
  };

  bool make_plan() {
    const int size = static_cast<int>(moves_.rows());
    for (int k = 0; k < size; ++k) place_[order_[k]] = k;
    auto fronts = fits_one_front(moves_) ? std::vector{Front{.first = 0, .count = size}}
                                         : plan_fronts(moves_, arrivals_, order_, place_);
    if (!fronts) return false;
    fronts_ = std::move(*fronts);
    for (int index = 0; index < std::ssize(fronts_); ++index) {
      std::fill_n(front_of_.begin() + fronts_[index].first, fronts_[index].count, index);
    }
    return true;
  }

  Matrix assemble(const Front& front) {
    const Index width = width_of(front);
    const Index extra = steps_.rows();
    for (int i = 0; i < width; ++i) slot_[state_of(front, i)] = i;
    Matrix dense = Matrix::Zero(width + extra, width);
    for (Index i = 0; i < front.count; ++i) {
      const int state = order_[front.first + i];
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

  /// Returns the place of a state that could not be eliminated, if there is one.
  std::optional<Index> reduce_all() {
    const bool closed = steps_.rows() == 0;
    kept_.clear();
    remainders_.assign(fronts_.size(), {});
    for (const Front& front : fronts_) {
      Matrix dense = assemble(front);
      const Index count = closed && front.boundary.empty() ? front.count - 1 : front.count;
      if (const Index done = eliminate(dense, count); done < count) return front.first + done;
      if (!front.boundary.empty()) {
        remainders_[front_of_[front.boundary.front()]].push_back(
            {&front, dense.bottomRightCorner(dense.rows() - count, dense.cols() - count)});
      }
      kept_.push_back(keep_(dense, count));
    }
    return std::nullopt;
  }

  const SparseMatrix& moves_;
  const Matrix& steps_;
  Keep keep_;
  SparseMatrix arrivals_;
  std::vector<int> order_;
  std::vector<Front> fronts_;
  std::vector<int> place_;     // of each state in the order
  std::vector<int> front_of_;  // by place
  std::vector<int> slot_;      // by place: the column in the front at hand
  std::vector<Index> rows_;
  std::vector<std::vector<Remainder>> remainders_;  // by the front that they are added to
  std::vector<Matrix> kept_;
};

const Matrix no_steps;

}  // namespace

std::optional<Weights> weights_by_elimination(const SparseMatrix& moves) {
  Elimination elimination(moves, no_steps, moves_in);
  return elimination.run() ? std::optional(elimination.weights()) : std::nullopt;
}

std::optional<Matrix> totals_by_elimination(const SparseMatrix& moves, const Matrix& steps) {
  Elimination elimination(moves, steps, moves_out);
  return elimination.run() ? std::optional(elimination.totals()) : std::nullopt;
}

std::function<void(Vector&)> solver_by_elimination(const SparseMatrix& moves, Index likeliest) {
  const auto elimination = std::make_shared<Elimination>(moves, no_steps, symmetric_factor);
  elimination->put_last(likeliest);
  if (!elimination->run()) return {};
  return [elimination](Vector& x) { elimination->solve(x); };
}

}  // namespace mixwell::finite
