#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "mixwell/finite/structure/types.h"

namespace mixwell::finite {

/// A non-negative number with a double's precision and a far wider range. The stationary weights of a queue
/// with a thousand places already differ by more than a double can hold.
class Wide {
 public:
  Wide() = default;
  explicit Wide(double value, int scale = 0) : value_(value), scale_(value == 0 ? zero_scale : scale) {
    for (; value_ > unit && std::isfinite(value_); ++scale_) value_ /= unit;
    for (; value_ < 1 / unit && value_ > 0; --scale_) value_ *= unit;
  }

  friend Wide operator*(Wide a, Wide b) { return Wide(a.value_ * b.value_, a.scale_ + b.scale_); }
  friend Wide operator/(Wide a, Wide b) { return Wide(a.value_ / b.value_, a.scale_ - b.scale_); }
  Wide& operator+=(Wide other) {
    const int scale = std::max(scale_, other.scale_);
    return *this = Wide(at_scale(scale) + other.at_scale(scale), scale);
  }

  [[nodiscard]] Wide root() const {
    const int odd = scale_ & 1;
    return Wide(std::sqrt(at_scale(scale_ - odd)), (scale_ - odd) / 2);
  }
  [[nodiscard]] double narrow() const { return at_scale(0); }

 private:
  static constexpr int unit_bits = 256;
  static constexpr double unit = 0x1p256;
  static constexpr int zero_scale = -(1 << 29);

  [[nodiscard]] double at_scale(int scale) const {
    return scale == scale_ ? value_ : std::ldexp(value_, unit_bits * std::clamp(scale_ - scale, -8, 8));
  }

  double value_ = 0;
  int scale_ = zero_scale;
};

/// A law up to a factor.
using Weights = std::vector<Wide>;

[[nodiscard]] inline Vector normalised(const Weights& weights) {
  Wide total;
  for (const Wide weight : weights) total += weight;
  Vector law(weights.size());
  for (Index i = 0; i < law.size(); ++i) law[i] = (weights[i] / total).narrow();
  // A sum of a million terms is off in its last few digits.
  return law / static_cast<double>(std::accumulate(law.begin(), law.end(), 0.0L));
}

}  // namespace mixwell::finite
