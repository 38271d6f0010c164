#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace mixwell::report {

/// Waits for this run's turn in a folder, and holds off other runs while it exists. The lock is on the folder
/// itself, so it leaves no file behind.
class Turn {
 public:
  /// To write, it makes the folder if need be, and removes it again if it stays empty.
  enum class To { read, write };

  Turn(const std::filesystem::path& folder, To purpose);
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

 private:
  int descriptor_ = -1;
  std::vector<std::filesystem::path> made_;  // the deepest first
};

/// Writes a file that must not exist yet. Throws std::system_error.
void create_file(const std::filesystem::path& file, std::string_view bytes);

/// Fails unless files can be made in `folder`, which need not exist yet. Writes nothing.
void require_writable_folder(const std::filesystem::path& folder);

/// Fails unless `write_file` can be expected to work. Writes nothing.
void require_writable_file(const std::filesystem::path& file);

/// Replaces `file` in one step, making its folder if need be. A pipe or a device, such as /dev/stdout, is
/// written to instead.
void write_file(const std::filesystem::path& file, std::string_view bytes);

}  // namespace mixwell::report
