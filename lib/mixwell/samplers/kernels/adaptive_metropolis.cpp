#include "mixwell/samplers/kernels/adaptive_metropolis.h"

#include <cmath>
#include <utility>

#include "mixwell/samplers/tuning/warmup.h"

namespace mixwell {
namespace {

// On a normal, the best step is this over the root of the dimension (Gelman, Roberts and Gilks, 1996).
constexpr double best_walk = 2.38;

std::size_t sweeps_in(std::size_t warmup) {
  constexpr std::size_t part = 5;
  constexpr std::size_t most = 100;
  return std::min(warmup / part, most);
}

}  // namespace

AdaptiveMetropolis::AdaptiveMetropolis(Target& target, double* position, std::optional<Setting> step,
                                       double acceptance, std::size_t warmup)
    : target_(target),
      position_(position),
      dimension_(target.grid().elements),
      warmup_(warmup),
      sweeps_left_(sweeps_in(warmup)),
      tunes_step_(!step),
      wanted_(acceptance),
      averaging_(best_walk / std::sqrt(static_cast<double>(dimension_)), DualAveraging::gentle),
      step_(step ? std::move(*step) : Setting(1, averaging_.step())),
      variances_(dimension_, 1),
      sds_(dimension_, 1),
      mean_(dimension_),
      proposal_(dimension_),
      work_(dimension_),
      scales_(dimension_, 1),
      last_misses_(dimension_),
      reversals_(dimension_) {
  constexpr std::size_t largest = 2000;
  if (dimension_ > largest) {
    fail(
        "adaptive Metropolis keeps a covariance of up to {} dimensions, but the target has {}; use "
        "random_walk "
        "with the metric 'diagonal'",
        largest, dimension_);
  }
  factor_ = identity(dimension_);
}

void AdaptiveMetropolis::step(Stream& stream) {
  if (transitions_++ == 0) begin_covariance();
  if (sweeps_left_ > 0) {
    find_scales(stream);
    if (--sweeps_left_ == 0) begin_covariance();
    return;
  }
  step_.refresh(stream);
  propose(stream);
  try_proposal(stream);
  if (transitions_ <= warmup_) learn();
}

void AdaptiveMetropolis::propose(Stream& stream) {
  stream.fill(Variate::normal, work_);
  const double step = *step_.values();
  for (std::size_t i = 0; i < dimension_; ++i) {
    work_[i] *= step * sds_[i];
    proposal_[i] = position_[i];
  }
  constexpr std::size_t too_few_for_a_call = 6;
  if (dimension_ <= too_few_for_a_call) {
    for (std::size_t j = 0; j < dimension_; ++j) {
      for (std::size_t i = j; i < dimension_; ++i) proposal_[i] += factor_(i, j) * work_[j];
    }
    return;
  }
  // Strips of rows leave out most of the zeros above the diagonal.
  constexpr std::size_t strip = 16;
  for (std::size_t first = 0; first < dimension_; first += strip) {
    const std::size_t end = std::min(first + strip, dimension_);
    simd::multiply_add({&proposal_[first], end - first, 1, dimension_},
                       {&factor_(first, 0), end - first, end, dimension_},
                       {work_.data(), end, 1, dimension_});
  }
}

double AdaptiveMetropolis::try_proposal(Stream& stream) {
  double there = 0;
  target_.log_density(proposal_.data(), &there);
  const double log_ratio = there - log_density_;
  chance_ = std::isfinite(log_ratio) ? std::exp(std::min(log_ratio, 0.0)) : 0;
  accepted_ = stream.uniform() < chance_ ? 1 : 0;
  if (accepted_ == 1) move_to_proposal(there);
  return log_ratio;
}

void AdaptiveMetropolis::move_to_proposal(double log_density) {
  std::ranges::copy(proposal_, position_);
  log_density_ = log_density;
}

/// The paper leaves the first covariance to its user, and a poor one takes some d² transitions for each
/// factor of e. Moving one coordinate at a time finds the scales, and the way in from a far start, much
/// sooner.
void AdaptiveMetropolis::find_scales(Stream& stream) {
  constexpr double best_acceptance = 0.44;
  constexpr double first_gain = 3;
  constexpr double reversals_to_halve_it = 3;
  constexpr double steep_rise = 6;  // which a chain that has arrived hardly ever makes
  constexpr double haste = 2;
  for (std::size_t i = 0; i < dimension_; ++i) {
    double& scale = scales_[i];
    const double before = log_density_;
    std::copy_n(position_, dimension_, proposal_.begin());
    const double move = best_walk * scale * stream.normal();
    proposal_[i] += move;
    if (try_proposal(stream) < -steep_rise && accepted_ == 0) {
      // On a slope, and not at a peak, the other way rises as steeply. Warm-up need not keep the target.
      proposal_[i] = position_[i] - move;
      double there = 0;
      target_.log_density(proposal_.data(), &there);
      if (there - log_density_ > steep_rise && std::isfinite(there)) move_to_proposal(there);
    }
    if (log_density_ > before + steep_rise) {
      scale *= haste;
      reversals_[i] = 0;
      continue;
    }
    // Kesten's rule: the gain falls only as the error changes sign.
    const double miss = chance_ - best_acceptance;
    if (miss * std::exchange(last_misses_[i], miss) < 0) ++reversals_[i];
    scale *= std::exp(first_gain * miss / (1 + reversals_[i] / reversals_to_halve_it));
    if (scale > largest_scale) throw Improper(i);
  }
}

void AdaptiveMetropolis::begin_covariance() {
  factor_ = identity(dimension_);
  sds_ = scales_;
  std::ranges::transform(sds_, sds_, variances_.begin(), std::multiplies{});
  std::copy_n(position_, dimension_, mean_.begin());
  first_log_density_ = recent_log_density_ = log_density_;
  averaging_ = {best_walk / std::sqrt(static_cast<double>(dimension_)), DualAveraging::gentle};
  if (tunes_step_) *step_.values() = averaging_.step();
}

/// A covariance that has grown on the way in along a ridge is far too wide once the chain stops rising.
bool AdaptiveMetropolis::has_ended_a_journey() {
  constexpr std::size_t interval = 25;
  constexpr double far = 20;  // times the usual rise of a chain that has arrived
  if (transitions_ % interval != 0) return false;
  const double noise = 2 * std::sqrt(static_cast<double>(dimension_));
  const double lately = log_density_ - std::exchange(recent_log_density_, log_density_);
  return log_density_ - first_log_density_ > far * noise && lately < noise;
}

/// In the first half of the warm-up the covariance forgets, so that the way in leaves no trace. Its memory
/// holds a few effective draws for each dimension; with less it would flatten by chance.
void AdaptiveMetropolis::learn() {
  check_proper(target_.grid(), position_);
  constexpr double least_memory = 20;
  constexpr double memory_for_a_pair = 5;
  const std::size_t half = warmup_ / 2;
  const double memory = least_memory + memory_for_a_pair * static_cast<double>(dimension_ * dimension_);
  absorb(1 / (memory + static_cast<double>(std::max(transitions_, half) - half)));
  constexpr std::size_t further_sweeps = 20;
  if (transitions_ + further_sweeps < half && has_ended_a_journey()) sweeps_left_ = further_sweeps;
  if (!tunes_step_) return;
  averaging_.update(wanted_ - chance_);
  if (transitions_ == half) averaging_ = {averaging_.averaged_step(), DualAveraging::gentle};
  *step_.values() = transitions_ < warmup_ ? averaging_.step() : averaging_.averaged_step();
}

// Method C1 of Gill, Golub, Murray and Saunders, "Methods for modifying matrix factorizations".
void AdaptiveMetropolis::absorb(double share) {
  for (std::size_t i = 0; i < dimension_; ++i) {
    work_[i] = position_[i] - mean_[i];
    mean_[i] += share * work_[i];
  }
  double weight = share;
  for (std::size_t j = 0; j < dimension_; ++j) {
    const double less = -work_[j];
    const double variance = variances_[j] + weight * less * less;
    if (variance == 0) continue;
    const double ratio = weight / variance;
    const double gain = ratio * work_[j];
    weight = ratio * variances_[j];
    variances_[j] = (1 - share) * variance;
    if (j + 1 == dimension_) break;
    double* column = &factor_(j + 1, j);
    add_to_each_other_({dimension_ - j - 1, 1}, &less, &gain, column, &work_[j + 1], column);
  }
  std::ranges::transform(variances_, sds_.begin(), [](double variance) { return std::sqrt(variance); });
}

const double* AdaptiveMetropolis::statistic(Statistic which) {
  if (which == Statistic::step) return step_.values();
  if (which == Statistic::accepted) return &accepted_;
  return which == Statistic::accept_prob ? &chance_ : nullptr;
}

InverseMetric AdaptiveMetropolis::inverse_metric() {
  const PlainMatrix root = with_scaled_columns(factor_, sds_);
  reported_ = (root * transposed(root)).values;
  return {reported_.data(), dimension_, true};
}

}  // namespace mixwell
