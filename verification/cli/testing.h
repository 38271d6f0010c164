#pragma once

// What the tests of the commands share.

#include <sstream>
#include <string>
#include <vector>

#include "verification/cli/program.h"
#include "verification/formats/testing.h"

namespace mixwell::testing {

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

inline Outcome run_mixwell(const std::vector<std::string>& arguments, const std::string& input = "") {
  std::istringstream in(input);
  std::ostringstream out;
  std::ostringstream err;
  const int status = cli::run_program(arguments, in, out, err);
  return {status, out.str(), err.str()};
}

inline Outcome run_mixwell_with(const Registry& registry, const std::vector<std::string>& arguments) {
  std::istringstream in;
  std::ostringstream out;
  std::ostringstream err;
  const int status = cli::run_program(arguments, in, out, err, registry);
  return {status, out.str(), err.str()};
}

}  // namespace mixwell::testing
