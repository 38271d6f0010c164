#pragma once

// Writes the experiment behind `mixwell test-sampler`. docs/test-sampler.md explains it.

#include <string>
#include <vector>

#include "mixwell/models/model.h"
#include "verification/formats/json/field.h"

namespace mixwell {

struct TestTarget {
  std::string name;   // opens the ids of its claims
  std::string place;  // opens messages
  models::ModelDefinition model;
};

struct InvarianceTest {
  static constexpr double usual_tolerance = 0.005;
  static constexpr std::size_t draws_after_start = 16;

  Field sampler;                       // an object
  double tolerance = usual_tolerance;  // in standard deviations of each statistic
  std::size_t thin = 1;

  /// As JSON text that names no other file. Throws if there are no exact draws from the target.
  [[nodiscard]] std::string experiment(const TestTarget& target) const;
};

/// How the ids of the claims end that are not about invariance.
inline constexpr std::string_view moves_suffix = ".moves";
inline constexpr std::string_view finite_suffix = "/finite";

/// Targets that expose the usual faults. Each has one parameter, x.
[[nodiscard]] std::vector<TestTarget> revealing_targets();

}  // namespace mixwell
