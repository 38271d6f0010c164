#pragma once

#include <array>
#include <span>

namespace mixwell::diagnostics {

/// The values that sorting would put at `place` and after it, counted from 0; the last is followed by itself.
/// It takes about one pass over a long series. No value may be NaN.
[[nodiscard]] std::array<double, 2> select_pair(std::span<const double> values, std::size_t place);

}  // namespace mixwell::diagnostics
