#pragma once

#include "mixwell/models/steps/statement.h"

namespace mixwell::models {

/// What the formulas of a definition mention. It decides what their names mean, so it comes before compiling.
struct Usage {
  explicit Usage(const StepsDefinition& definition);

  std::map<std::string, std::size_t> assigned;  // and in how many updates
  std::set<std::string> read;
  bool asks_target = false;  // it calls a function of the run's own target
  bool asks_gradients = false;
  bool reads_others = false;
  bool branches = false;
};

/// The name on the left of `x = ...` or `x[i] ~ ...`. Null if the formula is no update.
[[nodiscard]] const formula::Syntax* assigned_name(const Formula& update);

}  // namespace mixwell::models
