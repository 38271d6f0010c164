#include "verification/formats/draws_pool.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <unordered_set>

#include "mixwell/error.h"
#include "verification/formats/delimited.h"
#include "verification/parallel.h"

namespace mixwell {
namespace {

constexpr std::array<std::pair<std::vector<double> Draws::*, const char*>, 3> records{
    {{&Draws::divergent, "divergences"}, {&Draws::tree_depth, "tree depths"}, {&Draws::energy, "energies"}}};

/// A chain that moves this often matches another only if it is a copy.
bool moves_freely(const Draws& draws, std::size_t chain) {
  const std::size_t enough = 20 + 2 * std::bit_width(draws.chains);  // more chains, more pairs
  std::size_t moves = 0;
  for (const Variable& variable : draws.variables) {
    const auto values = draws.view(variable.values)[chain];
    for (std::size_t t = 2; t < values.size(); ++t) {
      // Counters and alternating series move, but not by chance.
      const bool new_step = std::abs(values[t] - values[t - 1]) > 0 && values[t] != values[t - 2] &&
                            values[t] - values[t - 1] != values[t - 1] - values[t - 2];
      if (new_step && ++moves == enough) return true;
    }
  }
  return false;
}

void refuse_copies(const Draws& draws) {
  const auto bytes = [&](const Variable& variable, std::size_t chain) {
    const auto values = draws.view(variable.values)[chain];
    return std::string_view(reinterpret_cast<const char*>(values.data()), values.size_bytes());
  };
  const auto hash = [&](std::size_t chain) {
    constexpr std::size_t bytes_hashed = 1024;
    std::size_t sum = 0;
    for (const Variable& variable : draws.variables) {
      const std::string_view all = bytes(variable, chain);
      sum = 31 * sum +
            std::hash<std::string_view>()(all.substr(all.size() - std::min(all.size(), bytes_hashed)));
    }
    return sum;
  };
  const auto same = [&](std::size_t a, std::size_t b) {
    return std::ranges::all_of(draws.variables,
                               [&](const Variable& v) { return bytes(v, a) == bytes(v, b); });
  };
  std::unordered_set<std::size_t, decltype(hash), decltype(same)> seen(draws.chains, hash, same);
  for (std::size_t chain = 0; chain < draws.chains; ++chain) {
    if (!moves_freely(draws, chain)) continue;
    if (const auto [first, is_new] = seen.insert(chain); !is_new) {
      fail(
          "{}: these draws are a copy of {}, which would make the chains seem to agree; give each chain "
          "once, and run each with its own seed",
          draws.origins[chain], draws.origins[*first]);
    }
  }
}

}  // namespace

void DrawsPool::add_remarks(const std::string& file, const Draws& part) {
  for (const std::string& note : part.notes) draws_.notes.push_back(file + ": " + note);
  for (const std::string& warning : part.warnings) draws_.warnings.push_back(file + ": " + warning);
  for (const auto& setting : part.settings) {
    if (std::ranges::find(draws_.settings, setting) == draws_.settings.end())
      draws_.settings.push_back(setting);
  }
}

void DrawsPool::add_names(const Draws& part) {
  for (const Variable& variable : part.variables) {
    if (!places_.emplace(variable.name, draws_.variables.size()).second) {
      fail("two variables are called {}; rename one", excerpt(variable.name));
    }
    draws_.variables.push_back({variable.name, {}});
  }
}

void DrawsPool::require_same_columns(const Draws& part) const {
  constexpr std::string_view remedy = "give only files of the same model and sampler";
  const std::string header = part.header_line > 0 ? fmt::format("line {}: ", part.header_line) : "";
  std::unordered_set<std::string_view> names;
  for (const Variable& variable : part.variables) {
    if (!places_.contains(variable.name)) {
      fail("{}it has a column {} that {} lacks; {}", header, excerpt(variable.name), first_file_, remedy);
    }
    names.insert(variable.name);
  }
  for (const Variable& variable : draws_.variables) {
    if (!names.contains(variable.name)) {
      fail("{}it lacks the column {} that {} has; {}", header, excerpt(variable.name), first_file_, remedy);
    }
  }
  for (const auto& [record, name] : records) {
    if ((part.*record).empty() != (draws_.*record).empty()) {
      fail("{}only one of this file and {} has a column of {}; {}", header, first_file_, name, remedy);
    }
  }
}

void DrawsPool::add_chains(const std::string& file, Draws part) {
  const bool first = draws_.chains == 0;
  if (first) {
    first_file_ = file;
    draws_.length = part.length;
    add_names(part);
  } else {
    require_same_columns(part);
  }
  if (part.length != draws_.length) {
    fail(
        "{} hold {} draws a chain, but {} hold {}; chains must be of equal length, so let the run finish "
        "or cut the longer ones",
        part.origins.front(), part.length, draws_.origins.front(), draws_.length);
  }
  const auto append = [&](std::vector<double>& all, std::vector<double>& more) {
    if (first && files_ == 1) return all.swap(more);
    if (first) all.reserve(more.size() * files_);
    all.insert(all.end(), more.begin(), more.end());
    more = std::vector<double>();
  };
  for_each_index(part.variables.size(), [&](std::size_t v) {
    append(draws_.variables[places_.at(part.variables[v].name)].values, part.variables[v].values);
  });
  for (const auto& record : records) append(draws_.*record.first, part.*record.first);
  draws_.chains += part.chains;
  draws_.max_depths.insert(draws_.max_depths.end(), part.max_depths.begin(), part.max_depths.end());
  for (const std::string& origin : part.origins) draws_.origins.push_back(file + ", " + origin);
  add_remarks(file, part);
}

void DrawsPool::add_chains_or_variables(const std::string& file, Draws part) {
  if (draws_.chains == 0 || places_.contains(part.variables.front().name)) {
    // These files may all be variables, for which room for more chains would be wasted.
    files_ = 1;
    return add_chains(file, std::move(part));
  }
  if (part.chains != draws_.chains || part.length != draws_.length) {
    fail("it holds {} chains of {} draws, but {} holds {} of {}; give only files of the same run",
         part.chains, part.length, first_file_, draws_.chains, draws_.length);
  }
  add_names(part);
  for (Variable& variable : part.variables) draws_.variables[places_.at(variable.name)] = std::move(variable);
  add_remarks(file, part);
}

Draws DrawsPool::finish() && {
  refuse_copies(draws_);
  if (draws_.max_depths.size() != draws_.chains) draws_.max_depths.clear();
  return std::move(draws_);
}

}  // namespace mixwell
