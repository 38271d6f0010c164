#include "mixwell/simd/matrix.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <vector>

#include "mixwell/simd/dispatch.h"
#include "mixwell/simd/triangle.h"

namespace mixwell::simd {
namespace {

using Shape = std::array<std::size_t, 3>;  // rows, depth, columns
const std::vector<Shape> shapes{{0, 3, 2},    {3, 0, 2},     {1, 1, 1},    {1, 15, 7},  {1, 16, 1},
                                {1, 203, 7},  {10, 10, 1},   {127, 5, 1},  {256, 2, 2}, {63, 9, 11},
                                {233, 9, 29}, {33, 270, 24}, {333, 301, 1}};

std::vector<double> filled(std::size_t size, double (*value)(double)) {
  std::vector<double> values(size);
  for (std::size_t i = 0; i < size; ++i) values[i] = value(static_cast<double>(i + size));
  return values;
}

/// C, with `gap` unused rows under each matrix.
std::vector<double> product(Shape shape, std::size_t gap, double (*value)(double), bool by_definition) {
  const auto [rows, depth, columns] = shape;
  const std::vector<double> a = filled((rows + gap) * depth, value);
  const std::vector<double> b = filled((depth + gap) * columns, value);
  std::vector<double> c = filled((rows + gap) * columns, value);
  if (!by_definition) {
    multiply_add({c.data(), rows, columns, rows + gap}, {a.data(), rows, depth, rows + gap},
                 {b.data(), depth, columns, depth + gap});
    return c;
  }
  for (std::size_t n = 0; n < rows * columns; ++n) {
    const std::size_t i = n % rows;
    const std::size_t j = n / rows;
    for (std::size_t k = 0; k < depth; ++k) {
      c[i + j * (rows + gap)] += a[i + k * (rows + gap)] * b[k + j * (depth + gap)];
    }
  }
  return c;
}

double real(double i) { return std::sin(i * i); }
double whole(double i) { return std::round(100 * real(i)); }

TEST(MultiplyAdd, IsExactOnWholeNumbersAndLeavesTheGapsAlone) {
  for (const std::string& name : instruction_sets()) {
    use_instruction_set(name);
    for (const Shape& shape : shapes) {
      for (const std::size_t gap : {0, 3}) {
        EXPECT_EQ(product(shape, gap, whole, false), product(shape, gap, whole, true)) << name;
      }
    }
  }
  use_instruction_set(instruction_sets().front());
}

TEST(MultiplyAdd, GivesTheSameBitsAtEveryWidth) {
  if (instruction_sets().size() < 3) GTEST_SKIP() << "this CPU has one vector width with FMA at most";
  for (const Shape& shape : shapes) {
    use_instruction_set(instruction_sets()[1]);
    const std::vector<double> narrow = product(shape, 1, real, false);
    use_instruction_set(instruction_sets()[0]);
    EXPECT_EQ(product(shape, 1, real, false), narrow);
  }
}

/// L x and then Lᵀ x.
std::vector<double> triangular_products(std::size_t size, double (*value)(double), bool by_definition) {
  const std::vector<double> lower = filled(size * size, value);
  const std::vector<double> x = filled(size, value);
  std::vector<double> both(2 * size);
  if (!by_definition) {
    Triangle triangle({lower.data(), size, size, size});
    triangle.multiply(x.data(), both.data());
    triangle.multiply_transposed(x.data(), both.data() + size);
    return both;
  }
  for (std::size_t j = 0; j < size; ++j) {
    for (std::size_t i = j; i < size; ++i) {
      both[i] += lower[i + j * size] * x[j];
      both[size + j] += lower[i + j * size] * x[i];
    }
  }
  return both;
}

TEST(Triangle, IsExactOnWholeNumbersAndGivesTheSameBitsAtEveryWidth) {
  for (const std::size_t size : {1, 7, 8, 9, 32, 90}) {
    const std::vector<double> widest = triangular_products(size, real, false);
    for (const std::string& name : instruction_sets()) {
      use_instruction_set(name);
      EXPECT_EQ(triangular_products(size, whole, false), triangular_products(size, whole, true)) << name;
      // The last set is the portable one, which has no fused multiply-add.
      if (name == instruction_sets().back()) continue;
      EXPECT_EQ(triangular_products(size, real, false), widest) << name;
    }
    use_instruction_set(instruction_sets().front());
  }
}

}  // namespace
}  // namespace mixwell::simd
