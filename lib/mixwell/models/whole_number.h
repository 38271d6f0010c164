#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

#include "mixwell/error.h"

namespace mixwell::models {

/// An argument that counts something, and that is known only when its function runs. `what` names it.
[[nodiscard]] inline std::uint64_t whole_number(double number, std::string_view what) {
  if (!(number >= 0 && number <= 0x1p53 && number == std::floor(number)))
    fail("{} must be a whole number from 0 up, not {}", what, number);
  return static_cast<std::uint64_t>(number);
}

}  // namespace mixwell::models
