#pragma once

#include <memory>
#include <vector>

#include "mixwell/samplers/kernel.h"

namespace mixwell {

/// Applies several kernels in turn to the same positions, as a Gibbs sampler does.
class Sweep final : public Kernel {
 public:
  Sweep(std::size_t chains, std::vector<std::unique_ptr<Kernel>> updates);

  void step(Stream& stream) override;

  /// `accepted` and `accept_prob` average the updates that can reject, and are 1 if none can. `leapfrogs`
  /// and `divergent` add up. Any other is there if just one update has it.
  const double* statistic(Statistic which) override;
  std::vector<OwnStatistic> own_statistics() override;

 private:
  std::vector<std::unique_ptr<Kernel>> updates_;
  simd::Buffer combined_;
};

}  // namespace mixwell
