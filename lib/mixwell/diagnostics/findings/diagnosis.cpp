#include "mixwell/diagnostics/findings/diagnosis.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mixwell {
namespace {

/// Above 1 for a variable that breaks a limit.
double badness(const diagnostics::Summary& summary) {
  if (summary.nans + summary.infinities > 0 || !summary.stuck_chains.empty()) return HUGE_VAL;
  const double rhat = std::isnan(summary.rhat_nested) ? summary.rhat : summary.rhat_nested;
  const double by_ess = diagnostics::lowest_ess / std::fmin(summary.ess_bulk, summary.ess_tail);
  return std::fmax(std::fmax((rhat - 1) / (diagnostics::highest_rhat - 1), by_ess), 0);
}

std::vector<std::size_t> places_below(std::size_t count) {
  std::vector<std::size_t> places(count);
  std::iota(places.begin(), places.end(), 0);
  return places;
}

}  // namespace

bool ChainHealth::has_fault() const {
  return divergences.value_or(0) + depth_hits.value_or(0) > 0 || ebfmi < diagnostics::lowest_ebfmi;
}

std::optional<std::size_t> Diagnosis::divergences() const {
  if (chains.empty() || !chains.front().divergences) return std::nullopt;
  std::size_t total = 0;
  for (const ChainHealth& chain : chains) total += chain.divergences.value_or(0);
  return total;
}

std::vector<std::size_t> Diagnosis::worst(std::size_t most) const {
  std::vector<std::size_t> places = places_below(variables.size());
  std::ranges::stable_sort(places, std::greater(), [&](std::size_t v) { return badness(variables[v]); });
  places.resize(std::min(most, places.size()));
  return places;
}

std::vector<std::size_t> Diagnosis::listed(std::size_t most) const {
  return variables.size() > most ? worst(most) : places_below(variables.size());
}

}  // namespace mixwell
