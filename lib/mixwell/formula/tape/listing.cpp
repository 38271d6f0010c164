#include "mixwell/formula/tape/listing.h"

#include "mixwell/simd/dispatch.h"

namespace mixwell::formula {

void Listing::count(std::size_t runs, std::size_t chains) {
  constexpr std::uint64_t for_each_loop = 1500, for_each_number = 30;
  std::uint64_t each_run = 0;
  for (const Instruction& instruction : instructions) {
    if (instruction.loop) each_run += for_each_loop + for_each_number * instruction.node->size * chains;
  }
  saving_.fetch_add(runs * each_run, std::memory_order_relaxed);
}

bool Listing::is_hot() const {
  constexpr std::uint64_t for_a_program = 30'000'000, for_each_instruction = 5'000'000;
  return saving_.load(std::memory_order_relaxed) > for_a_program + for_each_instruction * instructions.size();
}

const Fusion* Listing::fusion_for(std::size_t chains) {
  if (!simd::has_fma()) return nullptr;
  const std::scoped_lock lock(mutex_);
  const auto [place, is_new] = fusions_.try_emplace(chains);
  if (!is_new) return place->second.get();
  std::unique_ptr<const Fusion> fusion = fuse(instructions, temporaries, caller_arrays, chains);
  // Another order can keep more arrays alive at once, and memory was granted for this one.
  constexpr std::size_t spare_numbers = 1U << 16U;
  if (fusion && fusion->scratch_size <= scratch_size + spare_numbers / chains)
    place->second = std::move(fusion);
  return place->second.get();
}

}  // namespace mixwell::formula
