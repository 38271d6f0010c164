#include "mixwell/diagnostics/findings/warnings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "mixwell/diagnostics/findings/traces.h"
#include "mixwell/diagnostics/inverse_cdf.h"
#include "mixwell/words.h"

namespace mixwell::diagnostics {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t shortest_chain = 12;  // below it, Geyer's rule has no lags to read

/// The variables whose `measure` is above `limit`, the highest first, each with `detail` in brackets.
Names above(const Diagnosis& diagnosis, double limit, const std::function<double(const Summary&)>& measure,
            const std::function<std::string(const Summary&)>& detail = {}) {
  std::vector<std::pair<double, std::size_t>> found;
  for (std::size_t v = 0; v < diagnosis.variables.size(); ++v) {
    if (const double size = measure(diagnosis.variables[v]); size > limit) found.emplace_back(-size, v);
  }
  std::ranges::sort(found);
  Names names;
  for (const auto& [size, v] : found) {
    names.push_back(shortened(diagnosis.variables[v].name, longest_name));
    if (detail) names.back() += " (" + detail(diagnosis.variables[v]) + ")";
  }
  return names;
}

/// Adds `message`, with the list in place of its {}, unless the list is empty.
void tell(Names& to, const Names& items, std::string_view message) {
  if (!items.empty()) to.push_back(fmt::format(fmt::runtime(message), listing(items)));
}

void check_values(Diagnosis& diagnosis) {
  tell(diagnosis.warnings,
       above(diagnosis, 0, &Summary::nans, [](const Summary& s) { return counted(s.nans, "draw"); }),
       "There are missing values or NaN in {}, so nothing can be said there. Look for an empty cell, or for "
       "an operation such as the log of a negative number.");
  tell(diagnosis.warnings,
       above(diagnosis, 0, &Summary::infinities,
             [](const Summary& s) { return counted(s.infinities, "draw"); }),
       "There are infinite values in {}, so only quantiles and ranks mean anything there. Look for an "
       "overflow or a division by zero.");
  constexpr double near_overflow = 1e250;
  // A chain that has run off can mix well against the largest double.
  const auto reach = [](const Summary& s) {
    return s.infinities > 0 ? 0 : std::max(-s.q5.value, s.q95.value);
  };
  tell(diagnosis.warnings, above(diagnosis, near_overflow, reach),
       "The draws of {} are close to overflow, so the target may be improper. Look for a missing prior.");
  const Names constants = above(diagnosis, 0, &Summary::constant);
  if (constants.size() == diagnosis.variables.size()) {
    diagnosis.warnings.emplace_back(
        "Every variable is constant, so R-hat, ESS and MCSE are undefined. If the "
        "sampler rejects every move, try a smaller step.");
  } else {
    tell(diagnosis.notes, constants, "Constant in all chains, and so with no R-hat, ESS or MCSE: {}.");
  }
}

void check_stuck_chains(Diagnosis& diagnosis) {
  const auto chains_of = [](const Summary& summary) {
    Names chains;
    for (const std::size_t chain : summary.stuck_chains) chains.push_back(fmt::to_string(chain + 1));
    return (chains.size() == 1 ? "chain " : "chains ") + listing(chains);
  };
  tell(diagnosis.warnings,
       above(
           diagnosis, 0, [](const Summary& s) { return s.stuck_chains.size(); }, chains_of),
       "A chain is stuck at one value in {}. Try a smaller step or another start. Dropping the chain would "
       "only hide the fault.");
}

void check_traces(const Draws& draws, Diagnosis& diagnosis) {
  Names unsettled;
  Names one_way;
  Names rare;
  std::size_t burn_in = 0;
  for (std::size_t v = 0; v < draws.variables.size(); ++v) {
    const Chains chains = draws.view(draws.variables[v].values);
    const auto name = [&] { return shortened(draws.variables[v].name, longest_name); };
    if (diagnosis.variables[v].burn_in > 0) unsettled.push_back(name());
    burn_in = std::max(burn_in, diagnosis.variables[v].burn_in);
    if (goes_one_way(chains)) one_way.push_back(name());
    constexpr std::size_t enough = 25;  // for an error of a fifth
    if (const std::size_t count = exceptions_in(chains, diagnosis.variables[v]); count > 0 && count < enough)
      rare.push_back(fmt::format("{} ({})", name(), counted(count, "draw")));
  }
  tell(diagnosis.warnings, unsettled,
       fmt::format(
           "A burn-in is left in: the chains start far from where they settle in {{}}, and take up to {} to "
           "get there. That distorts the estimates, the sd most of all. Leave out at least {} more of each "
           "chain, with --warmup.",
           counted(burn_in, "draw"), std::min(2 * burn_in, draws.length / 2)));
  tell(diagnosis.warnings, one_way,
       "The draws of {} never turn back. That is a count or a clock, which --variables can leave out; or the "
       "rows "
       "are sorted, as by nested sampling or an optimiser; or the chains are still on their way.");
  tell(diagnosis.notes, rare,
       "All but a few draws have one value in {}: the event is rare, so its mean is rough.");
}

void check_nested_rhat(const Draws& draws, Diagnosis& diagnosis) {
  // Settled chains of one draw leave B/W at an F variate over `members`. Allow one false alarm in a hundred
  // runs, however many variables they have.
  constexpr double false_alarms = 0.01;
  constexpr std::size_t fewest_chains = 32;
  const auto groups = static_cast<double>(diagnosis.superchains);
  const double members = static_cast<double>(draws.chains) / groups;
  const double between = groups - 1;
  const double within = groups * std::max(members - 1, 1.0);
  const double share = beta_quantile(between / 2, within / 2,
                                     1 - false_alarms / static_cast<double>(diagnosis.variables.size()));
  const double limit =
      std::max(highest_rhat, std::sqrt(1 + share / (1 - share) * within / between / members));
  tell(diagnosis.warnings,
       above(diagnosis, limit, &Summary::rhat_nested,
             [](const Summary& s) { return number(s.rhat_nested, 4); }),
       fmt::format(
           "Nested R-hat is above {} for {{}}: the chains remember where they began. Lengthen the warm-up.",
           number(limit, 4)));
  if (members * static_cast<double>(draws.length) < 2 || draws.chains < fewest_chains) {
    diagnosis.warnings.push_back(
        fmt::format("Nested R-hat can show little with so few chains. Run {} or more, with several from each "
                    "starting point.",
                    fewest_chains));
  }
}

void check_mixing(Diagnosis& diagnosis) {
  tell(diagnosis.warnings,
       above(diagnosis, highest_rhat, &Summary::rhat, [](const Summary& s) { return number(s.rhat, 4); }),
       fmt::format("R-hat is above {} for {{}}: the chains, or their halves, disagree. Run longer, with more "
                   "warm-up; if it stays high, look for several modes or reparameterise.",
                   highest_rhat));
  constexpr double vast = 1e10;
  constexpr double drifting_rhat = 1.1;
  tell(diagnosis.warnings,
       above(diagnosis, vast,
             [](const Summary& s) { return s.rhat > drifting_rhat ? s.q95.value - s.q5.value : 0; }),
       "The chains drift over a vast range in {}, so the target may be improper, unless the units are that "
       "small. Give every parameter a proper prior.");
  const auto too_few = [&](double Summary::*ess) {
    return above(
        diagnosis, -lowest_ess, [&](const Summary& s) { return -(s.*ess); },
        [&](const Summary& s) { return number(std::floor(s.*ess)); });
  };
  tell(diagnosis.warnings, too_few(&Summary::ess_bulk),
       fmt::format(
           "Bulk ESS is below {} for {{}}: means, medians and their errors are unreliable. Run longer, "
           "or tune the sampler; thinning does not help.",
           lowest_ess));
  tell(diagnosis.warnings, too_few(&Summary::ess_tail),
       fmt::format("Tail ESS is below {} for {{}}: the 5% and 95% quantiles are unreliable. Run longer.",
                   lowest_ess));
  tell(diagnosis.notes, above(diagnosis, 0, &Summary::ess_capped),
       "ESS was capped at S log10(S), for S draws, in {}: successive draws are negatively correlated.");
}

void check_sampler(const Draws& draws, Diagnosis& diagnosis) {
  Names divergent;
  Names deep;
  Names slow;
  std::size_t hits = 0;
  for (std::size_t c = 0; c < diagnosis.chains.size(); ++c) {
    const auto& [divergences, depth_hits, ebfmi] = diagnosis.chains[c];
    if (divergences.value_or(0) > 0)
      divergent.push_back(fmt::format("{} in chain {}", divergences.value_or(0), c + 1));
    if (depth_hits.value_or(0) > 0)
      deep.push_back(fmt::format("{} in chain {}", depth_hits.value_or(0), c + 1));
    if (ebfmi < lowest_ebfmi) slow.push_back(fmt::format("chain {} ({})", c + 1, number(ebfmi, 3)));
    hits += depth_hits.value_or(0);
  }
  const std::size_t total = draws.chains * draws.length;
  tell(diagnosis.warnings, divergent,
       fmt::format(
           "{} of {} transitions were divergent ({{}}), so the draws may miss part of the target. Raise "
           "the target acceptance; if they remain, reparameterise (non-centred, in a hierarchical model).",
           diagnosis.divergences().value_or(0), total));
  tell(diagnosis.warnings, deep,
       fmt::format(
           "{} of {} transitions hit the maximum tree depth ({{}}), which slows mixing. Raise the limit, "
           "rescale the parameters or try a dense metric.",
           hits, total));
  tell(diagnosis.warnings, slow,
       fmt::format("E-BFMI is below {} in {{}}: the sampler moves slowly between energies and may miss the "
                   "tails. Reparameterise, or use priors with lighter tails.",
                   lowest_ebfmi));
  if (!draws.tree_depth.empty() && draws.max_depths.empty()) {
    diagnosis.notes.emplace_back(
        "The maximum tree depth is unknown, so its hits are not counted; --max-depth gives it.");
  }
}

}  // namespace

