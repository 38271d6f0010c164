#pragma once

// Targets with known answers, and a way to run one chain on them.

#include <cmath>
#include <cstdlib>
#include <string>

#include "mixwell/samplers/hmc.h"
#include "mixwell/samplers/metropolis.h"
#include "mixwell/samplers/nuts.h"
#include "mixwell/samplers/tuning/tuned.h"

namespace mixwell::testing {

using Numbers = std::vector<double>;

/// Tests of a seeded statistic run on the seed MIXWELL_TEST_SEED, if it is set: they should pass on any.
inline Seed test_seed() {
  const char* given = std::getenv("MIXWELL_TEST_SEED");  // NOLINT(concurrency-mt-unsafe)
  return Seed(given == nullptr ? 1 : std::stoull(given));
}

/// One chain's target, from a function that returns the log density and writes the gradient.
class Written final : public Target {
 public:
  using Function = std::function<double(const double* x, double* gradient)>;

  Written(std::size_t dimension, Function function)
      : Target({dimension, 1}), function_(std::move(function)), unwanted_(dimension) {}

 private:
  void evaluate(const double* position, double* value, double* gradient) override {
    const double result = function_(position, gradient == nullptr ? unwanted_.data() : gradient);
    if (value != nullptr) *value = result;
  }

  Function function_;
  Numbers unwanted_;
};

/// Independent normals with mean 0.
inline Written normals(const Numbers& variances) {
  Numbers slopes;
  for (const double variance : variances) slopes.push_back(-1 / variance);
  const Grid grid{slopes.size(), 1};
  simd::Loop multiply(simd::Op::multiply, grid, nullptr, simd::each(nullptr), simd::each(nullptr));
  simd::Loop dot(simd::Op::dot, grid, nullptr, simd::each(nullptr), simd::each(nullptr));
  return {grid.elements, [=](const double* x, double* gradient) mutable {
            double twice = 0;
            multiply.in = {x, slopes.data()};
            multiply.out = gradient;
            multiply();
            dot.in = {x, gradient};
            dot.out = &twice;
            dot();
            return twice / 2;
          }};
}

inline Written standard_normal(std::size_t dimension) { return normals(Numbers(dimension, 1)); }

/// A normal with mean 0 and covariance I + (variance - 1) u uᵀ, where u is the unit vector along (1, ..., 1).
inline Written stretched_normal(std::size_t dimension, double variance) {
  return {dimension, [=](const double* x, double* gradient) {
            double sum = 0;
            for (std::size_t i = 0; i < dimension; ++i) sum += x[i];
            const double pull = sum / static_cast<double>(dimension) * (1 - 1 / variance);
            double twice = 0;
            for (std::size_t i = 0; i < dimension; ++i) twice += x[i] * (gradient[i] = pull - x[i]);
            return twice / 2;
          }};
}

template <class Kind>
std::unique_ptr<Kernel> make(Target& target, double* position, Setting step) {
  return std::make_unique<Kind>(target, position, std::move(step));
}

inline std::unique_ptr<Kernel> make_hmc(Target& target, double* position, Setting step) {
  return std::make_unique<Hmc>(target, position, std::move(step), Setting(1, 3));
}

inline std::unique_ptr<Kernel> make_random_hmc(Target& target, double* position, Setting step) {
  Setting leapfrogs = random_leapfrogs(step.values());
  return std::make_unique<Hmc>(target, position, std::move(step), std::move(leapfrogs));
}

using Make = std::unique_ptr<Kernel> (*)(Target&, double*, Setting);

struct Chain {
  /// With a fixed step and no wrapper.
  Chain(Target& target, Numbers start, Make make_kernel, double step)
      : x(std::move(start)), kernel(make_kernel(target, x.data(), Setting(1, step))) {
    kernel->restart();
  }

  /// It has been through its warm-up. `step` counts only if the tuning has no target acceptance.
  Chain(Target& target, Numbers start, Make make_kernel, const WarmupPlan& tuning, double step = 0)
      : x(std::move(start)),
        kernel(std::make_unique<Tuned>(
            target, x.data(), tuning, [&](Target& whitened, double* y, Setting tuned) {
              return make_kernel(whitened, y, tuning.target_acceptance ? std::move(tuned) : Setting(1, step));
            })) {
    kernel->restart();
    advance(tuning.iterations);
  }

  void advance(std::size_t iterations = 1) {
    for (std::size_t i = 0; i < iterations; ++i) kernel->step(stream);
  }

  [[nodiscard]] double operator[](Statistic which) const { return *kernel->statistic(which); }

  double mean_of(Statistic which, std::size_t iterations) {
    double sum = 0;
    for (std::size_t i = 0; i < iterations; ++i) {
      advance();
      sum += (*this)[which];
    }
    return sum / static_cast<double>(iterations);
  }

  [[nodiscard]] Numbers inverse_metric() const {
    const auto [values, dimension, dense] = kernel->inverse_metric();
    return {values, values + (dense ? dimension * dimension : dimension)};
  }

  Numbers x;
  Stream stream{test_seed()};
  std::unique_ptr<Kernel> kernel;
};

inline Numbers normal_start(std::size_t dimension) {
  Numbers x(dimension);
  Stream(test_seed().derive("start")).fill(Variate::normal, x);
  return x;
}

}  // namespace mixwell::testing
