#include "mixwell/models/runs/batch_size.h"

#include <bit>

namespace mixwell::models {
namespace {

constexpr std::size_t vector_width = 8;

/// As many chains as keep a batch's arrays in the first-level cache, and its state in the second. Chains that
/// are too wide for that still come a vector at a time, as their draws are then stored in whole cache lines.
std::size_t fitting_chains(const Sampler& sampler, std::size_t width, std::size_t state_size) {
  constexpr std::size_t numbers_in_array = 1024;
  constexpr std::size_t numbers_in_state = std::size_t{1} << 20U;
  constexpr std::size_t most = 256;
  const std::size_t widest = std::max<std::size_t>(width, 1);
  if (sampler.one_chain_only || widest > 2 * numbers_in_array) return 1;
  const std::size_t fitting = std::min(numbers_in_array / widest, numbers_in_state / (state_size + 1));
  return std::clamp(fitting / vector_width * vector_width, vector_width, most);
}

}  // namespace

Sampler abreast_if_possible(Sampler sampler) {
  if (sampler.tunes_abreast && !sampler.foreign && !sampler.branches) sampler.one_chain_only = false;
  return sampler;
}

std::size_t chains_in_a_batch(const Sampler& sampler, std::size_t state_size, std::size_t chains) {
  if (sampler.population) return chains;
  // One wide chain fills the vectors by itself.
  constexpr std::size_t wide = 128;
  if (chains < vector_width && sampler.widest > wide) return 1;
  return std::min(fitting_chains(sampler, sampler.widest, state_size), chains);
}

std::size_t replicates_in_a_batch(const Sampler& sampler, std::size_t width, std::size_t state_size,
                                  std::size_t chains, std::size_t replicates) {
  constexpr std::size_t most = 16;
  constexpr std::size_t numbers_in_array = 256;
  if (sampler.foreign || sampler.population || sampler.branches) return 1;
  const std::size_t lanes = std::min(fitting_chains(sampler, width, state_size),
                                     numbers_in_array / std::max<std::size_t>(width, 2));
  const std::size_t together =
      std::clamp<std::size_t>(std::bit_floor(lanes / chains), 1, std::min(most, replicates));
  // One chain fills the vectors along its elements, and a few side by side would not.
  return chains == 1 && together < vector_width && width >= vector_width ? 1 : together;
}

}  // namespace mixwell::models
