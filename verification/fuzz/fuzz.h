#pragma once

// Each target defines `try_input`. It may throw an Error; any other exception, like a crash, is a finding.

#include <tbb/global_control.h>

#include <cctype>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "mixwell/error.h"

namespace mixwell::fuzz {

void try_input(const std::string& bytes);

inline void require(bool holds, const char* otherwise) {
  if (!holds) throw std::logic_error(otherwise);
}

template <class Work>
void may_refuse(const Work& work) {
  try {
    work();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a refusal with a message is a right answer
  }
}

/// Middling numbers make arrays and runs that are allowed, but so large that they would only slow the search.
inline bool has_middling_number(const std::string& text) {
  for (const char* at = text.data(); at < text.data() + text.size(); ++at) {
    if (std::isdigit(static_cast<unsigned char>(*at)) == 0 && *at != '.') continue;
    char* end = nullptr;
    if (const double number = std::strtod(at, &end); number > 70 && number < 1e12) return true;
    if (end > at) at = end - 1;
  }
  return false;
}

}  // namespace mixwell::fuzz

// NOLINTNEXTLINE(misc-definitions-in-headers): each program has one source.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  mixwell::fuzz::may_refuse([&] { mixwell::fuzz::try_input({data, data + size}); });
  return 0;
}
