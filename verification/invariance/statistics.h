#pragma once

// What the test looks at, and the scales that exact draws give it.

#include <array>

#include "verification/invariance/exact_draws.h"

namespace mixwell::invariance {

/// A function of a standardised quantity z, or of two, whose mean a correct sampler keeps.
enum class Feature {
  mean,      // z
  variance,  // z^2
  width,     // |z|
  skew,      // z |z|
  lower_tail,
  upper_tail,
  far_lower_tail,
  far_upper_tail,
  product,       // z z'
  size_product,  // |z z'|
};
inline constexpr std::size_t features_of_one = 8;

[[nodiscard]] const char* name_of(Feature feature);
[[nodiscard]] inline bool is_tail(Feature feature) {
  return feature >= Feature::lower_tail && feature <= Feature::far_upper_tail;
}

/// A number that follows from the state.
struct Quantity {
  /// Of z, so that no tail is heavy.
  static constexpr double cut_off = 4;
  enum class Kind { element, log_density, sum };  // the sum is that of the elements' z

  Kind kind = Kind::element;
  std::string label;       // "x[2]", "log-density-of-y"
  std::size_t source = 0;  // the place in the state, or among the terms
  double centre = 0, spread = 0;
  std::array<double, 4> tails{};  // where each begins

  [[nodiscard]] double standardised(double value) const {
    return std::min(std::max((value - centre) * (1 / spread), -cut_off), cut_off);
  }
};

struct Statistic {
  Feature feature = Feature::mean;
  std::size_t quantity = 0, partner = 0;  // they differ in a product
  std::size_t slot = 0;                   // among the sums of a Meter
  double sd = 0;
  double extreme = 0;  // the furthest that one value lay from the mean, in sds
};

/// The scales come from a pilot sample of fixed seed. They affect a test's power, and never its truth.
struct Statistics {
  Statistics() = default;
  /// `moved` are the variables that the sampler moves. Whatever never varies is left out.
  Statistics(const ExactDraws& exact, const std::vector<std::size_t>& moved, const std::string& place);

  [[nodiscard]] std::size_t slots() const { return quantities.size() * features_of_one + 2 * pairs.size(); }

  std::vector<Quantity> quantities;  // the elements come first
  std::size_t elements = 0;
  std::vector<std::pair<std::size_t, std::size_t>> pairs;  // of elements
  std::vector<Statistic> all;
  std::vector<double> outlying_state;  // a draw of rather low density
};

/// Adds up the statistics of a fixed number of states at a time.
class Meter {
 public:
  Meter(const ExactDraws& exact, const Statistics& statistics, std::size_t states);

  /// `states` are indexed [element][state].
  void add(const double* states);

  /// Of all that were added, by slot.
  [[nodiscard]] std::vector<double> means() const;
  /// The states that had no finite log density.
  [[nodiscard]] std::size_t outside() const { return outside_; }
  /// A quantity's z in the latest states.
  [[nodiscard]] std::span<const double> z(std::size_t quantity) const {
    return {&z_[quantity * states_], states_};
  }

 private:
  const Statistics& statistics_;
  std::size_t states_, added_ = 0, outside_ = 0;
  formula::Tape tape_;
  simd::Buffer terms_, z_, sum_of_z_;
  simd::Buffer parts_;  // of each slot's sum
};

}  // namespace mixwell::invariance
