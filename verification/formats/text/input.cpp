#include "verification/formats/text/input.h"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "mixwell/error.h"
#include "verification/formats/text/accesses.h"

namespace mixwell {
namespace {

void check_size(const std::string& name, std::uintmax_t bytes) {
  if (bytes > most_gigabytes << 30U) {
    fail("{}: it is larger than {} GB, the most that mixwell reads from one file", name, most_gigabytes);
  }
}

Input read_stream(std::istream& stream, const std::string& name, std::uintmax_t expected_size) {
  constexpr std::size_t block = 1U << 16U;
  check_size(name, expected_size);
  Input input{name, {}};
  input.bytes.reserve(expected_size + block);
  while (stream) {
    const std::size_t size = input.bytes.size();
    check_size(name, size);
    input.bytes.resize(size + block);
    stream.read(&input.bytes[size], block);
    input.bytes.resize(size + stream.gcount());
  }
  if (stream.bad()) fail("{}: cannot read it: {}", name, std::generic_category().message(errno));
  return input;
}

}  // namespace

Input read_file(const std::string& path) {
  note_access(path, Access::about_to_read);
  return read_own_file(path);
}

Input read_own_file(const std::string& path) {
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) fail("{}: this is a folder; name a file in it", path);
  std::ifstream stream(path, std::ios::binary);
  if (!stream) fail("{}: cannot open it: {}", path, std::generic_category().message(errno));
  const std::uintmax_t size = std::filesystem::file_size(path, error);  // a pipe has none
  return read_stream(stream, path, error ? 0 : size);
}

Input read_input(const std::string& path, std::istream& standard_input) {
  return path == "-" ? read_stream(standard_input, "standard input", 0) : read_file(path);
}

}  // namespace mixwell
