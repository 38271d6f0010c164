#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "mixwell/simd/buffer.h"
#include "mixwell/simd/loop.h"

namespace mixwell {

using simd::Grid;

/// One chain's part of an array [element][chain], copied to `scratch` unless it already lies together.
inline const double* of_chain(Grid grid, const double* all, std::size_t chain, simd::Buffer& scratch) {
  if (grid.chains == 1) return all;
  scratch.resize(grid.elements);
  for (std::size_t i = 0; i < grid.elements; ++i) scratch[i] = all[i * grid.chains + chain];
  return scratch.data();
}

/// Whether a kernel asks its target for gradients.
enum class Gradient { unused, used };

/// An unnormalised log density, evaluated for a batch of chains at once: -infinity or NaN outside its
/// support. Positions and gradients are indexed [element][chain], chain fastest. One thread uses it at a
/// time.
class Target {
 public:
  explicit Target(Grid grid)
      : grid_(grid), selective_gradients_(grid.chains), selective_densities_(grid.chains) {}
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;
  virtual ~Target() = default;

  /// The dimension and the number of chains.
  [[nodiscard]] Grid grid() const { return grid_; }

  void log_density(const double* position, double* value) {
    ++densities_;
    evaluate(position, value, nullptr);
  }

  /// The same where some chains have no use for the result: those with a 0 in `wanted` are not charged.
  void log_density(const double* position, double* value, std::span<const double> wanted) {
    for (std::size_t chain = 0; chain < grid_.chains; ++chain) selective_densities_[chain] += wanted[chain];
    evaluate(position, value, nullptr);
  }

  /// `value` may be null where only the gradient is wanted.
  void gradient(const double* position, double* value, double* gradient) {
    ++gradients_;
    evaluate(position, value, gradient);
  }

  /// The same where some chains have no use for the result: those with a 0 in `wanted` are not charged.
  void gradient(const double* position, double* value, double* gradient, std::span<const double> wanted) {
    for (std::size_t chain = 0; chain < grid_.chains; ++chain) selective_gradients_[chain] += wanted[chain];
    evaluate(position, value, gradient);
  }

  /// How many gradients this chain has been given. A sampler's cost is counted here, not by the sampler.
  [[nodiscard]] double gradients(std::size_t chain) const { return gradients_ + selective_gradients_[chain]; }

  /// Roughly how many multiplications of a matrix product take as long as one chain's gradient. It decides
  /// how elaborate a metric is worth having, so it is never a timing. The default suits a library's autodiff.
  [[nodiscard]] virtual std::size_t work() const { return 25'000 + 250 * grid_.elements; }

  /// How often every chain has been given the density alone.
  [[nodiscard]] double densities() const { return densities_; }
  /// How often this one has.
  [[nodiscard]] double densities(std::size_t chain) const { return densities_ + selective_densities_[chain]; }

  /// The same density for a batch of one, with counts of its own. Null unless it is the same in every chain.
  [[nodiscard]] virtual std::unique_ptr<Target> for_one_chain() const { return nullptr; }
  /// Adds to a chain's counts what it has asked of such a target.
  void charge(std::size_t chain, double gradients, double densities) {
    selective_gradients_[chain] += gradients;
    selective_densities_[chain] += densities;
  }

 protected:
  /// Either output may be null, but not both.
  virtual void evaluate(const double* position, double* value, double* gradient) = 0;

 private:
  Grid grid_;
  double gradients_ = 0;
  double densities_ = 0;
  std::vector<double> selective_gradients_, selective_densities_;
};

}  // namespace mixwell
