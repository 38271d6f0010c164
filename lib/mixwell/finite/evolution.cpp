#include "mixwell/finite/evolution.h"

#include "mixwell/finite/absorption.h"
#include "mixwell/finite/matrices.h"
#include "mixwell/finite/stationary.h"
#include "mixwell/finite/validation.h"

namespace mixwell::finite {

Vector distribution_after(const Dense& transitions, const Vector& start, std::uint64_t steps) {
  Matrix law = checked_distribution(start, transitions.rows()).transpose();
  Matrix squared;
  const auto power = [&] { return squared.size() > 0 ? Dense(squared) : transitions; };
  // Squaring halves the steps, and costs about as much as an eighth as many steps as there are states.
  for (const std::uint64_t few = transitions.rows() / 4 + 1; steps > few; steps /= 2) {
    if (steps % 2 == 1) law = product(law, power());
    squared = product(power(), power());
    // Otherwise the error in the row sums would double each time.
    const Vector sums = squared.rowwise().sum();
    squared.array().colwise() /= sums.array();
  }
  for (; steps > 0; --steps) law = product(law, power());
  return law.transpose();
}

Vector limit_from(const Dense& transitions, const Vector& start) {
  const Matrix law = checked_distribution(start, transitions.rows()).transpose();
  const Matrix laws = stationary_laws(transitions);
  if (laws.rows() == 1) return laws.transpose();
  return product(product(law, absorption(transitions).probabilities), laws).transpose();
}

double total_variation(const Vector& a, const Vector& b) {
  if (a.size() != b.size()) fail("the distributions have {} and {} entries", a.size(), b.size());
  return (a - b).lpNorm<1>() / 2;
}

double distance_to_stationarity(const Dense& transitions, const Vector& start, std::uint64_t steps) {
  return total_variation(distribution_after(transitions, start, steps), limit_from(transitions, start));
}

}  // namespace mixwell::finite
