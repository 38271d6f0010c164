#include "verification/experiment/doubt/doubts.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mixwell {
namespace {

constexpr double errors_by_chance = 2;
constexpr double errors_to_be_clear = 4;
/// The error is once the shift if it shrinks as 1/n, and 2.4 times if it shrinks as 1/sqrt(n).
constexpr double most_times_the_shift = 3;

/// If chains forget as exp(-t / T), and a half lasts for u T with u below 2, then this is about u / 3, and
/// the whole is off by 2 / u tilts. It is 1 if the halves are independent.
double variance_ratio(Shift whole, Shift tilt) {
  return (tilt.error / whole.error) * (tilt.error / whole.error);
}
constexpr double ratio_if_slow = 0.36;  // below it, a warm-up of twice the draws leaves over 1% of the start
/// The factor by which a `variance_ratio` may be off.
double chance_in_a_ratio(Shift whole) {
  return std::exp(errors_to_be_clear * 2 / std::sqrt(whole.count - 1));
}

/// Against the direction of the shift, which is that of the error.
Leeway against(Shift shift, bool bounded) {
  const double beyond_chance = std::max(0.0, std::abs(shift.mean) - errors_by_chance * shift.error);
  const double length = shift.clear() && !bounded ? HUGE_VAL : most_times_the_shift * beyond_chance;
  return shift.mean > 0 ? Leeway{length, 0} : Leeway{0, length};
}

Leeway shown_bias(Shift halving, Shift late) {
  if (!std::isfinite(halving.mean)) return {HUGE_VAL, HUGE_VAL};
  if (halving.mean == 0 && halving.error == 0) return {};
  // A second halving adds twice as much as the first to a bias of order 1/n, and 1.4 times to one of
  // 1/sqrt(n).
  const double first = std::abs(halving.mean);
  const double second = -std::copysign(1.0, halving.mean) * late.mean;
  const double chance = errors_to_be_clear * late.error;
  // If it adds less, the bias has not begun to shrink; and it may yet turn, as a truncated sum's does.
  const double least_growth = (1 + 1 / most_times_the_shift) * first;
  const bool stalls = second + chance < least_growth;
  // A bias that stands out from the noise must itself show that it shrinks.
  const bool large = first > errors_by_chance * std::max(late.error, halving.error);
  if ((stalls && halving.clear()) || (large && second < least_growth)) return {HUGE_VAL, HUGE_VAL};
  const bool irregular = stalls || second - chance > most_times_the_shift * first;
  if (!irregular || !late.clear()) return against(halving, true);
  const double length = most_times_the_shift * std::max(first, std::abs(second));
  return {length, length};
}

Leeway hidden_bias(Shift halving) {
  const double length = most_times_the_shift * errors_to_be_clear * halving.error;
  return std::isfinite(length) ? Leeway{length, length} : Leeway();
}

/// `sorted` rises towards the tail in question.
bool is_heavy(std::span<const double> sorted) {
  constexpr double heaviest = 0.95;
  const std::size_t n = sorted.size();
  // In interquartile ranges. The largest of few replicates need not lie far out even if the tail is heavy.
  const double outlying = n <= fewest_to_refute ? 2.5 : 5;
  const auto count = static_cast<std::size_t>(std::sqrt(static_cast<double>(n)));
  const double median = sorted[n / 2];
  const double threshold = sorted[n - 1 - count] - median;
  const double spread = sorted[3 * n / 4] - sorted[n / 4];
  if (!(threshold > 0 && sorted.back() - median > outlying * spread)) return false;
  // Hill's estimate of the tail's shape: from 1/2 there is no variance, and from 1 no mean.
  double shape = 0;
  for (const double value : sorted.last(count)) shape += std::log((value - median) / threshold);
  shape /= static_cast<double>(count);
  // Its standard error is shape / sqrt(count), so in doubt the verdict waits for more replicates.
  const double errors = n < replicate_counts.back() ? 5 : errors_by_chance;
  return shape * (1 + errors / std::sqrt(static_cast<double>(count))) > heaviest;
}

}  // namespace

Shift::Shift(std::span<const double> values) : count(static_cast<double>(values.size())) {
  const double n = count;
  mean = std::accumulate(values.begin(), values.end(), 0.0) / n;
  // In units of the spread, so that the squares neither overflow nor vanish.
  const auto [least, most] = std::ranges::minmax(values);
  const double unit = most > least ? most - least : 1;
  for (const double value : values) error += ((value - mean) / unit) * ((value - mean) / unit);
  error = unit * std::sqrt(error / (n - 1) / n);
}

