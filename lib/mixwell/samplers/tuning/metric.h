#pragma once

#include "mixwell/samplers/target.h"
#include "mixwell/samplers/tuning/matrix.h"
#include "mixwell/simd/triangle.h"

namespace mixwell {

/// A metric as a change of coordinates, x = L y. A kernel with unit mass in y has the inverse metric L Lᵀ in
/// x. L stretches some orthogonal directions, and then scales each coordinate. Where there are many, the
/// triangular matrix with the same L Lᵀ takes its place, as that is the quicker.
class Metric {
 public:
  /// Throws if a dense matrix would have too many rows.
  static void require_room_for_dense(std::size_t dimension);

  /// `variances` are the diagonal of the inverse metric before the `correction`, whose values are variances
  /// too.
  explicit Metric(std::span<const double> variances, const Spectrum& correction = {});

  /// Throws unless the matrix is symmetric and positive definite.
  [[nodiscard]] static Metric dense(PlainMatrix inverse_metric);

  /// What a correction of this rank adds to each gradient, in the units of Target::work.
  [[nodiscard]] static std::size_t cost(std::size_t dimension, std::size_t rank);

  [[nodiscard]] std::size_t dimension() const { return scales_.size(); }
  [[nodiscard]] const simd::Buffer& scales() const { return scales_; }
  [[nodiscard]] bool is_diagonal() const { return stretches_.empty() && lower_.rows == 0; }
  [[nodiscard]] bool given_as_matrix() const { return given_as_matrix_; }

  // Arrays are indexed [element][chain], and an output is never one of the inputs.
  void to_position(const double* y, double* x, std::size_t chains = 1);
  void from_position(const double* x, double* y, std::size_t chains = 1);
  /// The gradient with respect to y, from that with respect to x.
  void to_whitened_gradient(const double* by_x, double* by_y, std::size_t chains = 1);
  void from_whitened_gradient(const double* by_y, double* by_x, std::size_t chains = 1);

  [[nodiscard]] simd::Buffer inverse_diagonal() const;
  [[nodiscard]] simd::Buffer inverse_matrix();

 private:
  /// out = (I + U diag(changes) Uᵀ) in, where U holds the directions. It may work in place.
  void stretch(const simd::Buffer& changes, const double* in, double* out, std::size_t chains);
  void scale(const simd::Buffer& factors, const double* in, double* out, std::size_t chains);

  simd::Buffer scales_, inverse_scales_;
  PlainMatrix directions_;                     // with rows of zeros, so that each column starts a cache line
  simd::Buffer stretches_, shrinkages_;        // less one
  PlainMatrix lower_;                          // L, if it is triangular
  simd::Triangle triangle_;                    // the same, for one chain
  PlainMatrix upper_, directions_transposed_;  // made when several chains need them
  simd::Buffer coefficients_;
  simd::Loop multiply_;
  std::size_t chains_multiplied_ = 1;
  bool given_as_matrix_ = false;
};

/// Another target and its chains' positions, in the coordinates y of a metric. That target counts the
/// gradients.
class Whitened final : public Target {
 public:
  /// `original` and its positions must outlive this.
  Whitened(Target& original, double* original_position, Metric metric);

  [[nodiscard]] Metric& metric() { return metric_; }
  [[nodiscard]] Target& original() { return original_; }
  [[nodiscard]] const double* original_position() const { return original_position_; }
  [[nodiscard]] double* position() { return position_.data(); }

  /// These bring one set of positions up to date with the other.
  void read_original() { transform(&Metric::from_position, original_position_, position()); }
  void write_original() { transform(&Metric::to_position, position(), original_position_); }

  /// Applies one of the metric's maps in every chain.
  using Map = void (Metric::*)(const double*, double*, std::size_t);
  void transform(Map map, const double* in, double* out) { (metric_.*map)(in, out, grid().chains); }

 private:
  void evaluate(const double* position, double* value, double* gradient) override;

  Target& original_;
  double* original_position_;
  Metric metric_;
  simd::Buffer position_, trial_, gradient_;
};

}  // namespace mixwell
