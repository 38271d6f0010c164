#include "verification/formats/draws_columns.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <unordered_set>

#include "mixwell/error.h"
#include "verification/formats/delimited.h"
#include "verification/formats/stan_csv.h"

namespace mixwell {
namespace {

using Role = Column::Role;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view each) {
    return std::ranges::equal(word, each, {}, [](unsigned char c) {
      return c == ' ' || c == '-' ? '_' : static_cast<char>(std::tolower(c));
    });
  });
}

struct Heading {
  std::string name;
  std::string group;
};

/// ArviZ before version 1 writes tuples, such as ('posterior', 'theta[0]', 'Choate').
Heading heading_of(const std::string& cell) {
  if (!cell.starts_with("('")) return {cell, ""};
  const std::size_t first_end = cell.find('\'', 2);
  const std::string first = cell.substr(2, first_end - 2);
  if (first_end == std::string::npos || first.ends_with(']') || cell.compare(first_end, 4, "', '") != 0)
    return {first, ""};
  const std::string second = cell.substr(first_end + 4, cell.find('\'', first_end + 4) - first_end - 4);
  return {first == "posterior" || first == "sample_stats" ? second : first + "." + second, first};
}

Role role_in_stan(std::string_view name) {
  if (!name.ends_with("__") || is_one_of(name, {"lp__"})) return Role::variable;
  if (is_one_of(name, {"chain__"})) return Role::chain;
  if (is_one_of(name, {"iter__", "draw__"})) return Role::iteration;
  if (is_one_of(name, {"divergent__", "n_divergent__"})) return Role::divergent;
  if (is_one_of(name, {"treedepth__"})) return Role::tree_depth;
  if (is_one_of(name, {"energy__"})) return Role::energy;
  // PyMC ends the names of transformed variables in the same way.
  const bool transformed =
      name.ends_with("_log__") || name.ends_with("_interval__") || name.ends_with("_logodds__");
  return transformed ? Role::variable : Role::unused;
}

bool marks_divergence(std::string_view name) { return is_one_of(name, {"diverging", "divergent"}); }

/// A column called `energy` is the sampler's only beside one of divergences; alone it may be a model's.
Role role_of(const Heading& heading, bool beside_divergences) {
  const std::string& name = heading.name;
  if (name.empty() || name.starts_with("Unnamed: ")) return Role::row_label;
  if (is_one_of(name, {"chain", ".chain", "chain_id", "chain_number", "chain_index", "walker"}))
    return Role::chain;
  if (is_one_of(name, {"draw", ".draw", "iteration", ".iteration", "iter"})) return Role::iteration;
  if (!beside_divergences && heading.group != "sample_stats") return role_in_stan(name);
  if (marks_divergence(name)) return Role::divergent;
  if (is_one_of(name, {"tree_depth"})) return Role::tree_depth;
  if (is_one_of(name, {"energy"})) return Role::energy;
  const bool is_record =
      is_one_of(name, {"acceptance_rate", "accept_prob", "mean_accept_prob", "step_size", "step_size_bar",
                       "n_steps", "num_steps", "energy_error", "max_energy_error", "reached_max_treedepth",
                       "index_in_trajectory", "smallest_eigval", "largest_eigval", "perf_counter_start",
                       "perf_counter_diff", "process_time_diff"});
  return is_record || (heading.group == "sample_stats" && name != "lp") ? Role::unused : role_in_stan(name);
}

}  // namespace

bool Column::holds_no_number() const {
  return std::ranges::all_of(values, [](double x) { return std::isnan(x); });
}

std::vector<Column> columns_named(const std::vector<std::string>& header, bool from_stan) {
  std::vector<Heading> headings;
  std::ranges::transform(header, std::back_inserter(headings), heading_of);
  const bool divergences = std::ranges::any_of(headings, marks_divergence, &Heading::name);
  const bool stan_names = from_stan || std::ranges::count(header, "lp__") > 0;
  std::vector<Column> columns;
  std::unordered_set<std::string> names;
  for (const Heading& heading : headings) {
    const Role role =
        from_stan && !heading.name.empty() ? role_in_stan(heading.name) : role_of(heading, divergences);
    columns.push_back({stan_names ? bracketed_name(heading.name) : heading.name, role});
    if (role != Role::row_label && !names.insert(columns.back().name).second) {
      fail("two columns are called {}; rename one", excerpt(columns.back().name));
    }
    if (heading.name == ".log_weight") fail("these draws have weights; resample them first");
  }
  return columns;
}

std::optional<double> word_value(std::string_view cell) {
  if (is_one_of(cell, {"false"})) return 0;
  if (is_one_of(cell, {"true"})) return 1;
  if (is_one_of(cell, {"", "na", "n/a", "#n/a", "<na>", "null", "none", "missing"})) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  return std::nullopt;
}

}  // namespace mixwell
