#pragma once

#include <cmath>
#include <compare>

namespace mixwell::formula {

/// A number with its derivative in one direction, so that a special function gives its own gradient.
struct Dual {
  Dual(double number = 0, double derivative = 0)  // NOLINT(google-explicit-constructor)
      : value(number), slope(derivative) {}

  /// f(x), from the values of f and f' there. A constant stays one, even where f' is infinite.
  [[nodiscard]] Dual mapped(double result, double derivative) const {
    return {result, slope == 0 ? 0 : slope * derivative};
  }

  friend Dual operator+(Dual a, Dual b) { return {a.value + b.value, a.slope + b.slope}; }
  friend Dual operator-(Dual a, Dual b) { return {a.value - b.value, a.slope - b.slope}; }
  friend Dual operator-(Dual a) { return {-a.value, -a.slope}; }
  friend Dual operator*(Dual a, Dual b) { return {a.value * b.value, a.slope * b.value + a.value * b.slope}; }
  friend Dual operator/(Dual a, Dual b) {
    const double ratio = a.value / b.value;
    return {ratio, (a.slope - ratio * b.slope) / b.value};
  }
  friend bool operator==(Dual a, Dual b) { return a.value == b.value; }
  friend std::partial_ordering operator<=>(Dual a, Dual b) { return a.value <=> b.value; }

  friend Dual abs(Dual x) { return x.value < 0 ? -x : x; }
  friend Dual log(Dual x) { return {std::log(x.value), x.slope == 0 ? 0 : x.slope / x.value}; }
  friend Dual log1p(Dual x) { return {std::log1p(x.value), x.slope == 0 ? 0 : x.slope / (1 + x.value)}; }
  friend Dual exp(Dual x) {
    const double result = std::exp(x.value);
    return result == 0 ? Dual() : x.mapped(result, result);
  }
  friend Dual expm1(Dual x) { return x.mapped(std::expm1(x.value), x.slope == 0 ? 0 : std::exp(x.value)); }
  friend Dual sin(Dual x) { return x.mapped(std::sin(x.value), x.slope == 0 ? 0 : std::cos(x.value)); }

  double value, slope;
};

}  // namespace mixwell::formula
