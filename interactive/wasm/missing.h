#pragma once

// What lib/ uses of C++20 and the libc++ of Debian 12's Emscripten lacks. Every source is compiled with it.

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <range/v3/algorithm.hpp>
#include <span>
#include <vector>

#if _LIBCPP_VERSION < 14000
namespace std {

namespace ranges {
using namespace ::ranges::cpp20;
}

template <class To, class From>
constexpr To bit_cast(const From& from) noexcept {
  return __builtin_bit_cast(To, from);
}

inline from_chars_result from_chars(const char* first, const char* last, double& value) {
  const auto [end, error] = fast_float::from_chars(first, last, value);
  return {end, isinf(value) ? errc::result_out_of_range : error};
}

}  // namespace std
#endif
