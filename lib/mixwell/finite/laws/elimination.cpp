#include "mixwell/finite/laws/elimination.h"

#include <array>
#include <limits>

#include "mixwell/finite/structure/matrices.h"
#include "mixwell/simd/matrix.h"

namespace mixwell::finite {
namespace {

struct Range {
  Index begin, end;

  [[nodiscard]] std::size_t size() const { return end - begin; }
  /// Where it can, the cut leaves whole tiles of the matrix product on its left.
  [[nodiscard]] Index middle() const {
    constexpr std::array<Index, 3> tile_sizes{96, 32, 8};
    const Index half = (end - begin) / 2;
    for (const Index tile : tile_sizes) {
      if (half >= tile) return begin + half / tile * tile;
    }
    return begin + half;
  }
};

/// Adds the moves from the states `from` to the rows `to` that pass through the eliminated states `via`.
void reroute(Matrix& front, Range from, Range via, Range to) {
  const std::size_t stride = front.rows();
  const auto corner = [&](Range rows, Range columns) {
    return front.data() + rows.begin + columns.begin * stride;
  };
  simd::multiply_add({corner(to, from), to.size(), from.size(), stride},
                     {corner(to, via), to.size(), via.size(), stride},
                     {corner(via, from), via.size(), from.size(), stride});
}

/// The same for the moves that end among the states `via` themselves.
void reroute_within(Matrix& front, Range from, Range via) {
  constexpr std::size_t too_few_for_a_product = 4;
  if (via.size() <= too_few_for_a_product) {
    for (Index i = from.begin; i < from.end; ++i) {
      for (Index k = via.begin; k < via.end; ++k) {
        for (Index j = k + 1; j < via.end; ++j) front(j, i) += front(j, k) * front(k, i);
      }
    }
    return;
  }
  const Index middle = via.middle();
  reroute_within(front, from, {via.begin, middle});
  reroute(front, from, {via.begin, middle}, {middle, via.end});
  reroute_within(front, from, {middle, via.end});
}

void bypass(Matrix& front, Range from, Range via) {
  if (from.size() == 0) return;
  reroute_within(front, from, via);
  reroute(front, from, via, {via.end, front.rows()});
}

/// Halving the states turns nearly all the work into large matrix products. Returns where it stopped.
Index eliminate_range(Matrix& front, Range states) {
  if (states.size() == 1) {
    const Index k = states.begin;
    const Index destinations = std::min(front.rows(), front.cols() + 1) - k - 1;
    const double leaving = front(k, k) = front.col(k).segment(k + 1, destinations).sum();
    if (leaving < std::numeric_limits<double>::min()) return k;
    front.col(k).tail(front.rows() - k - 1) /= leaving;
    return k + 1;
  }
  const Index middle = states.middle();
  if (const Index stop = eliminate_range(front, {states.begin, middle}); stop < middle) return stop;
  bypass(front, {middle, states.end}, {states.begin, middle});
  return eliminate_range(front, {middle, states.end});
}

}  // namespace

Index eliminate(Matrix& front, Index count) {
  if (count == 0) return 0;
  const Index stop = eliminate_range(front, {0, count});
  if (stop == count) bypass(front, {count, front.cols()}, {0, count});
  return stop;
}

void restore_weights(const Dense& top, std::span<Wide> weights) {
  for (Index i = top.cols() - 1; i >= 0; --i) {
    if (i < top.rows()) weights[i] = weights[i] / Wide(top(i, i));
    const Wide weight = weights[i];
    for (Index k = 0; k < std::min(i, top.rows()); ++k) {
      if (top(k, i) > 0) weights[k] += weight * Wide(top(k, i));
    }
  }
}

void restore_totals(const Dense& left, Matrix& totals) {
  for (Index k = left.cols() - 1; k >= 0; --k) {
    const Index later = totals.cols() - k - 1;
    totals.col(k) =
        left.col(k).tail(totals.rows()) + product(totals.rightCols(later), left.col(k).segment(k + 1, later));
  }
}

}  // namespace mixwell::finite
