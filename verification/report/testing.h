#pragma once

// What the tests of reports share.

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "verification/testing.h"

namespace mixwell::testing {

inline std::string read_file(const std::filesystem::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return bytes.str();
}

}  // namespace mixwell::testing
