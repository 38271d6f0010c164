#include "mixwell/diagnostics/findings/diagnose.h"

#include <algorithm>
#include <atomic>

#include "mixwell/diagnostics/diagnostics.h"
#include "mixwell/diagnostics/findings/traces.h"
#include "mixwell/diagnostics/findings/warnings.h"
#include "mixwell/error.h"

namespace mixwell {
namespace {

void check_sizes(const Draws& draws, std::size_t superchains) {
  if (draws.chains == 0 || draws.length == 0 || draws.variables.empty())
    fail("there are no draws; 'chains', 'length' and the number of variables must each be at least 1");
  const auto check = [&](std::string_view name, const std::vector<double>& values) {
    if (values.size() != draws.chains * draws.length)
      fail("'{}' has {} values, but {} chains of {} draws need {}", name, values.size(), draws.chains,
           draws.length, draws.chains * draws.length);
  };
  for (const auto& [name, values] : draws.variables) check(name, values);
  if (!draws.divergent.empty()) check("divergent", draws.divergent);
  if (!draws.tree_depth.empty()) check("tree_depth", draws.tree_depth);
  if (!draws.energy.empty()) check("energy", draws.energy);
  if (!draws.max_depths.empty() && draws.max_depths.size() != draws.chains)
    fail("'max_depths' needs one value for each of the {} chains, or none", draws.chains);
  if (superchains > 0 && draws.chains % superchains != 0)
    fail("{} chains do not make {} superchains of equal size", draws.chains, superchains);
}

/// Whether the variables are too few to keep every thread busy, and long enough to be worth sharing.
bool has_idle_threads(const Draws& draws, std::size_t threads) {
  constexpr std::size_t draws_worth_sharing = 20'000;
  constexpr std::size_t enough_for_a_thread = 3;
  const std::size_t variables = draws.variables.size();
  return draws.chains * draws.length >= draws_worth_sharing && variables < enough_for_a_thread * threads &&
         variables % threads != 0;
}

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

}  // namespace

void diagnostics::for_each_variable(std::size_t count, const DiagnoseOptions& options,
                                    std::string_view activity,
                                    const std::function<void(std::size_t, Analysis&)>& work) {
  std::atomic<std::size_t> next = 0;
  spread_over(options.spread, std::min(count, std::max<std::size_t>(options.threads, 1)), [&](std::size_t) {
    Analysis workspace;
    for (std::size_t i = next++; i < count; i = next++) {
      options.monitor.report({activity, static_cast<double>(i), static_cast<double>(count)});
      work(i, workspace);
    }
  });
}

Diagnosis diagnose(const Draws& draws, const DiagnoseOptions& options) {
  check_sizes(draws, options.superchains);
  Diagnosis diagnosis{.superchains = options.superchains};
  diagnosis.variables.resize(draws.variables.size());
  const diagnostics::Spread spread = has_idle_threads(draws, options.threads) ? options.spread : nullptr;
  const auto summarise_one = [&](std::size_t v, diagnostics::Analysis& workspace) {
    const diagnostics::Chains chains = draws.view(draws.variables[v].values);
    VariableDiagnosis& variable = diagnosis.variables[v];
    variable = {summarise(chains, workspace, options.superchains, spread), draws.variables[v].name};
    variable.stuck_chains = stuck_chains(chains, variable);
    variable.burn_in = burn_in_of(chains, variable);
  };
  diagnostics::for_each_variable(draws.variables.size(), options, "diagnosing the draws", summarise_one);
  if (!draws.divergent.empty() || !draws.tree_depth.empty() || !draws.energy.empty()) {
    for (std::size_t chain = 0; chain < draws.chains; ++chain)
      diagnosis.chains.push_back(health_of(draws, chain));
  }
  diagnostics::add_warnings(draws, diagnosis);
  return diagnosis;
}

}  // namespace mixwell
