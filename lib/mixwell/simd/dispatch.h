#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mixwell::simd {

/// The instruction sets that this build can use on this CPU, widest first. The first is in use by default.
[[nodiscard]] std::vector<std::string> instruction_sets();

/// Makes later work use one of `instruction_sets()`. Call it before any other thread computes.
void use_instruction_set(std::string_view name);

/// Whether the one in use is AVX2 or wider. All of those give the same bytes.
[[nodiscard]] bool has_fma();

/// The doubles in one of its vectors if it is AVX2 or wider, and otherwise 0.
[[nodiscard]] std::size_t fma_lanes();

}  // namespace mixwell::simd