void add_warnings(const Draws& draws, Diagnosis& diagnosis) {
  for (const std::string& warning : draws.warnings) diagnosis.warnings.push_back(printable(warning));
  check_values(diagnosis);
  check_sampler(draws, diagnosis);
  constexpr std::size_t long_enough_alone = 100;
  const bool nested = diagnosis.superchains > 0;
  if (nested) check_nested_rhat(draws, diagnosis);
  if (nested && draws.length < long_enough_alone) {
    diagnosis.notes.emplace_back(
        "In chains this short only nested R-hat is judged; R-hat, ESS and MCSE are rough.");
  } else if (draws.length < shortest_chain) {
    diagnosis.warnings.push_back(
        fmt::format("Chains of {} are too short to estimate ESS or MCSE, and any shown are placeholders. Run "
                    "at least a few "
                    "hundred draws, or use --superchains for many short chains.",
                    counted(draws.length, "draw")));
  } else {
    check_stuck_chains(diagnosis);
    check_traces(draws, diagnosis);
    check_mixing(diagnosis);
  }
  if (draws.chains == 1) {
    diagnosis.notes.emplace_back(
        "With one chain, R-hat compares only its two halves. Four chains from "
        "scattered starts can also reveal a missed mode.");
  }
}

}  // namespace mixwell::diagnostics
