#pragma once

#include <string>
#include <vector>

#include "mixwell/models/model.h"

namespace mixwell::invariance {

struct TestTarget {
  std::string name;   // opens the ids of its claims
  std::string place;  // opens messages
  models::ModelDefinition model;
  /// A formula for an exact draw of each parameter. With none, they follow from the model's `~` statements.
  formula::NamedFormulas draws;
};

/// Targets that expose the usual faults. Each has one parameter, x.
[[nodiscard]] std::vector<TestTarget> revealing_targets();

}  // namespace mixwell::invariance
