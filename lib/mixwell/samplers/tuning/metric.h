#pragma once

#include "mixwell/samplers/target.h"
#include "mixwell/samplers/tuning/matrix.h"

namespace mixwell {

/// A metric as a change of coordinates, x = L y. A kernel with unit mass in y has the inverse metric L Lᵀ in
/// x. L stretches some orthogonal directions, and then scales each coordinate.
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
  [[nodiscard]] bool given_as_matrix() const { return given_as_matrix_; }

  // An output is never one of the inputs.
  void to_position(const double* y, double* x);
  void from_position(const double* x, double* y);
  /// The gradient with respect to y, from that with respect to x.
  void to_whitened_gradient(const double* by_x, double* by_y);
  void from_whitened_gradient(const double* by_y, double* by_x);

  [[nodiscard]] simd::Buffer inverse_diagonal() const;
  [[nodiscard]] simd::Buffer inverse_matrix();

 private:
  /// out = (I + U diag(changes) Uᵀ) in, where U holds the directions. It may work in place.
  void stretch(const simd::Buffer& changes, const double* in, double* out);
  void scale(const simd::Buffer& factors, const double* in, double* out);

  simd::Buffer scales_, inverse_scales_;
  PlainMatrix directions_;
  simd::Buffer stretches_, shrinkages_;   // less one
  PlainMatrix whole_, whole_transposed_;  // L itself, where that is the quicker
  simd::Buffer coefficients_;
  simd::Loop multiply_;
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
  using Map = void (Metric::*)(const double*, double*);
  void transform(Map map, const double* in, double* out) {
    grid().chains == 1 ? (metric_.*map)(in, out) : transform_each(map, in, out);
  }

 private:
  void evaluate(const double* position, double* value, double* gradient) override;
  void transform_each(Map map, const double* in, double* out);

  Target& original_;
  double* original_position_;
  Metric metric_;
  simd::Buffer position_, trial_, gradient_, one_in_, one_out_;
};

}  // namespace mixwell
