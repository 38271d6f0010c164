#include "mixwell/finite/laws/evolution.h"

#include <cmath>

#include "mixwell/finite/laws/absorption.h"
#include "mixwell/finite/laws/stationary.h"
#include "mixwell/finite/structure/matrices.h"
#include "mixwell/finite/structure/validation.h"

namespace mixwell::finite {
namespace {

/// The limit of the time averages of a chain's powers, as the product of two thin matrices.
struct Limit {
  explicit Limit(const Dense& transitions)
      : laws(stationary_laws(transitions)),
        ends(laws.rows() == 1 ? Matrix::Ones(transitions.rows(), 1) : absorption(transitions).probabilities) {
  }

  [[nodiscard]] Matrix from(const Matrix& row) const { return product(product(row, ends), laws); }

  Matrix laws;  // a row for each closed class
  Matrix ends;  // the chances of ending in each
};

/// The chain's matrix, squared again and again. Given the limit, it is for rows that have none of that in
/// them, and drops the limit once little else is left, so that rounding does not hide the rest.
class Power {
 public:
  Power(const Dense& transitions, const Limit* limit) : transitions_(transitions), limit_(limit) {}

  void apply(Matrix& row) const {
    row = product(row, matrix());
    if (limit_ != nullptr) row = scale_ * (row - limit_->from(row));
  }

  void square() {
    if (scale_ == 0) return;
    if (limit_ != nullptr && !has_dropped_limit_) drop_limit_if_near();
    if (!has_dropped_limit_) {
      squared_ = two_steps(matrix());
      return;
    }
    // Kept near 1, as products of subnormal numbers are very slow.
    const double largest = squared_.cwiseAbs().maxCoeff();
    scale_ = std::pow(scale_ * largest, 2);
    if (scale_ == 0) return;
    squared_ /= largest;
    squared_ = product(squared_, squared_);
  }

 private:
  void drop_limit_if_near() {
    constexpr double near_in_trace = 0.25;
    constexpr double near_in_each_row = 0.5;
    // The trace mostly shows at once that the chain has not mixed. That of the limit is its rank.
    if (std::abs(matrix().trace() - static_cast<double>(limit_->laws.rows())) > near_in_trace) return;
    Matrix rest = matrix() - product(limit_->ends, limit_->laws);
    has_dropped_limit_ = rest.cwiseAbs().rowwise().sum().maxCoeff() < near_in_each_row;
    if (has_dropped_limit_) squared_.swap(rest);
  }

  [[nodiscard]] Dense matrix() const { return squared_.size() > 0 ? Dense(squared_) : transitions_; }

  const Dense& transitions_;
  const Limit* limit_;
  Matrix squared_;
  double scale_ = 1;
  bool has_dropped_limit_ = false;
};

void advance(Matrix& row, Power power, double steps) {
  // Squaring halves the steps, and costs about as much as an eighth as many steps as there are states.
  constexpr Index states_for_a_step = 8;
  const Index few = 2 * row.size() / states_for_a_step + 1;
  while (steps > static_cast<double>(few)) {
    if (std::fmod(steps, 2) == 1) power.apply(row);
    power.square();
    steps = std::floor(steps / 2);
  }
  for (auto left = static_cast<Index>(steps); left > 0; --left) power.apply(row);
}

/// Calls `use` with the place of each number of steps, and what has become of the row after them.
void for_each_time(const Matrix& start, const Power& power, std::span<const double> times, auto use) {
  Matrix row = start;
  double now = 0;
  for (Index i = 0; i < std::ssize(times); ++i) {
    const double steps = times[i];
    if (!(steps >= 0 && std::isfinite(steps) && steps == std::floor(steps)))
      fail("a number of steps must be a whole number from 0 up, not {}", steps);
    if (steps < now || steps > 0x1p53) {  // from there on a difference may be rounded
      row = start;
      now = 0;
    }
    advance(row, power, steps - now);
    now = steps;
    use(i, row);
  }
}

}  // namespace

Matrix two_steps(const Dense& transitions) {
  Matrix squared = product(transitions, transitions);
  // Otherwise the error in the row sums would double each time.
  const Vector sums = squared.rowwise().sum();
  squared.array().colwise() /= sums.array();
  return squared;
}

Matrix distributions_after(const Dense& transitions, const Vector& start, std::span<const double> steps) {
  Matrix laws(steps.size(), transitions.rows());
  for_each_time(checked_distribution(start, transitions.rows()).transpose(), {transitions, nullptr}, steps,
                [&](Index i, const Matrix& law) { laws.row(i) = law; });
  return laws;
}

Vector distribution_after(const Dense& transitions, const Vector& start, double steps) {
  return distributions_after(transitions, start, {&steps, 1}).transpose();
}

Vector limit_from(const Dense& transitions, const Vector& start) {
  const Matrix law = checked_distribution(start, transitions.rows()).transpose();
  const Limit limit(transitions);
  return (limit.laws.rows() == 1 ? limit.laws : limit.from(law)).transpose();
}

double total_variation(const Vector& a, const Vector& b) {
  if (a.size() != b.size()) fail("the distributions have {} and {} entries", a.size(), b.size());
  return (a - b).lpNorm<1>() / 2;
}

Vector distances_to_stationarity(const Dense& transitions, const Vector& start,
                                 std::span<const double> steps) {
  Matrix difference = checked_distribution(start, transitions.rows()).transpose();
  const Limit limit(transitions);
  // The second time takes away what rounding left the first time.
  for (int pass = 0; pass < 2; ++pass) difference -= limit.from(difference);
  Vector distances(steps.size());
  for_each_time(difference, {transitions, &limit}, steps,
                [&](Index i, const Matrix& row) { distances[i] = row.lpNorm<1>() / 2; });
  return distances;
}

double distance_to_stationarity(const Dense& transitions, const Vector& start, double steps) {
  return distances_to_stationarity(transitions, start, {&steps, 1})[0];
}

}  // namespace mixwell::finite
