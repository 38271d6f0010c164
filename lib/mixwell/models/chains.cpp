#include "mixwell/models/chains.h"

#include <ctime>

namespace mixwell::models {
namespace {

constexpr double one = 1;

double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

void start_one_by_one(const Start& start, Batch& batch, std::size_t first, Seed seed) {
  Batch alone(1, start.state_size());
  for (std::size_t chain = 0; chain < batch.chains; ++chain) {
    Stream stream(seed.derive(first + chain));
    start.apply(alone, first + chain, stream);
    for (std::size_t i = 0; i < alone.state.size(); ++i)
      batch.state[i * batch.chains + chain] = alone.state[i];
  }
}

}  // namespace

Chains::Chains(const Start& start, const Sampler& sampler, std::size_t first, std::size_t count, Seed seed,
               std::optional<Seed> starts)
    : batch_(count, start.state_size()),
      stream_(seed),
      count_iteration_(simd::Op::add, {1, count}, batch_.iteration.data(),
                       simd::each(batch_.iteration.data()), simd::everywhere(&one)) {
  meters_.fill({simd::Buffer(count), simd::Buffer(count)});
  if (starts) {
    start_one_by_one(start, batch_, first, *starts);
  } else {
    start.apply(batch_, first, stream_);
  }
  kernel_ = sampler.make(batch_);
  kernel_->restart();
}

void Chains::warm_up(std::size_t iterations) {
  new_cost(Cost::seconds);
  advance(iterations);
  for (const Cost cost : {Cost::gradients, Cost::evaluations, Cost::seconds}) {
    new_cost(cost);
    meter(cost).warmup = meter(cost).fresh;
  }
}

const double* Chains::new_cost(Cost cost) {
  auto& [counted, fresh, warmup] = meter(cost);
  const double seconds = cost == Cost::seconds ? thread_seconds() / static_cast<double>(batch_.chains) : 0;
  for (std::size_t chain = 0; chain < batch_.chains; ++chain) {
    double total = seconds;
    for (const auto& target : batch_.targets) {
      if (cost != Cost::seconds) total += target->gradients(chain);
      if (cost == Cost::evaluations) total += target->densities();
    }
    fresh[chain] = total - std::exchange(counted[chain], total);
  }
  return fresh.data();
}

}  // namespace mixwell::models
