#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace mixwell {

/// One of a table of draws.
struct Column {
  enum class Role {
    variable,
    chain,
    iteration,
    row_label,  // has no name
    weight,     // how many draws the row stands for
    warmup,     // 1 in the rows of the warm-up
    divergent,
    tree_depth,
    energy,
    record,  // of the sampler, such as its step size, under a name that a variable could have
    unused,
  };
  std::string name;
  Role role = Role::variable;
  std::vector<double> values;
  bool is_text = false;

  [[nodiscard]] bool holds_no_number() const {
    return std::ranges::all_of(values, [](double x) { return std::isnan(x); });
  }
};

}  // namespace mixwell
