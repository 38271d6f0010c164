#pragma once

// Running sums of the functions by which draws are compared with exact ones.

#include <array>
#include <cstddef>
#include <numeric>
#include <span>

namespace mixwell::simd {

/// Each running sum is kept in so many parts, whatever the width of a vector.
inline constexpr std::size_t parts_of_a_sum = 8;

[[nodiscard]] inline double total_of(const double* parts, std::size_t sum) {
  return std::accumulate(parts + sum * parts_of_a_sum, parts + (sum + 1) * parts_of_a_sum, 0.0);
}

struct Standardisation {
  double centre = 0, factor = 0;
  double cut_off = 0;             // of the size of z
  std::array<double, 4> tails{};  // where a lower, an upper, a lower and an upper one begin
};

/// Writes each value's z. Adds to eight sums: z, z², |z|, z |z|, and the count of values in each tail.
void add_features(const Standardisation& how, std::span<const double> values, double* z, double* parts);

/// Adds to two sums: a b and |a b|.
void add_products(std::span<const double> a, const double* b, double* parts);

/// Adds to two sums: (a - b)² and (|a| - |b|)².
void add_squared_gaps(std::span<const double> a, const double* b, double* parts);

}  // namespace mixwell::simd
