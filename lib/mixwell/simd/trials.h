#pragma once

// One round of rejection sampling, for many variates at once.

#include <cstddef>

namespace mixwell::simd {

enum class Trial {
  gamma,     // of a shape from 1 up, with rate 1; from a normal and an exponential variate
  poisson,   // of a mean; from two uniform variates
  binomial,  // of a number of trials and a probability; from two uniform variates
};

struct TrialArrays {
  const double* parameter;
  const double* second_parameter;
  const double* noise;
  const double* second_noise;
  double* out;  // negative where the trial failed, and NaN where a parameter is outside its range
};

using TrialLoop = void (*)(const TrialArrays& arrays, std::size_t count);
[[nodiscard]] TrialLoop trial_loop(Trial trial);

}  // namespace mixwell::simd
