#include "mixwell/samplers/two_stage.h"

#include <algorithm>

namespace mixwell {
namespace {

class TwoStage final : public Integrator {
 public:
  explicit TwoStage(Target& target)
      : target_(target),
        moving_(target.grid().chains),
        outer_kicks_(moving_.size()),
        merged_kicks_(moving_.size()),
        inner_kicks_(moving_.size()),
        drifts_(moving_.size()),
        last_kick_(simd::Op::multiply_add, target.grid(), nullptr, simd::each_chain(outer_kicks_.data()),
                   simd::each(nullptr), simd::each(nullptr)) {}

  void advance(PhasePoint& point, const double* sizes, const double* counts) override {
    const auto [fewest, most] = std::ranges::minmax(std::span(counts, moving_.size()));
    for (std::size_t chain = 0; chain < moving_.size(); ++chain)
      outer_kicks_[chain] = outer_kick * sizes[chain];
    for (std::size_t i = 1; i <= static_cast<std::size_t>(most); ++i) {
      const auto step = static_cast<double>(i);
      some_wait_ = step > fewest;
      if (i == 1 || some_wait_) prepare(sizes, counts, step);
      // The closing kick of one step and the opening one of the next merge.
      stage(point, i == 1 ? outer_kicks_ : merged_kicks_, nullptr);
      stage(point, inner_kicks_, step == most ? point.log_density.data() : nullptr);
    }
    last_kick_.out = point.momentum.data();
    last_kick_.in = {outer_kicks_.data(), point.gradient.data(), point.momentum.data()};
    last_kick_();
  }

 private:
  /// Chains that have taken all their steps wait for the others with a step of size 0.
  void prepare(const double* sizes, const double* counts, double step) {
    for (std::size_t chain = 0; chain < moving_.size(); ++chain) {
      moving_[chain] = counts[chain] >= step ? 1 : 0;
      const double size = moving_[chain] * sizes[chain];
      merged_kicks_[chain] = 2 * outer_kick * size;
      inner_kicks_[chain] = (1 - 2 * outer_kick) * size;
      drifts_[chain] = size / 2;
    }
  }

  void stage(PhasePoint& point, const simd::Buffer& kicks, double* log_density) {
    kick_and_drift_(target_.grid(), kicks.data(), drifts_.data(), point.gradient.data(),
                    point.momentum.data(), point.position.data());
    if (some_wait_)
      return target_.gradient(point.position.data(), log_density, point.gradient.data(), moving_);
    target_.gradient(point.position.data(), log_density, point.gradient.data());
  }

  Target& target_;
  simd::KickAndDrift kick_and_drift_ = simd::kick_and_drift();
  simd::Buffer moving_, outer_kicks_, merged_kicks_, inner_kicks_, drifts_;
  simd::Loop last_kick_;
  bool some_wait_ = false;
};

}  // namespace

std::unique_ptr<Integrator> two_stage(Target& target) { return std::make_unique<TwoStage>(target); }

}  // namespace mixwell
