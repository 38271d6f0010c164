#include "mixwell/models/chains.h"

namespace mixwell::models {
namespace {
constexpr double one = 1;
}  // namespace

Chains::Chains(const Start& start, const Sampler& sampler, std::size_t first, std::size_t count, Seed seed)
    : batch_(count, start.state_size()),
      stream_(seed),
      count_iteration_(simd::Op::add, {1, count}, batch_.iteration.data(),
                       simd::each(batch_.iteration.data()), simd::everywhere(&one)),
      counted_gradients_(count),
      new_gradients_(count) {
  start.apply(batch_, first, stream_);
  kernel_ = sampler.make(batch_);
  kernel_->restart();
}

void Chains::warm_up(std::size_t iterations) {
  advance(iterations);
  new_gradients();
  warmup_gradients_ = new_gradients_;
}

const double* Chains::new_gradients() {
  for (std::size_t chain = 0; chain < batch_.chains; ++chain) {
    double total = 0;
    for (const auto& target : batch_.targets) total += target->gradients(chain);
    new_gradients_[chain] = total - std::exchange(counted_gradients_[chain], total);
  }
  return new_gradients_.data();
}

}  // namespace mixwell::models
