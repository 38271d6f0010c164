#include "mixwell/samplers/tuning/tuned.h"

namespace mixwell {

Tuned::Tuned(Target& target, double* position, WarmupPlan plan, const Maker& make)
    : whitened_(target, position,
                plan.given_metric.value_or(Metric(simd::Buffer(target.grid().elements, 1)))),
      tunes_step_(plan.target_acceptance.has_value()),
      reports_matrix_(plan.metric == MetricKind::dense || whitened_.metric().given_as_matrix()),
      reported_step_(target.grid().chains),
      reported_proposal_(target.grid().size()) {
  inner_ = make(whitened_, whitened_.position(), Setting::following(target.grid().chains, step_));
  warmup_.emplace(std::move(plan), whitened_, *inner_, step_);
}

void Tuned::restart() {
  whitened_.read_original();
  inner_->restart();
}

void Tuned::step(Stream& stream) {
  if (warmup_) warmup_->before_transition(stream);
  inner_->step(stream);
  whitened_.write_original();
  if (warmup_ && !warmup_->after_transition(stream)) warmup_.reset();
}

const double* Tuned::statistic(Statistic which) {
  if (which != Statistic::step || !tunes_step_) return inner_->statistic(which);
  std::ranges::fill(reported_step_, step_);
  return reported_step_.data();
}

const double* Tuned::proposed() {
  const double* proposal = inner_->proposed();
  if (proposal == nullptr) return nullptr;
  whitened_.transform(&Metric::to_position, proposal, reported_proposal_.data());
  return reported_proposal_.data();
}

InverseMetric Tuned::inverse_metric() {
  Metric& metric = whitened_.metric();
  reported_metric_.clear();
  for (const double value : reports_matrix_ ? metric.inverse_matrix() : metric.inverse_diagonal())
    reported_metric_.insert(reported_metric_.end(), whitened_.grid().chains, value);
  return {reported_metric_.data(), metric.dimension(), reports_matrix_};
}

CrowdMaker Tuned::for_crowd(std::span<const double> variances) {
  if (warmup_ || !variances.empty()) return {};
  if (whitened_.metric().is_diagonal()) return inner_->for_crowd(whitened_.metric().inverse_diagonal());
  const CrowdMaker make = inner_->for_crowd({});
  if (!make) return {};
  return [make, metric = whitened_.metric()](const Crowd& crowd) {
    const std::shared_ptr<Target> original = crowd.lanes.target;
    const std::shared_ptr<Target> lanes(new Whitened(*original, nullptr, metric),
                                        [original](const Target* whitened) { delete whitened; });
    return std::make_unique<Tuned>(crowd.target, crowd.position, WarmupPlan{.given_metric = metric},
                                   [&](Target& whitened, double* position, const Setting& /*step*/) {
                                     return make({whitened, position, {lanes, crowd.lanes.seat}});
                                   });
  };
}

}  // namespace mixwell
