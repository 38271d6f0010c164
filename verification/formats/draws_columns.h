#pragma once

// What the columns and the words in a table of draws mean, in the spellings of Stan, R, ArviZ and NumPyro.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mixwell {

struct Column {
  enum class Role {
    variable,
    chain,
    iteration,
    row_label,  // has no name
    divergent,
    tree_depth,
    energy,
    unused,  // text, or another record of the sampler, such as its step size
  };
  std::string name;
  Role role = Role::variable;
  std::vector<double> values;
  bool is_text = false;

  [[nodiscard]] bool holds_no_number() const;
};

/// `from_stan` says that comments have shown the file to be Stan's, where only names in `__` are special.
[[nodiscard]] std::vector<Column> columns_named(const std::vector<std::string>& header, bool from_stan);

/// A missing value (NA, an empty cell) as NaN, true as 1 and false as 0.
[[nodiscard]] std::optional<double> word_value(std::string_view cell);

}  // namespace mixwell
