#include "verification/experiment/judge/judgement.h"

#include <numeric>

namespace mixwell {
namespace {

constexpr std::array systematic{&Doubts::drift, &Doubts::transient, &Doubts::stuck,
                                &Doubts::slow,  &Doubts::bias,      &Doubts::kink};

Leeway lesser(Leeway a, Leeway b) { return {std::min(a.down, b.down), std::min(a.up, b.up)}; }

Interval widened(Interval interval, Leeway leeway) {
  interval.down += leeway.down;
  interval.up += leeway.up;
  return interval;
}

/// A bound that may move is the value moving the other way.
void add_bound(Doubts& doubts, const Side::Part& part, bool upper) {
  const auto turned = [&](Leeway leeway) {
    return part.widens == upper ? Leeway{leeway.up, leeway.down} : leeway;
  };
  if (part.doubts.unseen) doubts.unseen = doubts.unseen.value_or(Leeway()) + turned(*part.doubts.unseen);
  for (const auto cause : systematic) doubts.*cause = doubts.*cause + turned(part.doubts.*cause);
}

/// Those of the value and the bound together, as far as the ranges and the claim's subject leave them.
Doubts doubts_about(const Claimed& claimed, const Side& side, double centre) {
  Doubts doubts = claimed.doubts;
  const std::size_t replicates = claimed.pseudo_values.size();
  if (doubts.unseen && claimed.stated)
    doubts.unseen = lesser(*doubts.unseen, unseen_leeway(centre, *claimed.stated, replicates));
  const Range range = claimed.stated.value_or(claimed.inferred);
  const Leeway room{std::max(0.0, centre - range.low), std::max(0.0, range.high - centre)};
  for (const auto cause : systematic) doubts.*cause = lesser(doubts.*cause, room);
  for (const Side::Part& part : side.doubts) add_bound(doubts, part, side.upper);
  if (claimed.about != About::target) doubts.bias = {};
  if (claimed.about == About::transient) doubts.drift = doubts.transient = doubts.stuck = doubts.slow = {};
  return doubts;
}

struct Finding {
  Interval interval;
  Verdict verdict;
  Cause cause = Cause::noise;
};

/// The noise of a bound is moved into the value, which is then set against the bound's average.
Finding judge_side(const Claimed& claimed, const Side& side) {
  const Bound bound{mean_of(side.values), side.upper, side.strict};
  std::vector<double> shifted(claimed.pseudo_values.begin(), claimed.pseudo_values.end());
  Range range = claimed.stated.value_or(claimed.inferred);
  for (std::size_t i = 0; i < shifted.size(); ++i) {
    if (side.values[i] == bound.value) continue;
    shifted[i] -= side.values[i] - bound.value;
    if (!claimed.stated) range = {};
  }
  const Doubts doubts = doubts_about(claimed, side, mean_of(claimed.pseudo_values));
  const Interval interval = interval_of(shifted, range, doubts.unseen);
  const bool allowed = bound.allows(interval.centre);
  const Leeway tail = tail_leeway(shifted, range);
  // A start of the author's with no warm-up may be meant as it is, so it stops only a refutation.
  const std::array<std::pair<Cause, Leeway>, 5> causes{
      {{Cause::drift, allowed ? doubts.drift : doubts.drift + doubts.transient},
       {Cause::bias, doubts.bias},
       {Cause::stuck, allowed ? doubts.stuck : doubts.stuck + doubts.slow},
       {Cause::not_smooth, doubts.kink},
       {Cause::tail, tail}}};
  Leeway all;
  for (const auto& [cause, leeway] : causes) all = all + leeway;
  Finding finding{interval, judge(widened(interval, all), bound)};

  const auto towards_bound = [&](Leeway leeway) { return allowed == side.upper ? leeway.up : leeway.down; };
  const auto& [cause, leeway] =
      *std::ranges::max_element(causes, {}, [&](const auto& each) { return towards_bound(each.second); });
  const double arm = towards_bound({interval.down, interval.up});
  if (towards_bound(leeway) > arm || judge(interval, bound) != finding.verdict) {
    finding.cause = cause;
  } else if (std::isinf(arm)) {
    finding.cause = Cause::range;
  } else if (too_few_unusual(shifted) || (doubts.unseen && towards_bound(*doubts.unseen) > arm / 2)) {
    finding.cause = Cause::rare;
  } else if (std::max(tail.down, tail.up) > arm) {
    // A heavy tail on the far side makes this arm long too, and more draws would hardly shorten it.
    finding.cause = Cause::tail;
  }
  return finding;
}

}  // namespace

double mean_of(std::span<const double> values) {
  const bool constant = std::ranges::count(values, values[0]) == std::ssize(values);
  return constant ? values[0]
                  : std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

Side side_of(std::span<const double> centre, std::span<const double> tolerance, bool upper) {
  Side side{{centre.begin(), centre.end()}, upper, tolerance.empty(), {}};
  for (std::size_t i = 0; i < tolerance.size(); ++i) side.values[i] += upper ? tolerance[i] : -tolerance[i];
  return side;
}

void judge_on_average(const Claimed& claimed, const std::vector<Side>& sides, Case& result) {
  result.verdict = Verdict::confirmed;
  Cause cause = Cause::noise;
  for (const Side& side : sides) {
    const Finding finding = judge_side(claimed, side);
    const Estimate estimate = finding.interval.estimate();
    if (&side == sides.data()) result.estimate = estimate;
    (side.upper ? result.estimate.high : result.estimate.low) = side.upper ? estimate.high : estimate.low;
    result.verdict = both(result.verdict, finding.verdict);
    if (finding.verdict == Verdict::inconclusive && cause == Cause::noise) cause = finding.cause;
  }
  result.cause = result.verdict == Verdict::inconclusive ? std::optional(cause) : std::nullopt;
}

void judge_every_value(std::span<const double> values, const std::vector<Side>& sides, std::size_t replicates,
                       std::size_t trials, Case& result) {
  const auto [least, most] = std::ranges::minmax(values);
  result.estimate = {mean_of(values), least, most, replicates};
  result.verdict = Verdict::confirmed;
  for (std::size_t i = 0; i < values.size() && result.verdict != Verdict::refuted; ++i) {
    for (const Side& side : sides)
      result.verdict = both(result.verdict, judge({values[i]}, {side.values[i], side.upper, side.strict}));
    if (result.verdict == Verdict::refuted) result.estimate.value = values[i];
  }
  result.cause = result.verdict == Verdict::inconclusive ? std::optional(Cause::undefined) : std::nullopt;
  if (result.verdict == Verdict::confirmed && replicates > 0 && replicates < trials) {
    result.verdict = Verdict::inconclusive;
    result.cause = Cause::trials;
  }
}

}  // namespace mixwell
