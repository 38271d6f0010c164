#pragma once

// A sampler of the kind `steps`, as it is written.

#include "mixwell/models/runs/run.h"

namespace mixwell::models {

struct Statement {
  enum class Kind { assignment, sampler, choice, while_loop, for_loop };

  Kind kind = Kind::assignment;
  Formula formula;      // the update, the condition or the range; of a sampler, only its place counts
  std::string counter;  // of a `for`
  std::vector<Statement> body, otherwise;
  std::function<Sampler(SamplerScope&)> sampler;
};

struct StepsDefinition {
  std::string place;
  NamedFormulas settings, tuned, state;
  std::vector<Statement> updates;
  std::vector<std::size_t> parameters;  // those that make up `position`
  Lengths lengths;
  formula::UserFunctions functions;
};

}  // namespace mixwell::models
