#include "verification/report/jobs/invariance_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "verification/report/jobs/invariance_experiment.h"
#include "verification/report/pages/results_json.h"
#include "verification/report/pages/run_report.h"
#include "verification/report/text/numbers.h"
#include "verification/report/text/text.h"

namespace mixwell::report {
namespace {

using invariance::Conclusion;
using invariance::Reach;
using invariance::Shift;
using invariance::TargetResult;

const char* outcome_name(invariance::Finding finding) {
  constexpr std::array names{"passed", "stuck",      "inconclusive",  "inconclusive", "inconclusive",
                             "error",  "not finite", "not invariant", "not ergodic"};
  return names.at(static_cast<std::size_t>(finding));
}

std::string slowest_of(const TargetResult& target) {
  return printable(target.statistics.quantities[target.slowest].label);
}

std::string confinement_words(const TargetResult& target, const invariance::Confinement& confinement) {
  if (confinement.kind == invariance::Confinement::Kind::subspace)
    return "its chains stay in a subspace; give each element a variate of its own";
  return fmt::format("{} keeps to a few values, as on a lattice; give the moves a continuous law",
                     printable(target.statistics.quantities[confinement.element].label));
}

std::string unreached_words(const TargetResult& target, const Reach& reach) {
  const std::string opening = fmt::format("after {} transitions from a fixed start, ", reach.transitions);
  if (reach.confinement) return opening + confinement_words(target, *reach.confinement);
  return opening + fmt::format(
                       "{} is off by {} ± {} sd; the sampler is slow or misses part of the target, so take "
                       "longer steps, or allow more transitions with --thin {}",
                       printable(claim_id(target, target.statistics.all[reach.furthest])),
                       number(reach.shift.estimate, 2), number(reach.shift.margin, 2),
                       reach.transitions / 1024);
}

std::string slow_words(const TargetResult& target) {
  constexpr double practical_thin = 10'000;
  const bool has_data = target.joint.definition.parameters.size() > target.joint.parameters;
  return fmt::format(
      "{} moves so little that only a lasting bias of {} sd would have shown; change the step or the "
      "metric{}{}",
      slowest_of(target), number(target.lasting_bias_seen, 2), has_data ? ", use fewer observations" : "",
      target.thin_needed < practical_thin ? fmt::format(", or add --thin {}", std::ceil(target.thin_needed))
                                          : "");
}

std::string pass_words(const TargetResult& target) {
  return fmt::format("passes; a lasting bias of about {} sd would have shown ({} over {} transitions{}; {})",
                     number(target.lasting_bias_seen, 2), counted(target.shifts.size(), "statistic"),
                     target.transitions(),
                     target.few_chains > 0 ? fmt::format(", also with {} chains to within {} sd",
                                                         target.few_chains, number(target.few_tolerance))
                                           : "",
                     target.reach ? fmt::format("reached in {}", target.reach->transitions)
                                  : "no fixed start suits it, so reaching it is untested");
}

std::string finding_words(const TargetResult& target, const std::string& sampler) {
  using Found = invariance::Finding;
  switch (target.finding) {
    case Found::passed:
      return pass_words(target);
    case Found::stuck:
      if (target.idle_chain) {
        return fmt::format(
            "INCONCLUSIVE: it never moves chain {} of a batch, counted from 0; check its loop over the "
            "chains",
            *target.idle_chain);
      }
      return fmt::format(
          "INCONCLUSIVE: it never moves {}, or only flips it, so nothing was tested; check its step and its "
          "updates",
          slowest_of(target));
    case Found::too_slow:
      return "INCONCLUSIVE: " + slow_words(target);
    case Found::undecided:
      return "INCONCLUSIVE: a shift is neither certain nor within the tolerance; halve --tolerance";
    case Found::unreached:
      return "INCONCLUSIVE: " + unreached_words(target, target.reach.value());
    case Found::not_finite:
      return "FAILS: it gives NaN, or a value outside the support";
    case Found::not_invariant:
      return std::string("FAILS: it does not keep the target") +
             (target.few_chains > 0 ? fmt::format(" with {} chains", target.few_chains) : "") +
             (target.has_state ? ", or its state does not start from its stationary law" : "") +
             (target.has_users_draws ? ", or --exact does not draw from the target" : "");
    case Found::confined:
      return "FAILS: it cannot reach the target: " + unreached_words(target, target.reach.value());
    default:
      return fmt::format("ERROR in the sampler {}: {}", printable(sampler), target.error);
  }
}

/// The shifts that are certain, the largest first.
std::string failed_shifts(const invariance::Result& result, const TargetResult& target) {
  constexpr std::size_t most_listed = 8;
  if (target.finding != invariance::Finding::not_invariant) return "";
  std::vector<std::size_t> failed;
  for (std::size_t i = 0; i < target.shifts.size(); ++i) {
    if (target.shifts[i].exceeds(result.negligible_shift())) failed.push_back(i);
  }
  std::ranges::stable_sort(failed, {}, [&](std::size_t i) { return -std::abs(target.shifts[i].estimate); });
  std::string text;
  for (const std::size_t i : std::span(failed).first(std::min(most_listed, failed.size()))) {
    const Shift& shift = target.shifts[i];
    text += fmt::format("  {}: shifted by {} ± {} sd over {} transitions\n",
                        printable(claim_id(target, target.statistics.all[i])),
                        rounded(shift.estimate, shift.doubt), number(shift.doubt, 2), target.transitions());
  }
  return failed.size() > most_listed ? text + fmt::format("  and {} more\n", failed.size() - most_listed)
                                     : text;
}

ClaimResult claim_with(std::string id, std::string says, std::string statement, Case only) {
  return {.id = std::move(id),
          .says = std::move(says),
          .statement = std::move(statement),
          .verdict = only.verdict,
          .cases = {std::move(only)}};
}

Case case_of_shift(const Shift& shift, bool refuted, double tolerance, std::size_t replicates) {
  const double arm = refuted ? shift.doubt : shift.margin;
  const Verdict otherwise = shift.is_within(tolerance) ? Verdict::confirmed : Verdict::inconclusive;
  return {.estimate = {shift.estimate, shift.estimate - arm, shift.estimate + arm, replicates},
          .expected = 0,
          .within = tolerance,
          .verdict = refuted ? Verdict::refuted : otherwise};
}

std::vector<ClaimResult> claims_on(const invariance::Result& result, const TargetResult& target) {
  const double inside = 1 - target.share_outside;
  std::vector<ClaimResult> claims{
      claim_with(target.name + "/finite", "Every draw is a number inside the support.", "share inside = 1",
                 {.estimate = {inside, inside, inside},
                  .expected = 1,
                  .within = 0,
                  .verdict = target.share_outside > 0 ? Verdict::refuted : Verdict::confirmed})};
  if (const auto& reach = target.reach) {
    Case only = case_of_shift(reach->shift, false, Reach::tolerance, reach->replicates);
    if (reach->confinement)
      only.verdict = reach->confinement->is_total ? Verdict::refuted : Verdict::inconclusive;
    claims.push_back(claim_with(
        target.name + "/reaches",
        fmt::format("Chains reach the target within {} transitions of a fixed start.", reach->transitions),
        "largest shift = 0, and no lattice or subspace holds the chains", std::move(only)));
  }
  for (std::size_t i = 0; i < target.travel.size(); ++i) {
    const std::string& label = target.statistics.quantities[i].label;
    const double travel = target.travel[i];
    claims.push_back(claim_with(
        fmt::format("{}/{}.moves", target.name, label),
        fmt::format("The sampler moves {} enough for a bias to show.", label),
        "one less the correlation with the start",
        {.estimate = {travel, travel, travel},
         .above = result.least_travel(),
         .verdict = travel >= result.least_travel() ? Verdict::confirmed : Verdict::inconclusive}));
  }
  for (std::size_t i = 0; i < target.shifts.size(); ++i) {
    const invariance::Statistic& statistic = target.statistics.all[i];
    const bool refuted = target.shifts[i].exceeds(result.negligible_shift());
    claims.push_back(
        claim_with(claim_id(target, statistic), claim_words(target, statistic), "shift = 0",
                   case_of_shift(target.shifts[i], refuted,
                                 refuted ? result.negligible_shift() : result.tolerance, target.replicates)));
  }
  return claims;
}

Figure figure_of_shifts(const TargetResult& target, double tolerance) {
  Figure figure{.name = "shifts",
                .title = "What the sampler changes in " + target.name,
                .x = {"statistic, in the order of the claims"},
                .y = {"shift, in standard deviations"}};
  for (const char* label : {"centre of an element", "tail of an element", "joint law"})
    figure.series.push_back({.label = label, .colour = figure.series.size()});
  for (std::size_t i = 0; i < target.shifts.size(); ++i) {
    const invariance::Statistic& statistic = target.statistics.all[i];
    const bool joint =
        statistic.quantity >= target.statistics.elements || statistic.partner != statistic.quantity;
    Series& series = figure.series[joint ? 2 : static_cast<std::size_t>(is_tail(statistic.feature))];
    series.x.push_back(static_cast<double>(i + 1));
    series.y.push_back(target.shifts[i].estimate);
  }
  std::erase_if(figure.series, [](const Series& series) { return series.x.empty(); });
  const double end = static_cast<double>(target.shifts.size()) + 0.5;
  figure.series.push_back({.style = styles::line,
                           .label = "tolerance",
                           .colour = 3,
                           .x = {0.5, end, NAN, 0.5, end},
                           .y = {tolerance, tolerance, NAN, -tolerance, -tolerance}});
  return figure;
}

std::string experiment_path(const TargetResult& target) { return "experiments/" + target.name + ".json"; }

/// In the form in which `run` shows its results.
std::vector<ExperimentResult> as_experiments(const InvarianceReport& report) {
  std::vector<ExperimentResult> pages;
  for (const TargetResult& target : report.result.targets) {
    if (target.finding == invariance::Finding::error) continue;
    pages.push_back(
        {.name = target.name,
         .file = (std::filesystem::path(report.directory) / experiment_path(target)).string(),
         .title = "Does the sampler keep the target? " + target.name,
         .text = {{fmt::format(
             "Chains started from {} exact draws of the target, and made {} transitions from each. If the "
             "sampler keeps the target, each draw is then exact too. A shift is the change in the mean of a "
             "statistic, in units of its standard deviation.",
             target.starts, target.transitions())}},
         .seed = report.result.seed,
         .claims = claims_on(report.result, target),
         .figures = {figure_of_shifts(target, report.result.tolerance)}});
  }
  return pages;
}

}  // namespace

std::string InvarianceReport::summary() const {
  std::string text;
  for (const TargetResult& target : result.targets) {
    text += fmt::format("{}: {}\n{}", printable(target.name), finding_words(target, sampler),
                        failed_shifts(result, target));
  }
  const std::string name = printable(sampler);
  const std::string targets = counted(result.targets.size(), "target");
  const Conclusion conclusion = result.conclusion();
  const auto count = std::ranges::count(result.targets, conclusion,
                                        [](const TargetResult& each) { return conclusion_of(each.finding); });
  if (conclusion == Conclusion::inconclusive) {
    return text + fmt::format("The test of the sampler {} is inconclusive on {} of {}. It showed no fault.\n",
                              name, count, targets);
  }
  if (conclusion != Conclusion::passed)
    return text + fmt::format("The sampler {} fails on {} of {}.\n", name, count, targets);
  const bool reached =
      std::ranges::all_of(result.targets, [](const TargetResult& each) { return each.reach.has_value(); });
  text += fmt::format(
      "The sampler {} passes on {}. Over those transitions from exact draws, it shifts no statistic by {} "
      "sd: "
      "no mean by that, and no variance by about {}%.",
      name, targets, number(result.tolerance), number(100 * std::numbers::sqrt2 * result.tolerance, 2));
  if (reached)
    text += fmt::format(" From a fixed start it comes within {} sd in all but the tails.", Reach::tolerance);
  return text + '\n';
}

std::string InvarianceReport::json() const {
  constexpr std::array conclusions{"passed", "inconclusive", "error", "failed"};
  std::vector<std::string> targets;
  for (const TargetResult& target : result.targets) {
    const bool passed = target.finding == invariance::Finding::passed;
    const bool reached = target.reach && target.reach->reached();
    targets.push_back(
        fmt::format(R"({{"name":{},"outcome":"{}","lasting_bias_seen":{},"error":{},"message":{},)"
                    R"("statistics":{},"starts":{},"transitions":{},"reached_in":{}}})",
                    json_string(target.name), outcome_name(target.finding),
                    passed ? fmt::to_string(target.lasting_bias_seen) : "null",
                    target.finding == invariance::Finding::error ? json_string(target.error) : "null",
                    json_string(finding_words(target, sampler)), target.shifts.size(), target.starts,
                    target.transitions(), reached ? fmt::to_string(target.reach->transitions) : "null"));
  }
  return fmt::format(
      "{{\"passed\":{},\"outcome\":\"{}\",\"sampler\":{},\"tolerance\":{},\"targets\":[\n  "
      "{}\n],\"claims\":{}}}\n",
      result.conclusion() == Conclusion::passed,
      conclusions.at(static_cast<std::size_t>(result.conclusion())), json_string(sampler), result.tolerance,
      fmt::join(targets, ",\n  "), claims_json(as_experiments(*this)));
}

Folder InvarianceReport::folder(const Field* keys) const {
  Folder made = report_of(as_experiments(*this));
  for (const TargetResult& target : result.targets) {
    if (keys != nullptr) made.add(experiment_path(target), experiment_of(result, target, *keys));
  }
  return made;
}

}  // namespace mixwell::report
