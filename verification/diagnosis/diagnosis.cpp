#include "verification/diagnosis/diagnosis.h"

#include <fnmatch.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mixwell/diagnostics/diagnostics.h"
#include "mixwell/error.h"
#include "mixwell/spelling.h"
#include "verification/diagnosis/traces.h"
#include "verification/diagnosis/warnings.h"
#include "verification/diagnosis/workspaces.h"
#include "verification/formats/text/delimited.h"

namespace mixwell::report {
namespace {

ChainHealth health_of(const Draws& draws, std::size_t chain) {
  const auto count_from = [&](const std::vector<double>& record, double least) {
    return std::ranges::count_if(draws.view(record)[chain], [&](double value) { return value >= least; });
  };
  ChainHealth health;
  if (!draws.divergent.empty()) health.divergences = count_from(draws.divergent, 1);
  if (!draws.tree_depth.empty() && !draws.max_depths.empty()) {
    health.depth_hits = count_from(draws.tree_depth, static_cast<double>(draws.max_depths[chain]));
  }
  if (!draws.energy.empty()) health.ebfmi = diagnostics::ebfmi(draws.view(draws.energy)[chain]);
  return health;
}

/// Above 1 for a variable that breaks a limit.
double badness(const diagnostics::Summary& summary) {
  if (summary.nans + summary.infinities > 0 || !summary.stuck_chains.empty()) return HUGE_VAL;
  const double rhat = std::isnan(summary.rhat_nested) ? summary.rhat : summary.rhat_nested;
  const double by_ess = lowest_ess / std::fmin(summary.ess_bulk, summary.ess_tail);
  return std::fmax(std::fmax((rhat - 1) / (highest_rhat - 1), by_ess), 0);
}

std::vector<std::size_t> places_below(std::size_t count) {
  std::vector<std::size_t> places(count);
  std::iota(places.begin(), places.end(), 0);
  return places;
}

}  // namespace

std::optional<std::size_t> Diagnosis::divergences() const {
  if (draws.divergent.empty()) return std::nullopt;
  std::size_t total = 0;
  for (const ChainHealth& chain : chains) total += chain.divergences.value_or(0);
  return total;
}

std::vector<std::size_t> Diagnosis::worst(std::size_t most) const {
  std::vector<std::size_t> places = places_below(summaries.size());
  std::ranges::stable_sort(places, std::greater(), [&](std::size_t v) { return badness(summaries[v]); });
  places.resize(std::min(most, places.size()));
  return places;
}

std::vector<std::size_t> Diagnosis::listed(std::size_t most) const {
  return summaries.size() > most ? worst(most) : places_below(summaries.size());
}

Diagnosis diagnose(const Draws& draws, std::size_t superchains, const Reference* reference) {
  if (superchains > 0 && draws.chains % superchains != 0) {
    fail("{} chains do not make {} superchains of equal size", draws.chains, superchains);
  }
  Diagnosis diagnosis{.draws = draws, .superchains = superchains};
  diagnosis.summaries.resize(draws.variables.size());
  diagnosis.burn_ins.resize(draws.variables.size());
  const diagnostics::Spread spread =
      has_idle_threads(draws.variables.size(), draws.chains * draws.length) ? for_each_index : nullptr;
  for_each_variable(draws.variables.size(), [&](std::size_t v, diagnostics::Analysis& workspace) {
    const diagnostics::Chains chains = draws.view(draws.variables[v].values);
    diagnostics::Summary& summary = diagnosis.summaries[v];
    summary = summarise(chains, workspace, superchains, spread);
    summary.stuck_chains = stuck_chains(chains, summary);
    diagnosis.burn_ins[v] = burn_in_of(chains, summary);
  });
  if (!draws.divergent.empty() || !draws.tree_depth.empty() || !draws.energy.empty()) {
    for (std::size_t chain = 0; chain < draws.chains; ++chain)
      diagnosis.chains.push_back(health_of(draws, chain));
  }
  if (reference != nullptr) diagnosis.agreement = compare(draws, diagnosis.summaries, *reference);
  add_warnings(diagnosis);
  return diagnosis;
}

bool selects(const std::vector<std::string>& patterns, const std::string& name) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    std::string glob;
    for (const char c : pattern) glob += c == '[' || c == '\\' ? std::string{'\\', c} : std::string{c};
    return fnmatch(glob.c_str(), name.c_str(), 0) == 0 ||
           fnmatch((glob + "\\[*").c_str(), name.c_str(), 0) == 0;
  });
}

void keep_selected(Draws& draws, const std::vector<std::string>& patterns) {
  for (const std::string& pattern : patterns) {
    if (std::ranges::any_of(draws.variables, [&](const Variable& v) { return selects({pattern}, v.name); }))
      continue;
    std::vector<std::string> bases;
    for (const Variable& variable : draws.variables) {
      const std::string base = variable.name.substr(0, variable.name.find('['));
      if (bases.empty() || bases.back() != base) bases.push_back(base);
    }
    fail("no variable matches {}; {}", excerpt(pattern), suggestion(pattern, bases));
  }
  std::erase_if(draws.variables, [&](const Variable& variable) { return !selects(patterns, variable.name); });
}

}  // namespace mixwell::report
