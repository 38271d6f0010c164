#pragma once

#include <cmath>

#include "mixwell/samplers/kernel.h"

namespace mixwell {

/// Updates each coordinate in turn by stepping out and shrinking (Neal, "Slice sampling").
class Slice final : public Kernel {
 public:
  static constexpr Batching batching = Batching::one_chain;

  Slice(Target& target, double* position, Setting width)
      : target_(target), position_(position), width_(std::move(width)) {}

  void restart() override { target_.log_density(position_, &log_density_); }

  void step(Stream& stream) override {
    width_.refresh(stream);
    for (double& coordinate : std::span(position_, target_.grid().elements)) update(coordinate, stream);
  }

  const double* statistic(Statistic which) override {
    return which == Statistic::step ? width_.values() : nullptr;
  }

 private:
  static constexpr int most_widths = 1000;

  void update(double& coordinate, Stream& stream) {
    const double start = coordinate;
    const double width = *width_.values();
    const double level = log_density_ - stream.exponential();
    const auto inside = [&](double value) {
      coordinate = value;
      restart();
      return log_density_ > level && std::isfinite(log_density_);
    };
    double left = start - width * stream.uniform();
    double right = left + width;
    // The limit is split at random, which keeps the move reversible.
    int to_left = static_cast<int>(most_widths * stream.uniform());
    int to_right = most_widths - 1 - to_left;
    for (; to_left > 0 && inside(left); --to_left) left -= width;
    for (; to_right > 0 && inside(right); --to_right) right += width;
    while (true) {
      const double value = left + (right - left) * stream.uniform();
      // Rounding can leave the start itself outside the slice.
      if (inside(std::isfinite(value) ? value : start) || coordinate == start) return;
      (value < start ? left : right) = value;
    }
  }

  Target& target_;
  double* position_;
  Setting width_;
  double log_density_ = 0;
};

}  // namespace mixwell
