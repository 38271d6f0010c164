#include "mixwell/samplers/tuning/abreast.h"

#include <stdexcept>

namespace mixwell {

/// The target in the coordinates y, where x = scales * y, with scales for each chain.
class TunedAbreast::Scaled final : public Target {
 public:
  explicit Scaled(Target& original)
      : Target(original.grid()),
        scales(grid().size(), 1),
        original_(original),
        trial_(grid().size()),
        wanted_(grid().chains),
        passed_on_(grid().chains),
        multiply_(simd::Op::multiply, grid(), nullptr, simd::each(scales.data()), simd::each(nullptr)) {}

  void scale(const double* in, double* out) {
    multiply_.in[1] = in;
    multiply_.out = out;
    multiply_();
  }

  simd::Buffer scales;

 private:
  void evaluate(const double* position, double* value, double* gradient) override {
    // The chains that have just been counted here are those that the original must charge.
    for (std::size_t chain = 0; chain < wanted_.size(); ++chain) {
      const double calls = gradients(chain) + densities(chain);
      wanted_[chain] = calls - std::exchange(passed_on_[chain], calls);
    }
    scale(position, trial_.data());
    if (gradient == nullptr) return original_.log_density(trial_.data(), value, wanted_);
    original_.gradient(trial_.data(), value, gradient, wanted_);
    scale(gradient, gradient);
  }

  Target& original_;
  simd::Buffer trial_, wanted_, passed_on_;
  simd::Loop multiply_;
};

/// One chain's warm-up, and the kernel as that sees it.
class TunedAbreast::Chain final : public Kernel {
 public:
  Chain(TunedAbreast& batch, std::size_t number, const WarmupPlan& plan)
      : batch_(batch),
        grid_(batch.target_.grid()),
        number_(number),
        position_(grid_.elements),
        whitened_(*batch.alone_, position_.data(), Metric(simd::Buffer(grid_.elements, 1))),
        warmup_(plan, whitened_, *this, batch.steps_[number]) {}

  /// Returns whether the metric has changed.
  bool consult(const std::function<void(Warmup&, std::size_t)>& work, const double* acceptance) {
    acceptance_ = acceptance == nullptr ? 0 : acceptance[number_];
    for (std::size_t i = 0; i < grid_.elements; ++i) {
      position_[i] = batch_.position_[place(i)];
      whitened_.position()[i] = batch_.whitened_[place(i)];
    }
    work(warmup_, number_);
    if (!std::exchange(restarted_, false)) return false;
    for (std::size_t i = 0; i < grid_.elements; ++i) {
      batch_.scaled_->scales[place(i)] = whitened_.metric().scales()[i];
      batch_.whitened_[place(i)] = whitened_.position()[i];
    }
    return true;
  }

  void restart() override { restarted_ = true; }
  void step(Stream& /*stream*/) override { throw std::logic_error("a warm-up moved its chain itself"); }

  const double* statistic(Statistic which) override {
    if (which == Statistic::accept_prob) return &acceptance_;
    const double* all = batch_.inner_->statistic(which);
    return all == nullptr ? nullptr : all + number_;
  }

  const double* gradient() override {
    const double* all = batch_.inner_->gradient();
    return all == nullptr ? nullptr : of_chain(grid_, all, number_, gradient_);
  }

 private:
  [[nodiscard]] std::size_t place(std::size_t element) const { return element * grid_.chains + number_; }

  TunedAbreast& batch_;
  Grid grid_;
  std::size_t number_;
  double acceptance_ = 0;
  bool restarted_ = false;
  simd::Buffer position_, gradient_;
  Whitened whitened_;
  Warmup warmup_;
};

bool TunedAbreast::can_follow(const WarmupPlan& plan) {
  return !plan.given_metric && !plan.learner &&
         (plan.metric == MetricKind::unit || plan.metric == MetricKind::diagonal);
}

TunedAbreast::TunedAbreast(Target& target, std::unique_ptr<Target> alone, double* position,
                           const WarmupPlan& plan, const Tuned::Maker& make)
    : target_(target),
      position_(position),
      tunes_step_(plan.target_acceptance.has_value()),
      alone_(std::move(alone)),
      scaled_(std::make_unique<Scaled>(target)),
      whitened_(target.grid().size()),
      steps_(target.grid().chains, 1) {
  const auto follow = [this](Stream& /*stream*/, double* values) { std::ranges::copy(steps_, values); };
  inner_ = make(*scaled_, whitened_.data(), Setting(steps_.size(), follow));
  for (std::size_t chain = 0; chain < steps_.size(); ++chain)
    warming_.push_back(std::make_unique<Chain>(*this, chain, plan));
}

TunedAbreast::~TunedAbreast() = default;

void TunedAbreast::restart() {
  // It rounds as Metric::from_position does.
  for (std::size_t i = 0; i < whitened_.size(); ++i) whitened_[i] = 1 / scaled_->scales[i] * position_[i];
  inner_->restart();
}

void TunedAbreast::step(Stream& stream) {
  if (!std::exchange(started_, true))
    consult_warmups([&](Warmup& warmup, std::size_t chain) { warmup.before_transition(stream.of(chain)); });
  inner_->step(stream);
  scaled_->scale(whitened_.data(), position_);
  if (warming_.empty()) return;
  bool goes_on = false;
  consult_warmups(
      [&](Warmup& warmup, std::size_t chain) { goes_on = warmup.after_transition(stream.of(chain)); });
  if (!goes_on) warming_.clear();
}

void TunedAbreast::consult_warmups(const std::function<void(Warmup&, std::size_t)>& consult) {
  const double* acceptance = inner_->statistic(Statistic::accept_prob);
  bool changed = false;
  for (std::size_t chain = 0; chain < warming_.size(); ++chain) {
    const double gradients = alone_->gradients(0);
    const double densities = alone_->densities(0);
    changed |= warming_[chain]->consult(consult, acceptance);
    target_.charge(chain, alone_->gradients(0) - gradients, alone_->densities(0) - densities);
  }
  // The windows of all the chains end together, so none pays for another's.
  if (changed) inner_->restart();
}

const double* TunedAbreast::statistic(Statistic which) {
  return which == Statistic::step && tunes_step_ ? steps_.data() : inner_->statistic(which);
}

const double* TunedAbreast::proposed() {
  const double* proposal = inner_->proposed();
  if (proposal == nullptr) return nullptr;
  reported_proposal_.resize(whitened_.size());
  scaled_->scale(proposal, reported_proposal_.data());
  return reported_proposal_.data();
}

InverseMetric TunedAbreast::inverse_metric() {
  reported_metric_.resize(whitened_.size());
  scaled_->scale(scaled_->scales.data(), reported_metric_.data());
  return {reported_metric_.data(), target_.grid().elements};
}

}  // namespace mixwell
