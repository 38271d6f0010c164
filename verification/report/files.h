#pragma once

#include <filesystem>
#include <string_view>

namespace mixwell::report {

/// While one exists, Ctrl-C and the other signals that ask the program to stop wait for its end.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();

  /// Throws if a signal is waiting, so that the work so far is undone before it takes effect.
  static void stop_if_asked();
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
