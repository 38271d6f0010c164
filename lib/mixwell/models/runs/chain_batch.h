#pragma once

#include "mixwell/models/runs/start.h"

namespace mixwell::models {

/// What the chains of one batch of one replicate derive from.
struct Seeds {
  Seed own;
  std::optional<Seed> starts;  // with it, a chain's start depends on that and on its number alone
};

/// Is told now and then how many more iterations are done, from 0 at the start. It may be empty.
using OnIterations = std::function<void(std::size_t)>;

/// So many iterations lie between two calls of an OnIterations.
[[nodiscard]] inline std::size_t iterations_between_calls(std::size_t total) { return total / 100 + 1; }

/// One batch of chains, under way. It may hold the same chains of several replicates, side by side.
class ChainBatch {
 public:
  /// Throws if they cannot start. `first` is the number of chains in earlier batches.
  ChainBatch(const Start& start, const Sampler& sampler, std::size_t first, std::size_t count,
             std::span<const Seeds> replicates);
  ChainBatch(const Start& start, const Sampler& sampler, std::size_t first, std::size_t count, Seed seed)
      : ChainBatch(start, sampler, first, count, std::array{Seeds{seed}}) {}

  void advance(std::size_t iterations) {
    const formula::Scoped charged(current_charges, &charges_);
    for (std::size_t i = 0; i < iterations; ++i) {
      if (batch_.chains == 1) {
        ++batch_.iteration[0];
      } else {
        count_iteration_();
      }
      kernel_->step(streams_.all());
    }
  }

  /// Advances, and keeps the cost apart from that of later iterations.
  void warm_up(std::size_t iterations, const OnIterations& on_iterations = {});
  /// Draws new starts. The kernel keeps what it has learnt.
  void restart(const Start& start, std::size_t first) {
    start.apply(batch_, restarts_ ? *restarts_ : restarts_.emplace(start, first, batch_.chains),
                streams_.all());
    const formula::Scoped charged(current_charges, &charges_);
    kernel_->restart();
  }
  /// Notes the state, for `previous`.
  void remember() { previous_ = batch_.state; }

  [[nodiscard]] Batch& batch() { return batch_; }
  [[nodiscard]] Kernel& kernel() { return *kernel_; }
  [[nodiscard]] const double* own_statistic(std::size_t i) const { return own_statistics_[i].values; }
  [[nodiscard]] const double* previous() const { return previous_.data(); }

  /// Evaluations are gradients, and densities without one. Seconds are the thread's CPU time, shared evenly.
  enum class Cost { gradients, evaluations, seconds };
  /// What each chain has spent since warm-up or the last call.
  const double* new_cost(Cost cost);
  [[nodiscard]] const double* warmup_cost(Cost cost) { return meter(cost).warmup.data(); }

 private:
  struct Meter {
    simd::Buffer counted, fresh, warmup;
  };
  Meter& meter(Cost cost) { return meters_.at(static_cast<std::size_t>(cost)); }

  Batch batch_;
  Charges charges_;
  Streams streams_;
  std::unique_ptr<Kernel> kernel_;
  std::vector<OwnStatistic> own_statistics_;
  std::optional<Start::Workspace> restarts_;
  simd::Loop count_iteration_;
  simd::Buffer previous_;
  std::array<Meter, 3> meters_;
};

}  // namespace mixwell::models
