#include "mixwell/finite/laws/autocorrelation.h"

#include <numeric>

#include "mixwell/finite/laws/elimination.h"
#include "mixwell/finite/laws/evolution.h"
#include "mixwell/finite/structure/matrices.h"
#include "mixwell/finite/structure/validation.h"

namespace mixwell::finite {
namespace {

/// The expected totals of the rewards until the last state is reached, given the front in which all the
/// others are eliminated.
Vector totals_until_last(const Matrix& front, Vector rewards) {
  const Index last = front.cols() - 1;
  for (Index k = 0; k < last; ++k)
    rewards[k] = (rewards[k] + front.col(k).head(k).dot(rewards.head(k))) / front(k, k);
  rewards[last] = 0;
  for (Index k = last - 1; k >= 0; --k) rewards[k] += front.col(k).tail(last - k).dot(rewards.tail(last - k));
  return rewards;
}

/// The variance of the total from the next state on, averaged over the present one.
double variance_of_one_step(const Dense& transitions, const Vector& law, const Vector& totals) {
  double sum = 0;
  for_each_row(transitions, [&](Index i, std::span<const double> row) {
    const auto chances = Vector::Map(row.data(), std::ssize(row));
    const Vector shifted = totals.array() - totals[std::ranges::max_element(row) - row.begin()];
    sum += law[i] * chances.dot((shifted.array() - chances.dot(shifted)).square().matrix());
  });
  return sum;
}

}  // namespace

double integrated_time(const Dense& transitions, const Vector& law, const Vector& values) {
  const Index size = transitions.rows();
  if (values.size() != size) fail("there are {} values, but the chain has {} states", values.size(), size);
  const Vector given = checked_distribution(law, size);
  // Returns to the likeliest state are the shortest, so the least cancels on the way.
  std::vector<Index> order(size);
  std::iota(order.begin(), order.end(), 0);
  std::swap(order[std::max_element(given.begin(), given.end()) - given.begin()], order.back());
  Matrix front(size, size);
  in_tiles(size, size, [&](Index i, Index j) { front(i, j) = transitions(order[j], order[i]); });
  if (eliminate(front, size - 1) < size - 1)
    fail("some states never lead to state {}, so the law is not the chain's one stationary law",
         order.back() + 1);

  // A stiff chain would magnify any error in the given law, so it is found again.
  Weights weights(size);
  weights.back() = Wide(1);
  restore_weights(front.topRows(size - 1), weights);
  const Vector exact = normalised(weights)(order);  // the order is its own inverse
  constexpr double furthest_law = 0.05;
  if (const double distance = total_variation(exact, given); distance > furthest_law)
    fail("the law is {:.2g} from the stationary one in total variation; give stationary(P)", distance);

  Vector centred = values.array() - values[order.back()];
  centred.array() -= exact.dot(centred);
  const Vector totals = totals_until_last(front, centred(order))(order);
  const Vector weighted = exact.cwiseProduct(centred);
  const double variance = weighted.dot(centred);
  const double time = 2 * weighted.dot(totals) / variance - 1;
  // That subtraction leaves few digits where the chain nearly alternates. The other form has no negative
  // term.
  constexpr double nearly_alternating = 1e-3;
  return time < nearly_alternating ? variance_of_one_step(transitions, exact, totals) / variance : time;
}

}  // namespace mixwell::finite
