#pragma once

// What the author of a formula takes a value for, beyond its numbers and its shape. The compiler follows this
// through users' formulas, to pool the right axes (axes.h) and to refuse likely slips (slips.h).

#include <cstddef>
#include <cstdint>

namespace mixwell::formula {

enum class Axis : std::uint8_t {
  element,  // of a quantity, or of any array that holds no draws
  chain,
  draw,
  sweep,
  unclear,  // such as that of a list of single chains, which may be chains or may be quantities
};

/// It fits in a word, since every handle to a node carries one.
struct Meaning {
  static constexpr std::size_t bits_for_an_axis = 3;
  static constexpr std::size_t most_axes = 16;

  std::uint64_t axes : bits_for_an_axis* most_axes = 0;

  bool log_density : 1 = false;       // it is made of the log densities of families
  bool penalty : 1 = false;           // a square or an absolute value, as in a prior that is written out
  bool scalar_added : 1 = false;      // a scalar that varies was added to every element
  bool scalar_repeated : 1 = false;   // and it, or the array, is a log density
  bool penalty_repeated : 1 = false;  // or it is a penalty

  bool one_variate : 1 = false;     // a scalar that was drawn in this very formula
  bool shared_variate : 1 = false;  // an array over which such a scalar was broadcast
  bool own_variates : 1 = false;    // an array with a variate for each element

  bool row : 1 = false;         // of a matrix
  bool transposed : 1 = false;  // a vector that was transposed, which changes nothing here
  bool table : 1 = false;       // a matrix made in a way that matrix algebra has no use for

  bool mask : 1 = false;           // it was written as true or false, or as a comparison
  bool reduced_draws : 1 = false;  // a scalar that sum, max or the like made of all of a run's draws

  [[nodiscard]] Axis axis(std::size_t i) const {
    return static_cast<Axis>(axes >> (bits_for_an_axis * i) & ((1U << bits_for_an_axis) - 1));
  }
};

}  // namespace mixwell::formula
