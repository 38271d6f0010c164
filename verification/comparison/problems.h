#pragma once

// The targets of a comparison, as JSON that names no other file but a compiled model's.

#include "verification/formats/json/reference.h"

namespace mixwell::comparison {

struct Problem {
  std::string name;  // unique in a comparison, and fit for a file
  std::string title;
  std::string json;
  std::vector<std::string> parameters;
  std::vector<Answer> reference;  // each with a mean and an sd; empty if the truth is not known
};

/// `targets` are files, or names from the built-in set; none means all of that. `data` and `references` have
/// a file for each target, or are empty. A reference is otherwise sought in NAME.reference.json.
[[nodiscard]] std::vector<Problem> read_problems(std::vector<std::string> targets,
                                                 const std::vector<std::string>& data,
                                                 const std::vector<std::string>& references);

struct BuiltInTarget {
  const char *name, *model, *reference;
};
/// Those in experiments/targets/ that have a reference. The build writes this function.
[[nodiscard]] std::vector<BuiltInTarget> built_in_targets();

}  // namespace mixwell::comparison
