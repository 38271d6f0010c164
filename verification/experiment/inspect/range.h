#pragma once

#include <cmath>

namespace mixwell {

struct Range {
  double low = -HUGE_VAL;
  double high = HUGE_VAL;

  [[nodiscard]] bool is_point() const { return low == high; }
};

}  // namespace mixwell
