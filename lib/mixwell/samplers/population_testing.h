#pragma once

#include <algorithm>

#include "mixwell/samplers/metropolis.h"

namespace mixwell::testing {

/// Differential evolution: half the chains move along the difference of two of the others, and then the
/// halves change places. It reports the size of its batch, and the steps that it has taken.
template <Batching Declared>
class DifferenceWalk final : public Metropolis {
 public:
  static constexpr Batching batching = Declared;

  DifferenceWalk(Target& target, double* position, Setting step)
      : Metropolis(target, position),
        grid_(target.grid()),
        position_(position),
        step_(std::move(step)),
        peers_(grid_.chains, static_cast<double>(grid_.chains)),
        steps_taken_(grid_.chains) {}

  std::vector<OwnStatistic> own_statistics() override {
    return {{"peers", peers_.data()}, {"steps_taken", steps_taken_.data()}};
  }

 private:
  const double* propose(Stream& stream) override {
    step_.refresh(stream);
    for (double& count : steps_taken_) ++count;
    std::copy_n(position_, grid_.size(), proposal().begin());
    const std::size_t half = grid_.chains / 2;
    const std::size_t first = static_cast<std::size_t>(steps_taken_[0]) % 2 * half;
    const auto other = [&](std::size_t chain) {
      return half - first + static_cast<std::size_t>(stream.of(chain).uniform() * static_cast<double>(half));
    };
    for (std::size_t chain = first; chain < first + half; ++chain) {
      const std::size_t a = other(chain);
      const std::size_t b = other(chain);
      for (std::size_t at = 0; at < grid_.size(); at += grid_.chains)
        proposal()[at + chain] += step_.values()[chain] * (position_[at + a] - position_[at + b]);
    }
    return nullptr;
  }

  Grid grid_;
  const double* position_;
  Setting step_;
  simd::Buffer peers_, steps_taken_;
};

}  // namespace mixwell::testing
