#include "verification/report/pages/causes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mixwell::report {
namespace {

/// Rounded up, so that it is still ruled out.
std::string percentage_ruled_out(double rate) { return fmt::format("{:.2g}%", std::ceil(1000 * rate) / 10); }

}  // namespace

const char* remedy(Cause cause) {
  switch (cause) {
    case Cause::undefined:
      return "The value or its bound is not a number; look for 0/0, the log of a negative number or an "
             "infinite draw. In a claim, a measure m is its average, so sd(m) of a scalar is 0/0; for its "
             "spread, measure its square too.";
    case Cause::range:
      return "Nearly all replicates gave the same value of a measure, which cannot rule out a rare other "
             "one. Give the claim a \"range\", or make an identity a claim of its own with \"always\": true.";
    case Cause::rare:
      return "A measure, or a comparison in it, was the same in nearly all replicates, so a rare event "
             "leaves "
             "about 1.2% of its range or jump open. Allow more than that, make the event common, or make an "
             "identity a claim of its own with \"always\": true.";
    case Cause::tail:
      return "A few replicates lie so far out that the mean may hang on others that were never seen. Claim "
             "on a bounded or logged measure, or give the claim a \"range\".";
    case Cause::drift:
      return "The chains are still on their way, and may end far beyond the interval: even a slight drift "
             "counts until it dies away. Give the run a longer \"warmup\" or a \"start\" in its target. If "
             "the "
             "claim is about the way there, add \"about\": \"transient\".";
    case Cause::stuck:
      return "Each chain stays near its own start, in some parameter at least, so the draws do not show the "
             "target. Give the "
             "run a better step, a much longer \"warmup\" or a random \"start\" in its target. If the claim "
             "is about these very draws, add \"about\": \"transient\".";
    case Cause::bias:
      return "A measure changes with the number of draws, which the interval leaves out. If the claim is "
             "about "
             "this length, as a coverage or a test's error rate is, add \"about\": \"estimator\". Otherwise "
             "that "
             "is a bias: measure plain means and form the ratio or variance in the claim, or take more "
             "draws.";
    case Cause::not_smooth:
      return "The formula has a jump, a corner, a turning point or a pole near the averages, where it has no "
             "error bar. Claim on the value itself with \"above\" or \"below\", or on each element, or "
             "compare in a measure.";
    case Cause::trials:
      return "The identity has held so far, but in too few replicates.";
    case Cause::noise:
      break;
  }
  return "The interval reaches across the edge of what the claim allows; average more chains, draws or "
         "variates in each replicate.";
}

std::optional<Cause> cause_named(std::string_view name) {
  for (int i = 0; i <= static_cast<int>(Cause::trials); ++i) {
    if (name == name_of(static_cast<Cause>(i))) return static_cast<Cause>(i);
  }
  return std::nullopt;
}

std::string trials_of(const ClaimResult& claim) {
  if (!claim.trials) return "";
  return fmt::format("It held in all {} replicates, which rules out its failing in more than {} of them.",
                     claim.trials->count, percentage_ruled_out(claim.trials->failure_rate_ruled_out));
}

std::string trials_of(const std::vector<ExperimentResult>& experiments) {
  std::size_t count = 0;
  double rate = 0;
  for (const ExperimentResult& experiment : experiments) {
    for (const ClaimResult& claim : experiment.claims) {
      if (!claim.trials) continue;
      ++count;
      rate = std::max(rate, claim.trials->failure_rate_ruled_out);
    }
  }
  if (count == 0) return "";
  return fmt::format("{} {} held in every replicate, which rules out failing in more than {} of them.", count,
                     count == 1 ? "identity" : "identities", percentage_ruled_out(rate));
}

}  // namespace mixwell::report
