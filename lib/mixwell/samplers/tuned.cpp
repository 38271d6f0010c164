#include "mixwell/samplers/tuned.h"

#include <cmath>

#include "mixwell/error.h"

namespace mixwell {
namespace {

/// After fewer transitions, an average of the steps tried is a worse guess than a search.
constexpr double fewest_updates = 10;

/// Fisher's estimate, sqrt(var x / var g), with 1 for var x and g² for var g.
simd::Buffer variances_from(simd::Buffer gradient) {
  constexpr double flattest = 1e-4;
  for (double& value : gradient)
    value = std::isnormal(value) ? 1 / std::clamp(std::abs(value), flattest, largest_scale) : 1;
  return gradient;
}

}  // namespace

Tuned::Tuned(Target& target, double* position, Tuning tuning, const Maker& make)
    : target_(target),
      position_(position),
      tuning_(std::move(tuning)),
      learns_metric_(!tuning_.given_metric && tuning_.metric != MetricKind::unit),
      metric_(tuning_.given_metric.value_or(Metric(simd::Buffer(target.grid().elements, 1)))),
      whitened_(target, metric_),
      whitened_position_(target.grid().elements),
      scratch_(target.grid().elements),
      kernel_(make(whitened_, whitened_position_.data(), &step_)) {
  if (target.grid().chains != 1) throw std::logic_error("tuning needs a batch of one chain");
  if (tuning_.target_acceptance && kernel_->statistic(Statistic::accept_prob) == nullptr)
    fail("this sampler reports no accept_prob, so its step cannot be tuned; give 'step'");
  if (!learns_metric_) return;
  const auto usual_windows = tuning_.adaptation == Adaptation::stan ? stan_windows : fisher_windows;
  windows_ = tuning_.windows.value_or(usual_windows(tuning_.warmup));
}

void Tuned::restart() {
  metric_.from_position(position_, whitened_position_.data());
  kernel_->restart();
}

void Tuned::step(Stream& stream) {
  if (iteration_ == 0) begin(stream);
  kernel_->step(stream);
  metric_.to_position(whitened_position_.data(), position_);
  if (++iteration_ <= tuning_.warmup) adapt(stream);
}

void Tuned::begin(Stream& stream) {
  if (!windows_.empty() && tuning_.adaptation == Adaptation::stan) {
    learner_ = variance_learner(scratch_.size(), tuning_.metric == MetricKind::dense);
  } else if (!windows_.empty()) {
    target_.gradient(position_, nullptr, scratch_.data());
    simd::Buffer variances = variances_from(scratch_);
    metric_ = Metric(variances);
    learner_ = fisher_learner(std::move(variances), tuning_.metric, target_.work());
    restart();
  }
  search_for_step(stream);
}

void Tuned::adapt(Stream& stream) {
  if (tuning_.target_acceptance) {
    if (tuning_.heeds_failures) heed_failure();
    averaging_.update(*tuning_.target_acceptance - *kernel_->statistic(Statistic::accept_prob));
    step_ = averaging_.step();
  }
  if (next_window_ < windows_.size() && iteration_ > windows_[next_window_].begin) {
    observe();
    if (iteration_ == windows_[next_window_].end) end_window(stream);
  }
  if (iteration_ < tuning_.warmup) return;
  check_proper();
  step_ = averaging_.averaged_step();
  if (averaging_.updates() < fewest_updates) search_for_step(stream);
}

/// On a normal, a step tuned for 0.8 hardly ever fails outright. Where it does, the curvature varies, and a
/// chain would stick in the narrow places.
void Tuned::heed_failure() {
  constexpr double hardly_accepted = 0.02;
  constexpr double share_of_gap = 0.3;
  const double* divergent = kernel_->statistic(Statistic::divergent);
  const bool diverged = divergent != nullptr && *divergent != 0;
  if (!diverged && *kernel_->statistic(Statistic::accept_prob) > hardly_accepted) return;
  // A failure early on, or at a bold trial step, says nothing of the step that will be kept.
  if (iteration_ < tuning_.warmup / 5 || averaging_.updates() < fewest_updates ||
      step_ > 1.3 * averaging_.averaged_step())
    return;
  double& wanted = *tuning_.target_acceptance;
  wanted += share_of_gap * std::max((diverged ? 0.95 : 0.9) - wanted, 0.0);
}

void Tuned::observe() {
  if (tuning_.adaptation == Adaptation::stan) return learner_->observe(position_, nullptr);
  if (const double* known = kernel_->gradient()) {
    metric_.from_whitened_gradient(known, scratch_.data());
  } else {
    target_.gradient(position_, nullptr, scratch_.data());
  }
  learner_->observe(position_, scratch_.data());
}

void Tuned::end_window(Stream& stream) {
  check_proper();
  const double spent = target_.gradients(0) - std::exchange(gradients_before_window_, target_.gradients(0));
  const simd::Buffer before = metric_.inverse_diagonal();
  metric_ = learner_->conclude(spent, stream);
  if (++next_window_ == windows_.size()) learner_.reset();
  check_growth(before, metric_.inverse_diagonal());
  restart();
  if (tuning_.adaptation == Adaptation::stan || averaging_.updates() < fewest_updates)
    return search_for_step(stream);
  restart_averaging(averaging_.averaged_step());
}

void Tuned::search_for_step(Stream& stream) {
  if (!tuning_.target_acceptance) return;
  const StepSearch how{step_, tuning_.gradients, iteration_ == tuning_.warmup};
  restart_averaging(find_step(whitened_, whitened_position_.data(), how, stream));
}

void Tuned::restart_averaging(double step) {
  // Steps that swing less waste fewer gradients, and their average meets the target more nearly.
  constexpr DualAveraging::Constants gentle{1, 0.4};
  const bool as_published = tuning_.adaptation == Adaptation::stan || !learns_metric_;
  averaging_ = {step_ = step, as_published ? DualAveraging::published : gentle};
}

void Tuned::check_proper() const {
  for (std::size_t i = 0; i < scratch_.size(); ++i) {
    if (!(std::abs(position_[i]) < largest_scale)) throw Improper(i);
  }
}

/// A proper target's variances settle. One that still leaps in each of the last windows of a long warm-up has
/// found no bound.
void Tuned::check_growth(const simd::Buffer& before, const simd::Buffer& after) {
  constexpr double leap = 30;
  constexpr unsigned most_leaps = 4;
  constexpr std::size_t long_warmup = 500;
  const bool judged = next_window_ == windows_.size() && tuning_.warmup >= long_warmup;
  leaps_.resize(after.size());
  for (std::size_t i = 0; i < after.size(); ++i) {
    // One that is still small is only recovering from a start far out in a tail.
    leaps_[i] = after[i] > std::max(1.0, leap * before[i]) ? leaps_[i] + 1 : 0;
    if (judged && leaps_[i] >= most_leaps) throw Improper(i);
  }
}

const double* Tuned::statistic(Statistic which) {
  return which == Statistic::step && tuning_.target_acceptance ? &step_ : kernel_->statistic(which);
}

const double* Tuned::proposed() {
  const double* proposal = kernel_->proposed();
  if (proposal == nullptr) return nullptr;
  metric_.to_position(proposal, scratch_.data());
  return scratch_.data();
}

InverseMetric Tuned::inverse_metric() {
  const bool dense = tuning_.metric == MetricKind::dense;
  reported_metric_ = dense ? metric_.inverse_matrix() : metric_.inverse_diagonal();
  return {reported_metric_.data(), scratch_.size(), dense};
}

Setting following(const double* value) {
  return {1, [value](Stream& /*stream*/, double* values) { *values = *value; }};
}

}  // namespace mixwell
