#pragma once

// Each target defines `try_input`. It may throw an Error; any other exception, like a crash, is a finding.

#include <tbb/global_control.h>

#include <cstdint>
#include <string>

#include "mixwell/error.h"

namespace mixwell::fuzz {
void try_input(const std::string& bytes);
}  // namespace mixwell::fuzz

// NOLINTNEXTLINE(misc-definitions-in-headers): each program has one source.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  try {
    mixwell::fuzz::try_input({data, data + size});
  } catch (const mixwell::Error&) {
    // A refusal with a message is a right answer.
  }
  return 0;
}
