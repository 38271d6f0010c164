#include "mixwell/random/rejection.h"

#include <utility>

namespace mixwell {

Rejection::Rejection(simd::Trial trial, simd::Grid grid)
    : chains_(grid.chains),
      loop_(simd::trial_loop(trial)),
      variates_(trial == simd::Trial::gamma ? std::array{Variate::normal, Variate::exponential}
                                            : std::array{Variate::uniform, Variate::uniform}),
      retried_(grid.size()),
      pending_(grid.size()) {
  parameters_.fill(retried_);
  noise_.fill(retried_);
}

void Rejection::draw(Stream& stream, double* out) {
  for (std::size_t k = 0; k < 2; ++k) stream.fill(variates_[k], noise_[k]);
  simd::TrialArrays arrays{parameter(0), parameter(1), noise_[0].data(), noise_[1].data(), out};
  loop_(arrays, pending_.size());

  // The failures are moved to the front, without a branch, and tried again together.
  std::size_t left = 0;
  const auto keep_if_failed = [&](std::size_t from, std::size_t element) {
    pending_[left] = element;
    for (simd::Buffer& values : parameters_) values[left] = values[from];
    left += out[element] < 0 ? 1 : 0;
  };
  for (std::size_t i = 0; i < pending_.size(); ++i) keep_if_failed(i, i);
  arrays.out = retried_.data();
  while (left > 0) {
    for (std::size_t i = 0; i < left; ++i) {
      Stream& own = stream.of(pending_[i] % chains_);
      for (std::size_t k = 0; k < 2; ++k) noise_[k][i] = own.next(variates_[k]);
    }
    loop_(arrays, left);
    const std::size_t count = std::exchange(left, 0);
    for (std::size_t i = 0; i < count; ++i) {
      out[pending_[i]] = retried_[i];
      keep_if_failed(i, pending_[i]);
    }
  }
}

}  // namespace mixwell