bool Shift::clear() const { return std::abs(mean) > errors_to_be_clear * error; }

bool Shift::suspected() const {
  return count < fewest_to_refute ? std::abs(mean) > errors_by_chance * error : clear();
}

Leeway drift_leeway(Shift early, Shift late) {
  if (std::isnan(early.mean)) return {};
  // A steady drift has late = early / 2. Below a third, it decays so fast that the error is under three
  // shifts.
  const double onward = std::copysign(1.0, early.mean) * late.mean + errors_by_chance * late.error;
  return against(early, onward < std::abs(early.mean) / most_times_the_shift);
}

Leeway bias_leeway(Shift halving, Shift late) {
  // The first few replicates can miss a bias that more would show.
  return shown_bias(halving, late) + (halving.count < fewest_to_refute ? hidden_bias(halving) : Leeway());
}

Leeway brief_bias_leeway(Shift halving, Shift late) {
  // So few terms are far from any limit, so a bias that shows cannot be extrapolated.
  if (halving.clear()) return {HUGE_VAL, HUGE_VAL};
  // One that does not show may be at its peak, where halving adds nothing on average but does so at random.
  const bool varies = std::isfinite(halving.error);
  return shown_bias(halving, late) + (varies ? unmeasured_bias_leeway(halving) : Leeway());
}

Leeway overshoot_leeway(Shift halving, Shift late) {
  const Leeway one_way = bias_leeway(halving, late);
  const double length = std::max(one_way.down, one_way.up);
  return {length, length};
}

Leeway unmeasured_bias_leeway(Shift whole) {
  const double length = most_times_the_shift * whole.error * std::sqrt(whole.count);
  return {length, length};
}

bool is_slow(Shift whole, Shift tilt) { return variance_ratio(whole, tilt) < ratio_if_slow; }

bool may_be_diffusing(Shift whole, Shift tilt, Shift late, double warmup) {
  // The last two quarters tell more than the halves do, but very few draws have no quarters. This is 1 if
  // they are independent, and 1 / (48 (warmup + 1/3)) for Brownian motion, or up to thrice that for its
  // square.
  const double ratio = variance_ratio(whole, late.error > 0 ? late : tilt) / 2;
  const double if_diffusing = 1 / (16 * (warmup + 1.0 / 3));
  return ratio < if_diffusing * chance_in_a_ratio(whole);
}

bool may_hardly_move(Shift end, Shift move) {
  constexpr double rounding = 1e-12;
  if (end.error <= rounding * std::abs(end.mean))
    return false;  // as the size of a spin, it has nowhere to go
  // The ratio is 1/2 for chains that have mixed.
  constexpr double if_diffusing = 0.08;
  constexpr double slight = 0.25;  // a correlation of 1/2
  return variance_ratio(end, move) < std::max(slight, if_diffusing * chance_in_a_ratio(end));
}

Leeway memory_leeway(Shift whole, Shift tilt, Shift late, double warmup) {
  if (may_be_diffusing(whole, tilt, late, warmup)) return {HUGE_VAL, HUGE_VAL};
  constexpr double usual_warmup = 2;
  const double forgotten = variance_ratio(whole, tilt) * std::max(1.0, warmup / usual_warmup);
  return forgotten < ratio_if_slow ? slow_leeway(whole, tilt) : Leeway();
}

Leeway slow_leeway(Shift whole, Shift tilt) {
  const double ratio = variance_ratio(whole, tilt);
  if (!(ratio > 0 && ratio < ratio_if_slow)) return {};
  // Here even a tilt that chance could explain may stand for a large error.
  const double length = 2 / (3 * ratio) * (std::abs(tilt.mean) + errors_to_be_clear * tilt.error);
  return {length, length};
}

Leeway tail_leeway(std::span<const double> values, Range range) {
  if (std::ranges::any_of(values, [](double value) { return !std::isfinite(value); })) return {};
  const Leeway furthest = unseen_leeway(Shift(values).mean, range, values.size());
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  const bool upwards = is_heavy(sorted);
  std::ranges::reverse(sorted);
  for (double& value : sorted) value = -value;
  return {is_heavy(sorted) ? furthest.down : 0, upwards ? furthest.up : 0};
}

}  // namespace mixwell
