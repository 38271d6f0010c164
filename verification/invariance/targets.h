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
  bool has_users_draws = false;  // then a shift may be their fault
  std::string compiled;          // of a Stan model: the JSON by which an experiment names it
};

/// Says how a Stan model can be given exact draws.
[[noreturn]] void refuse_compiled_model(const std::string& place);

/// Targets that expose the usual faults. Each has one parameter, x.
[[nodiscard]] std::vector<TestTarget> revealing_targets();

}  // namespace mixwell::invariance
