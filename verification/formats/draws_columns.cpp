#include "verification/formats/draws_columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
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

/// The items of a Python tuple of strings and numbers.
std::vector<std::string> items_of(std::string_view tuple) {
  std::vector<std::string> items;
  for (std::size_t at = 0; (at = tuple.find_first_not_of("(), ", at)) != std::string_view::npos;) {
    const bool quoted = tuple[at] == '\'' || tuple[at] == '"';
    const std::size_t start = quoted ? at + 1 : at;
    const std::size_t end =
        std::min(quoted ? tuple.find(tuple[at], start) : tuple.find(',', start), tuple.size() - 1);
    items.emplace_back(tuple.substr(start, end - start));
    at = end + 1;
  }
  return items;
}

/// ArviZ before version 1 writes tuples: perhaps a group, then a name that may have indices, then
/// coordinates. An example is ('posterior', 'theta[0]', 'Choate').
Heading heading_of(const std::string& cell) {
  if (!cell.starts_with("('") || !cell.ends_with(')')) return {cell, ""};
  const std::vector<std::string> all = items_of(cell);
  const bool grouped =
      all.size() > 1 &&
      (all[1].ends_with(']') ||
       std::ranges::any_of(std::array{"posterior", "prior", "sample_stats", "log_likelihood", "log_prior",
                                      "predictions", "warmup_", "unconstrained_"},
                           [&](const char* group) { return all[0].starts_with(group); }));
  const auto items = std::span(all).subspan(grouped ? 1 : 0);
  Heading heading{items[0], grouped ? all[0] : ""};
  if (items.size() > 1 && !heading.name.ends_with(']'))
    heading.name += fmt::format("[{}]", fmt::join(items.subspan(1), ","));
  if (grouped && all[0] != "posterior" && all[0] != "sample_stats")
    heading.name = all[0] + "." + heading.name;
  return heading;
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
