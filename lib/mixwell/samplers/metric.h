#pragma once

#include "mixwell/samplers/matrix.h"
#include "mixwell/samplers/target.h"

namespace mixwell {

/// A metric as a change of coordinates, x = L y. A kernel with unit mass in y has the inverse metric L Lᵀ in
/// x. L stretches some orthogonal directions, and then scales each coordinate.
class Metric {
 public:
  /// No dense matrix may have more rows.
  static constexpr std::size_t largest_dense = 2000;

  /// `variances` are the diagonal of the inverse metric before the `correction`, whose values are variances
  /// too.
  explicit Metric(std::span<const double> variances, const Spectrum& correction = {});

  /// Throws unless the matrix is symmetric and positive definite.
  [[nodiscard]] static Metric dense(Matrix inverse_metric);

  /// What a correction of this rank adds to each gradient, in the units of Target::work.
  [[nodiscard]] static std::size_t cost(std::size_t dimension, std::size_t rank);

  [[nodiscard]] std::size_t dimension() const { return scales_.size(); }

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
  Matrix directions_;
  simd::Buffer stretches_, shrinkages_;  // less one
  Matrix whole_, whole_transposed_;      // L itself, where that is the quicker
  simd::Buffer coefficients_;
  simd::Loop multiply_;
};

/// Another target of one chain, in the coordinates y of a metric. That target counts the gradients.
class Whitened final : public Target {
 public:
  /// Both must outlive this.
  Whitened(Target& target, Metric& metric)
      : Target(target.grid()),
        target_(target),
        metric_(metric),
        position_(grid().size()),
        gradient_(grid().size()) {}

  [[nodiscard]] Metric& metric() { return metric_; }

 private:
  void evaluate(const double* position, double* value, double* gradient) override;

  Target& target_;
  Metric& metric_;
  simd::Buffer position_, gradient_;
};

}  // namespace mixwell
