#include "verification/report/pages/causes.h"

#include <fmt/format.h>

#include <cmath>

namespace mixwell::report {

const char* remedy(Cause cause) {
  switch (cause) {
    case Cause::undefined:
      return "The value or its bound is not a number; look for 0/0, the log of a negative number or an "
             "infinite draw.";
    case Cause::range:
      return "Nearly all replicates gave the same value of a measure, which cannot rule out a rare other "
             "one. Give the claim a \"range\", or make an identity a claim of its own with \"always\": true.";
    case Cause::rare:
      return "Nearly all replicates gave the same value of a measure, so a rare event leaves about 1.2% of "
             "the measure's range open. Allow more than that, make the event common, or make an identity a "
             "claim of its own with \"always\": true.";
    case Cause::tail:
      return "A few replicates lie so far out that the mean may hang on others that were never seen. Claim "
             "on a bounded or logged measure, or give the claim a \"range\".";
    case Cause::drift:
      return "The first half of the draws differs from the second by enough to matter, so the chains are "
             "still on their way. Give the run a longer \"warmup\" or a \"start\" in its target. If the "
             "claim is about the way there, add \"about\": \"transient\".";
    case Cause::stuck:
      return "Each chain stays near its own start, so the draws do not show the target. Give the "
             "run a better step, a much longer \"warmup\" or a random \"start\" in its target. If the claim "
             "is about these very draws, add \"about\": \"transient\".";
    case Cause::bias:
      return "A measure changes with the number of draws by enough to matter, and replicates do not shrink "
             "that bias. Measure plain means and form the ratio or variance in the claim, or take more "
             "draws. If the claim is about the estimator at this length, add \"about\": \"estimator\".";
    case Cause::not_smooth:
      return "The formula has a jump, a corner, a turning point or a pole near the averages, where it has no "
             "error bar. Claim on the value itself with \"above\" or \"below\", or on each element, or "
             "compare in a measure.";
    case Cause::trials:
      return "The identity has held so far, but in too few replicates.";
    case Cause::noise:
      break;
  }
  return "The interval reaches across the edge of what the claim allows; give the run more chains or draws.";
}

std::optional<Cause> cause_named(std::string_view name) {
  for (int i = 0; i <= static_cast<int>(Cause::trials); ++i) {
    if (name == name_of(static_cast<Cause>(i))) return static_cast<Cause>(i);
  }
  return std::nullopt;
}

std::string trials_of(const ClaimResult& claim) {
  if (!claim.trials) return "";
  return fmt::format(
      "It held in all {} replicates, which rules out its failing in more than {:.2g}% of them.",
      claim.trials->count, std::ceil(1000 * claim.trials->failure_rate_ruled_out) / 10);
}

}  // namespace mixwell::report
