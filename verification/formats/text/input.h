#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>

namespace mixwell {

/// The most that is read from one file.
constexpr std::uintmax_t most_gigabytes = 16;

/// The bytes of a file, and what messages call it.
struct Input {
  std::string name;
  std::string bytes;
};

/// Reads a whole file. An Error names the file and says why it cannot be read.
[[nodiscard]] Input read_file(const std::string& path);

/// The same, except that the path "-" reads `standard_input`.
[[nodiscard]] Input read_input(const std::string& path, std::istream& standard_input);

/// `read_file` for one that mixwell made, and that is therefore no input.
[[nodiscard]] Input read_own_file(const std::string& path);

}  // namespace mixwell
