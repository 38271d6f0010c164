#include "verification/formats/draws/pool.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <unordered_set>

#include "mixwell/error.h"
#include "verification/formats/draws/walkers.h"
#include "verification/formats/text/delimited.h"
#include "verification/parallel.h"

namespace mixwell {
namespace {

constexpr std::array<std::pair<std::vector<double> Draws::*, const char*>, 3> records{
    {{&Draws::divergent, "divergences"}, {&Draws::tree_depth, "tree depths"}, {&Draws::energy, "energies"}}};

/// The start of each chain, as long as the shortest. A run with the same seed may have gone on for longer.
class Openings {
 public:
  explicit Openings(const DrawsPart& part)
      : starts_(part.lengths.size()), length_(std::ranges::min(part.lengths)) {
    std::exclusive_scan(part.lengths.begin(), part.lengths.end(), starts_.begin(), std::size_t{0});
  }
  std::span<const double> operator()(const Variable& variable, std::size_t chain) const {
    return std::span(variable.values).subspan(starts_[chain], length_);
  }

 private:
  std::vector<std::size_t> starts_;
  std::size_t length_;
};

/// A chain that moves this often matches another only if it is a copy.
bool moves_freely(const Draws& draws, const Openings& opening, std::size_t chain) {
  const std::size_t enough = 20 + 2 * std::bit_width(draws.chains);  // more chains, more pairs
  std::size_t moves = 0;
  for (const Variable& variable : draws.variables) {
    const auto values = opening(variable, chain);
    for (std::size_t t = 2; t < values.size(); ++t) {
      // Counters and alternating series move, but not by chance.
      const bool new_step = std::abs(values[t] - values[t - 1]) > 0 && values[t] != values[t - 2] &&
                            values[t] - values[t - 1] != values[t - 1] - values[t - 2];
      if (new_step && ++moves == enough) return true;
    }
  }
  return false;
}

void refuse_copies(const DrawsPart& part) {
  const Draws& draws = part.draws;
  const Openings opening(part);
  const auto bytes = [&](const Variable& variable, std::size_t chain) {
    const auto values = opening(variable, chain);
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
    if (!moves_freely(draws, opening, chain)) continue;
    if (const auto [first, is_new] = seen.insert(chain); !is_new) {
      fail(
          "{}: these draws are a copy of {}, which would make the chains seem to agree; give each chain "
          "once, and run each with its own seed",
          draws.origins[chain], draws.origins[*first]);
    }
  }
}

std::vector<std::size_t> after_burn_in(DrawsPart& part, const BurnIn& burn_in) {
  std::vector<std::size_t> lengths = part.lengths;
  for (std::size_t c = 0; c < lengths.size(); ++c) {
    const std::size_t dropped =
        burn_in.draws + static_cast<std::size_t>(static_cast<double>(lengths[c]) * burn_in.percent / 100);
    if (dropped >= lengths[c]) {
      fail(
          "{} hold {} draws, so --warmup {} leaves none; it counts the saved draws of each chain, not "
          "iterations",
          part.draws.origins[c], lengths[c], dropped);
    }
    lengths[c] -= dropped;
  }
  if (lengths != part.lengths) {
    part.draws.settings.emplace_back(
        "burn-in left out of each chain",
        burn_in.draws > 0 ? fmt::to_string(burn_in.draws) : fmt::format("{}%", burn_in.percent));
  }
  return lengths;
}

/// R-hat and ESS need chains of one length. Their ends are kept, as those have had longest to settle.
std::size_t common_length(const std::vector<std::size_t>& lengths, Draws& draws) {
  const auto [shortest, longest] = std::ranges::minmax_element(lengths);
  if (*shortest == *longest) return *shortest;
  const std::string contrast =
      fmt::format("{} hold {} draws, but {} hold {}", draws.origins[shortest - lengths.begin()], *shortest,
                  draws.origins[longest - lengths.begin()], *longest);
  constexpr std::size_t fewest = 10;
  if (*shortest < fewest || *shortest < *longest / 10) {
    fail(
        "{}; that is too short for all to be cut to equal length, so let the run finish or leave that chain "
        "out",
        contrast);
  }
  const std::size_t total = std::reduce(lengths.begin(), lengths.end());
  const std::size_t lost = total - *shortest * lengths.size();
  const std::string remark =
      fmt::format("{}, so only the last {} of each chain were used, and {} of all {} left out", contrast,
                  *shortest, lost, total);
  if (4 * lost > total) {
    draws.warnings.push_back(remark + ". Let the short chains finish.");
  } else {
    draws.notes.push_back(remark);
  }
  return *shortest;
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

void DrawsPool::add_chains(const std::string& file, DrawsPart chains) {
  Draws& part = chains.draws;
  const bool first = draws_.chains == 0;
  if (first) {
    first_file_ = file;
    add_names(part);
  } else {
    require_same_columns(part);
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
  all_.lengths.insert(all_.lengths.end(), chains.lengths.begin(), chains.lengths.end());
  draws_.max_depths.insert(draws_.max_depths.end(), part.max_depths.begin(), part.max_depths.end());
  for (const std::string& origin : part.origins) draws_.origins.push_back(file + ", " + origin);
  add_remarks(file, part);
}

void DrawsPool::add_chains_or_variables(const std::string& file, DrawsPart chains) {
  Draws& part = chains.draws;
  if (draws_.chains == 0 || places_.contains(part.variables.front().name)) {
    // These files may all be variables, for which room for more chains would be wasted.
    files_ = 1;
    return add_chains(file, std::move(chains));
  }
  if (chains.lengths != all_.lengths) {
    fail("it holds {} chains of {} draws, but {} holds {} of {}; give only files of the same run",
         part.chains, chains.lengths.front(), first_file_, draws_.chains, all_.lengths.front());
  }
  add_names(part);
  for (Variable& variable : part.variables) draws_.variables[places_.at(variable.name)] = std::move(variable);
  add_remarks(file, part);
}

Draws DrawsPool::finish(const DrawsOptions& options) && {
  refuse_copies(all_);
  separate_walkers(all_, options.walkers);
  draws_.length = common_length(after_burn_in(all_, options.burn_in), draws_);
  all_.keep_last(std::vector(draws_.chains, draws_.length));
  if (draws_.max_depths.size() != draws_.chains) draws_.max_depths.clear();
  return std::move(draws_);
}

}  // namespace mixwell
