#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace mixwell::simd {

/// Eight interleaved xoshiro256++ generators (Blackman and Vigna), whatever the width of a vector.
struct Generator {
  static constexpr std::size_t lanes = 8;
  alignas(64) std::array<std::array<std::uint64_t, lanes>, 4> words;
};

enum class Variate {
  uniform,  // odd multiples of 2^-53, so never 0 or 1
  exponential,
  normal,
};

/// Variates come in blocks of this many.
inline constexpr std::size_t variate_block = 2 * Generator::lanes;

/// Fills `out`, whose size is a multiple of `variate_block`.
void draw(Generator& generator, Variate variate, std::span<double> out);

}  // namespace mixwell::simd
