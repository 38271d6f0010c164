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
    for (std::size_t i = 0; i < target_.grid().elements; ++i) update(i, stream);
  }

  const double* statistic(Statistic which) override {
    return which == Statistic::step ? width_.values() : nullptr;
  }

 private:
  static constexpr int most_widths = 1000;
  static constexpr std::size_t block = 8;
  static constexpr std::array<double, 2 * block - 1> one_hot{0, 0, 0, 0, 0, 0, 0, 1};

  /// Makes `move_` set coordinate i to `coordinate_`. It stores the neighbours again, since a target that
  /// loads them as a vector would stall on the store of a single number.
  void aim_at(std::size_t i) {
    const std::size_t first = i / block * block;
    move_.out = position_ + first;
    move_.in = {&one_hot[block - 1 - i % block], &coordinate_, move_.out};
    move_.cover(std::min(block, target_.grid().elements - first));
  }

  void update(std::size_t i, Stream& stream) {
    aim_at(i);
    const double start = position_[i];
    const double width = *width_.values();
    const double level = log_density_ - stream.exponential();
    const auto inside = [&](double value) {
      coordinate_ = value;
      move_();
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
      if (inside(std::isfinite(value) ? value : start) || coordinate_ == start) return;
      (value < start ? left : right) = value;
    }
  }

  Target& target_;
  double* position_;
  Setting width_;
  double log_density_ = 0, coordinate_ = 0;
  simd::Loop move_{simd::Op::select,          {block, 1},         nullptr, simd::each(nullptr),
                   simd::everywhere(nullptr), simd::each(nullptr)};
};

}  // namespace mixwell
