#include "verification/comparison/probes/pacing.h"

#include <cmath>
#include <deque>

#include "mixwell/models/runs/batch_size.h"

namespace mixwell::comparison {

double iterations_within(double budget, const models::Start& start, const models::Sampler& sampler,
                         const models::Lengths& lengths, const models::Seeds& seeds) {
  constexpr std::size_t longest_stretch = 16;
  const std::size_t size =
      chains_in_a_batch(abreast_if_possible(sampler), start.state_size(), lengths.chains);
  std::deque<models::ChainBatch> batches;
  for (std::size_t first = 0; first < lengths.chains; first += size) {
    const models::Seeds own{seeds.own.derive(batches.size()), seeds.starts};
    batches.emplace_back(start, sampler, first, std::min(size, lengths.chains - first), std::span(&own, 1))
        .warm_up(lengths.warmup);
  }
  for (std::size_t done = 0;;) {
    const std::size_t stretch = std::min(done / 8 + 1, longest_stretch);
    double cost = 0;
    for (models::ChainBatch& chains : batches) {
      chains.advance(stretch);
      const double* costs = chains.new_cost(models::ChainBatch::Cost::evaluations);
      for (const double each : std::span(costs, chains.batch().chains))
        cost += std::fmax(each, static_cast<double>(stretch));
    }
    if (cost >= budget) return static_cast<double>(done) + static_cast<double>(stretch) * budget / cost;
    budget -= cost;
    done += stretch;
  }
}

}  // namespace mixwell::comparison
