#pragma once

// Chains for the tests.

#include <gmock/gmock.h>

#include <random>
#include <vector>

#include "mixwell/finite/structure/types.h"
#include "mixwell/finite/structure/validation.h"

namespace mixwell::finite::testing {

/// Matches a matrix or vector whose entries, row by row, are near `expected`.
MATCHER_P2(Near, expected, tolerance, "") {
  if (arg.size() != std::ssize(expected)) return false;
  for (Index n = 0; n < arg.size(); ++n) {
    const double value = arg(n / arg.cols(), n % arg.cols());
    if (value != expected[n] && !(std::abs(value - expected[n]) <= tolerance)) {
      *result_listener << "entry " << n << " is off by " << value - expected[n];
      return false;
    }
  }
  return true;
}

inline auto Is(const std::vector<double>& expected, double tolerance = 1e-14) {
  return Near(expected, tolerance);
}

inline Vector vector(const std::vector<double>& values) {
  return Eigen::Map<const Vector>(values.data(), std::ssize(values));
}

/// Builds the walk on a weighted graph.
class Graph {
 public:
  explicit Graph(int size) : size_(size) {}

  void link(int from, int to, double weight = 1) { links_.emplace_back(from, to, weight); }

  /// Links round `count` states from `first` on, in a random order, both ways if `back` is positive. Cycles
  /// keep the flow into each state equal to the flow out, so the stationary law is the share of the weight.
  void cycle(int first, int count, double weight, double back = 0) {
    std::vector<int> order(count);
    for (int i = 0; i < count; ++i) {
      order[i] = first + i;
      std::swap(order[i], order[bits_() % (i + 1)]);
    }
    for (int i = 0; i < count; ++i) {
      link(order[i], order[(i + 1) % count], weight);
      if (back > 0) link(order[(i + 1) % count], order[i], back);
    }
  }

  [[nodiscard]] SparseMatrix walk() const {
    SparseMatrix weights(size_, size_);
    weights.setFromTriplets(links_.begin(), links_.end());
    normalise_rows(weights);
    return weights;
  }

  [[nodiscard]] std::vector<double> shares() const {
    std::vector<double> shares(size_);
    long double total = 0;
    for (const auto& each : links_) total += each.value();
    for (const auto& each : links_) shares[each.row()] += static_cast<double>(each.value() / total);
    return shares;
  }

 private:
  int size_;
  std::vector<Eigen::Triplet<double>> links_;
  std::mt19937 bits_;
};

/// Steps up and down with fixed weights, and stays put instead of leaving the ends.
inline Graph queue(int size, double up, double down) {
  Graph graph(size);
  for (int i = 0; i < size; ++i) {
    graph.link(i, std::min(i + 1, size - 1), up);
    graph.link(i, std::max(i - 1, 0), down);
  }
  return graph;
}

}  // namespace mixwell::finite::testing
