#include "mixwell/models/runs/chain_batch.h"

#include <ctime>

namespace mixwell::models {
namespace {

constexpr double one = 1;

double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

/// Each replicate starts apart from the others, since the number of tries depends on all chains of a batch.
void start_replicates(const Start& start, Batch& batch, std::size_t first, std::span<const Seeds> replicates,
                      Streams& streams) {
  const std::size_t count = batch.chains / replicates.size();
  const std::size_t together = replicates[0].starts ? 1 : count;
  Batch part(together, start.state_size());
  for (std::size_t chain = 0; chain < count; chain += together) {
    Start::Workspace workspace(start, first + chain, together);
    for (std::size_t r = 0; r < replicates.size(); ++r) {
      std::optional<Stream> shared;
      if (const auto& starts = replicates[r].starts) shared.emplace(starts->derive(first + chain));
      start.apply(part, workspace, shared ? *shared : streams.substream(r));
      // Rows of one chain would be copied a number at a time.
      const std::size_t rows = together == batch.chains ? 1 : start.state_size();
      const std::size_t length = part.state.size() / std::max<std::size_t>(rows, 1);
      for (std::size_t i = 0; i < rows; ++i)
        std::copy_n(&part.state[i * together], length, &batch.state[i * batch.chains + r * count + chain]);
    }
  }
}

}  // namespace

ChainBatch::ChainBatch(const Start& start, const Sampler& sampler, std::size_t first, std::size_t count,
                       std::span<const Seeds> replicates)
    : batch_(count * replicates.size(), start.state_size()),
      charges_(batch_.chains),
      streams_(replicates.size(), count, [&](std::size_t r) { return replicates[r].own; }),
      count_iteration_(simd::Op::add, {1, batch_.chains}, batch_.iteration.data(),
                       simd::each(batch_.iteration.data()), simd::everywhere(&one)) {
  meters_.fill({simd::Buffer(batch_.chains), simd::Buffer(batch_.chains)});
  start_replicates(start, batch_, first, replicates, streams_);
  std::ranges::fill(charges_.gradients, sampler.preparation.gradients[0]);
  std::ranges::fill(charges_.densities, sampler.preparation.densities[0]);
  const formula::Scoped charged(current_charges, &charges_);
  kernel_ = sampler.make(batch_);
  own_statistics_ = kernel_->own_statistics();
  kernel_->restart();
}

void ChainBatch::warm_up(std::size_t iterations, const OnIterations& on_iterations) {
  new_cost(Cost::seconds);
  const std::size_t stretch = on_iterations ? iterations_between_calls(iterations) : iterations;
  for (std::size_t done = 0; done < iterations; done += stretch) {
    const std::size_t count = std::min(stretch, iterations - done);
    advance(count);
    if (on_iterations) on_iterations(count);
  }
  for (const Cost cost : {Cost::gradients, Cost::evaluations, Cost::seconds}) {
    new_cost(cost);
    meter(cost).warmup = meter(cost).fresh;
  }
}

const double* ChainBatch::new_cost(Cost cost) {
  auto& [counted, fresh, warmup] = meter(cost);
  const double seconds = cost == Cost::seconds ? thread_seconds() / static_cast<double>(batch_.chains) : 0;
  for (std::size_t chain = 0; chain < batch_.chains; ++chain) {
    double total = cost == Cost::seconds ? seconds : charges_.gradients[chain];
    if (cost == Cost::evaluations) total += charges_.densities[chain];
    for (const auto& target : batch_.targets) {
      if (cost != Cost::seconds) total += target->gradients(chain);
      if (cost == Cost::evaluations) total += target->densities(chain);
    }
    fresh[chain] = total - std::exchange(counted[chain], total);
  }
  return fresh.data();
}

}  // namespace mixwell::models
