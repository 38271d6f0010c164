#include "verification/formats/draws/columns/columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <unordered_set>

#include "mixwell/error.h"
#include "verification/formats/draws/columns/dialects.h"
#include "verification/formats/draws/columns/stan_csv.h"
#include "verification/formats/text/delimited.h"

namespace mixwell {
namespace {

using Role = Column::Role;

struct Heading {
  std::string name;
  std::string group;
};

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

}  // namespace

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

std::vector<Column> columns_named(const std::vector<std::string>& header, bool from_stan) {
  std::vector<std::string> names;
  std::vector<bool> of_the_sampler;
  for (const std::string& cell : header) {
    auto [name, group] = heading_of(cell);
    of_the_sampler.push_back(group == "sample_stats" && name != "lp");
    names.push_back(std::move(name));
  }
  const bool stan_names = from_stan || std::ranges::count(header, "lp__") > 0;
  if (stan_names) std::ranges::transform(names, names.begin(), bracketed_name);
  const std::vector<Role> roles = roles_of(names, from_stan);
  std::vector<Column> columns;
  std::unordered_set<std::string_view> seen;
  for (std::size_t c = 0; c < names.size(); ++c) {
    const Role role = of_the_sampler[c] && roles[c] == Role::variable ? Role::unused : roles[c];
    columns.push_back({names[c], role});
    // xarray writes the chain and the draw both as an index and as columns.
    const bool may_repeat = role == Role::row_label || role == Role::chain || role == Role::iteration;
    if (!may_repeat && !seen.insert(names[c]).second)
      fail("two columns are called {}; rename one", excerpt(names[c]));
  }
  return columns;
}

std::optional<double> word_value(std::string_view cell) {
  constexpr double missing = std::numeric_limits<double>::quiet_NaN();
  static constexpr std::array<std::pair<std::string_view, double>, 10> words{{{"false", 0},
                                                                              {"true", 1},
                                                                              {"", missing},
                                                                              {"na", missing},
                                                                              {"n/a", missing},
                                                                              {"#n/a", missing},
                                                                              {"<na>", missing},
                                                                              {"null", missing},
                                                                              {"none", missing},
                                                                              {"missing", missing}}};
  for (const auto& [word, value] : words) {
    if (cell.size() == word.size() && (word.empty() || is_one_of(cell, word))) return value;
  }
  return std::nullopt;
}

}  // namespace mixwell
