#include "verification/report/jobs/invariance_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "verification/report/pages/results_json.h"
#include "verification/report/pages/wording.h"
#include "verification/report/text/numbers.h"
#include "verification/report/text/text.h"

namespace mixwell::report {
namespace {

struct Outcome {
  const char* name;
  const char* words;
};

Outcome outcome_of(const ExperimentResult& target) {
  const auto refuted = [&](std::string_view ending) {
    return std::ranges::any_of(target.claims, [&](const ClaimResult& claim) {
      return claim.verdict == Verdict::refuted && claim.id.ends_with(ending);
    });
  };
  // A chain that is lost to NaN makes its measures NaN, which refutes nothing.
  const auto not_finite = [](const ClaimResult& claim) {
    return claim.id.ends_with(finite_suffix) && !claim.passed();
  };
  if (std::ranges::any_of(target.claims, not_finite))
    return {"not finite", "FAILS: it gives NaN, or a value outside the support"};
  if (refuted(moves_suffix))
    return {"stuck",
            "FAILS: it never moves, or hardly, so nothing was tested; check its step and its updates"};
  if (refuted("")) return {"not invariant", "FAILS: it does not keep the target"};
  if (Tally(target).failed() > 0)
    return {"inconclusive", "FAILS: a change about as large as the tolerance is likely"};
  return {"passed", "passes"};
}

/// A fault in the stationary law shows only as far as the chains have forgotten their exact starts.
double lasting_bias_seen(const ExperimentResult& target, double tolerance) {
  double travel = 1;
  for (const ClaimResult& claim : target.claims) {
    if (claim.id.ends_with(moves_suffix)) travel = std::min(travel, claim.cases.at(0).estimate.value);
  }
  return tolerance / travel;
}

std::string lines_of(const ExperimentResult& target, double tolerance) {
  constexpr std::size_t most_listed = 8;
  std::string text = fmt::format("{}: {}", printable(target.name), outcome_of(target).words);
  const Tally tally(target);
  if (tally.failed() == 0) {
    return text + fmt::format("; a lasting bias of about {} sd would have shown\n",
                              number(lasting_bias_seen(target, tolerance), 2));
  }
  text += '\n';
  // The first refutation ends the run, and leaves other claims undecided.
  const Verdict worst = tally.refuted > 0 ? Verdict::refuted : Verdict::inconclusive;
  std::size_t count = 0;
  for (const ClaimResult& claim : target.claims) {
    if (claim.verdict == worst && ++count <= most_listed)
      text += fmt::format("  {}: {}\n", printable(claim.id), evidence(claim.cases.at(0)));
  }
  return count > most_listed ? text + fmt::format("  and {} more\n", count - most_listed) : text;
}

}  // namespace

bool InvarianceReport::passed() const { return errors.empty() && Tally(results).failed() == 0; }

std::string InvarianceReport::summary() const {
  std::string text;
  for (const ExperimentResult& target : results) text += lines_of(target, test.tolerance);
  for (const auto& [target, message] : errors)
    text += fmt::format("{}: ERROR in the sampler {}: {}\n", printable(target), printable(sampler), message);
  const std::string targets = counted(results.size() + errors.size(), "target");
  if (!passed()) {
    const auto fails = [](const ExperimentResult& target) { return Tally(target).failed() > 0; };
    return text + fmt::format("The sampler {} fails on {} of {}.\n", printable(sampler),
                              std::ranges::count_if(results, fails) + std::ssize(errors), targets);
  }
  return text + fmt::format(
                    "The sampler {} passes on {}. Over {} transitions from exact draws, it shifts no mean by "
                    "{} sd and changes no variance by about {}%.\n",
                    printable(sampler), targets, InvarianceTest::draws_after_start * test.thin,
                    number(test.tolerance), number(100 * std::numbers::sqrt2 * test.tolerance, 2));
}

std::string InvarianceReport::json() const {
  constexpr auto row = R"({{"name":{},"outcome":"{}","lasting_bias_seen":{},"error":{}}})";
  std::vector<std::string> targets;
  for (const ExperimentResult& target : results) {
    const std::string bias =
        Tally(target).failed() == 0 ? fmt::to_string(lasting_bias_seen(target, test.tolerance)) : "null";
    targets.push_back(fmt::format(row, json_string(target.name), outcome_of(target).name, bias, "null"));
  }
  for (const auto& [target, message] : errors)
    targets.push_back(fmt::format(row, json_string(target), "error", "null", json_string(message)));
  return fmt::format(
      "{{\"passed\":{},\"sampler\":{},\"tolerance\":{},\"targets\":[\n  {}\n],\"claims\":{}}}\n", passed(),
      json_string(sampler), test.tolerance, fmt::join(targets, ",\n  "), claims_json(results));
}

}  // namespace mixwell::report
