#include "verification/report/files.h"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <memory>
#include <mutex>
#include <random>
#include <system_error>

#include "mixwell/error.h"

namespace mixwell::report {
namespace {

namespace fs = std::filesystem;

// SIGXFSZ is how a limit on the size of files shows itself.
constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ};
std::array<struct sigaction, stop_signals.size()> usual_actions;
std::atomic<int> waiting_signal;
std::mutex deferring;
int deferrals = 0;

[[noreturn]] void throw_errno() { throw std::system_error(errno, std::generic_category()); }

void put(std::FILE* stream, std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream) != bytes.size() || std::fflush(stream) != 0) {
    throw_errno();
  }
}

void open_and_put(const fs::path& file, const char* mode, std::string_view bytes) {
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(file.c_str(), mode), std::fclose);
  if (!stream) throw_errno();
  put(stream.get(), bytes);
  if (std::fclose(stream.release()) != 0) throw_errno();
}

/// Standard output or error, if `file` is where it leads. Replacing that file would lose the rest of it.
std::FILE* standard_stream_at(const fs::path& file) {
  struct stat named {};
  struct stat open {};
  if (stat(file.c_str(), &named) != 0) return nullptr;
  for (std::FILE* stream : {stdout, stderr}) {
    if (fstat(fileno(stream), &open) == 0 && open.st_dev == named.st_dev && open.st_ino == named.st_ino) {
      return stream;
    }
  }
  return nullptr;
}

void replace(const fs::path& file, std::string_view bytes) {
  const DeferredSignals deferred;
  fs::create_directories(file.parent_path());
  const fs::path draft = file.parent_path() / fmt::format(".mixwell-{:08x}", std::random_device{}());
  try {
    create_file(draft, bytes);
    if (fs::exists(file)) fs::permissions(draft, fs::status(file).permissions());
    fs::rename(draft, file);
  } catch (const std::system_error&) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw;
  }
}

}  // namespace

DeferredSignals::DeferredSignals() {
  const std::lock_guard lock(deferring);
  if (deferrals++ > 0) return;
  // A handler, not a mask: any of the worker threads may be the one to receive a signal.
  struct sigaction note {};
  note.sa_handler = [](int signal) {
    if (signal != SIGXFSZ) waiting_signal = signal;
  };
  note.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < stop_signals.size(); ++i) {
    sigaction(stop_signals[i], nullptr, &usual_actions[i]);
    if (usual_actions[i].sa_handler != SIG_IGN) sigaction(stop_signals[i], &note, nullptr);
  }
}

DeferredSignals::~DeferredSignals() {
  const std::lock_guard lock(deferring);
  if (--deferrals > 0) return;
  for (std::size_t i = 0; i < stop_signals.size(); ++i)
    sigaction(stop_signals[i], &usual_actions[i], nullptr);
  if (const int signal = waiting_signal.exchange(0)) std::raise(signal);
}

void DeferredSignals::stop_if_asked() {
  if (waiting_signal != 0) fail("interrupted");
}

void create_file(const fs::path& file, std::string_view bytes) { open_and_put(file, "wbx", bytes); }

void require_writable_folder(const fs::path& folder) {
  if (folder.empty()) fail("the folder to write to has an empty name; give it one");
  std::error_code error;
  fs::path nearest = folder;
  while (fs::symlink_status(nearest, error).type() == fs::file_type::not_found && nearest != ".") {
    nearest = nearest.has_parent_path() ? nearest.parent_path() : ".";
  }
  if (!error && !fs::is_directory(nearest, error)) {
    fail("cannot write in '{}': '{}' is not a folder; choose another place", folder.string(),
         nearest.string());
  }
  if (access(nearest.c_str(), W_OK | X_OK) != 0) {
    fail("cannot write in '{}': {}; choose another place", folder.string(),
         std::generic_category().message(errno));
  }
}

void require_writable_file(const fs::path& file) {
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  if (fs::is_directory(status) || !file.has_filename()) {
    fail("cannot write '{}': it does not name a file; add a file's name", file.string());
  }
  if (fs::is_other(status) || standard_stream_at(file) != nullptr) return;
  require_writable_folder(file.has_parent_path() ? file.parent_path() : ".");
}

void write_file(const fs::path& file, std::string_view bytes) {
  require_writable_file(file);
  try {
    if (std::FILE* stream = standard_stream_at(file)) return put(stream, bytes);
    if (fs::is_other(fs::status(file))) return open_and_put(file, "wb", bytes);
    replace(fs::weakly_canonical(fs::absolute(file)), bytes);
  } catch (const std::system_error& error) {
    fail("cannot write '{}': {}", file.string(), error.code().message());
  }
}

}  // namespace mixwell::report
