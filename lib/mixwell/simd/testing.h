#pragma once

#include <gtest/gtest.h>

#include "mixwell/simd/dispatch.h"

namespace mixwell::testing {

/// Calls `work(name)` with each instruction set of this CPU in force.
template <class Work>
void on_each_instruction_set(Work work) {
  for (const std::string& name : simd::instruction_sets()) {
    SCOPED_TRACE(name);
    simd::use_instruction_set(name);
    work(name);
  }
  simd::use_instruction_set(simd::instruction_sets().front());
}

}  // namespace mixwell::testing
