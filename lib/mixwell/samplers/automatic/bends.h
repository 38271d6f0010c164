#pragma once

// A change of coordinates that no metric can make: a series of bends, each of which moves one coordinate.

#include <vector>

#include "mixwell/samplers/target.h"

namespace mixwell {

/// Takes one coordinate from z, which is nearer to normal, to x. With u for another coordinate, standardised:
struct Bend {
  enum class Kind {
    shift,  // x = z + a u + b (u² - 1)
    scale,  // x = b + (z - b) exp(a u)
    tails,  // x = b + a sinh((z - b) / a), which has no other coordinate: `by` is `moved`
  };

  /// The derivatives at one point.
  struct Slopes {
    double own = 1;       // of x by z
    double cross = 0;     // of x by the coordinate `by`
    double jacobian = 0;  // of log `own`, by the same
  };

  /// From z to x, in place. Returns the logarithm of the Jacobian.
  double apply(double& value, double other, Slopes& slopes) const;
  /// From x to z.
  Slopes undo(double& value, double other) const;
  /// The same for many draws, and for the gradients there at the two coordinates.
  void undo_all(std::span<double> values, const double* others, double* at_moved, double* at_by) const;

  Kind kind = Kind::shift;
  std::size_t moved = 0, by = 0;
  double centre = 0, inverse_scale = 1;  // u = (other - centre) inverse_scale
  double a = 0, b = 0;
};

/// From the gradient of the log density of x to that of z, at the bend's two coordinates.
inline void pull_back(const Bend::Slopes& slopes, double& at_moved, double& at_by) {
  const double added = at_moved * slopes.cross + slopes.jacobian;
  at_moved *= slopes.own;
  at_by += added;
}

/// Another target and its one chain's position, in the coordinates z of some bends. That target counts the
/// gradients.
class Straightened final : public Target {
 public:
  /// `original` and its position must outlive this. There are no bends at first.
  Straightened(Target& original, double* original_position);

  /// The bends are in the order in which they are undone. The original position stays where it is.
  void set_bends(std::vector<Bend> bends);
  [[nodiscard]] const std::vector<Bend>& bends() const { return bends_; }
  [[nodiscard]] double* position() { return position_.data(); }
  [[nodiscard]] std::size_t work() const override { return original_.work(); }

  /// These bring one position up to date with the other.
  void read_original();
  void write_original();

  /// Turns a point and the gradient there into the original's, in place.
  void to_original(double* position, double* gradient);

 private:
  void evaluate(const double* position, double* value, double* gradient) override;
  double apply_all(double* position);

  Target& original_;
  double* original_position_;
  std::vector<Bend> bends_;
  std::vector<Bend::Slopes> slopes_;
  simd::Buffer position_, trial_;
};

}  // namespace mixwell
