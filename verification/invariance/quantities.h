#pragma once

// What a test of invariance looks at, and the scales that exact draws give it.

#include <array>

#include "verification/invariance/exact_draws.h"

namespace mixwell {

/// A function of a standardised quantity, whose average is compared with that of exact draws.
struct Feature {
  const char* name;
  const char* formula;  // {0} stands for the quantity
  double (*of)(double);
};
extern const std::array<Feature, 4> features;

/// An element of a parameter, or the log density of one `~` statement.
struct Quantity {
  std::string label;
  std::string formula;  // less its median, in units of its spread, and cut off so that no tail is heavy
  bool is_parameter = false;
  std::array<double, features.size()> sds{};  // of its features; 0 for one that never varies
};

/// Beyond this many elements of parameters, an evenly spaced choice is tested.
inline constexpr std::size_t most_tested_elements = 64;

/// `joint` has the simulated data among its parameters; `moved` names those that the sampler moves. The
/// scales come from a pilot sample of fixed seed. They affect a test's power, and never its truth.
[[nodiscard]] std::vector<Quantity> choose_quantities(models::Model& joint, const ExactDraws& exact,
                                                      const std::vector<std::string>& moved,
                                                      const std::string& place);

}  // namespace mixwell
