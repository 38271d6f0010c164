#include "mixwell/simd/dispatch.h"

#include <fmt/format.h>
#include <hwy/highway.h>

#include <boost/algorithm/string/predicate.hpp>

#include "mixwell/error.h"

namespace mixwell::simd {
namespace {

const std::vector<int64_t>& usable_targets() {
  static const std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

int64_t chosen_target = 0;

std::string name_of(int64_t target) {
  if (target == HWY_SCALAR || target == HWY_EMU128) return "portable";
#ifdef HWY_SSE2
  if (target == HWY_SSE2) return "portable";  // later versions of Highway fall back on this
#endif
  return target == HWY_AVX3 ? "AVX-512" : hwy::TargetName(target);
}

}  // namespace

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const int64_t target : usable_targets()) names.push_back(name_of(target));
  return names;
}

void use_instruction_set(std::string_view name) {
  for (const int64_t target : usable_targets()) {
    if (!boost::iequals(name_of(target), name)) continue;
    chosen_target = target;
    // Highway gives the wider targets the lower bits.
    return hwy::DisableTargets(target - 1);
  }
  fail("this CPU has no instruction set '{}'; it has {}", name, fmt::join(instruction_sets(), ", "));
}

bool has_fma() { return std::max(chosen_target, usable_targets().front()) <= HWY_AVX2; }

std::size_t fma_lanes() {
  if (!has_fma()) return 0;
  return std::max(chosen_target, usable_targets().front()) == HWY_AVX2 ? 4 : 8;
}

}  // namespace mixwell::simd
