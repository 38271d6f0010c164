#pragma once

// Making and reading draws, for tests.

#include <fmt/format.h>

#include <random>
#include <sstream>

#include "mixwell/diagnostics/inverse_cdf.h"
#include "mixwell/error.h"
#include "verification/formats/draws/files.h"
#include "verification/testing.h"

namespace mixwell::testing {

class Noise {
 public:
  explicit Noise(std::uint64_t seed = 1) : bits_(seed) {}
  double uniform() { return (static_cast<double>(bits_() >> 11U) + 0.5) * 0x1p-53; }
  double normal() { return diagnostics::normal_quantile(uniform()); }

 private:
  std::mt19937_64 bits_;
};

using Texts = std::vector<std::string>;

/// The draws in files called 1.csv, 2.csv and so on.
inline Draws draws_in(const Texts& contents, const DrawsOptions& options = {}) {
  const Scratch scratch;
  Texts paths;
  for (const std::string& content : contents)
    paths.push_back(scratch.write(fmt::format("{}.csv", paths.size() + 1), content));
  std::istringstream no_input;
  return read_draws(paths, no_input, options);
}

/// "2 chains; a: 1 2 3 4; b: ...", or the message of refusal.
inline std::string read(const Texts& contents, const DrawsOptions& options = {}) {
  try {
    const Draws draws = draws_in(contents, options);
    std::string text = fmt::format("{} chains", draws.chains);
    for (const auto& [name, values] : draws.variables)
      text += fmt::format("; {}: {}", name, fmt::join(values, " "));
    return text;
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace mixwell::testing
