#include "verification/report/publish/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <memory>
#include <system_error>

#include "mixwell/error.h"
#include "verification/formats/text/accesses.h"
#include "verification/report/publish/signals.h"

namespace mixwell::report {
namespace {

namespace fs = std::filesystem;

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

/// `folder` and those above it, as far as they do not exist.
std::vector<fs::path> missing_folders(fs::path folder) {
  std::vector<fs::path> missing;
  std::error_code ignored;
  while (!folder.empty() && fs::symlink_status(folder, ignored).type() == fs::file_type::not_found) {
    missing.push_back(folder);
    folder = folder.parent_path();
  }
  return missing;
}

void replace(const fs::path& file, std::string_view bytes) {
  const Turn turn(file.parent_path(), Turn::To::write);
  const DeferredSignals deferred;
  // The same name each time, so that the next run clears what SIGKILL leaves.
  const fs::path draft = file.parent_path() / fmt::format(".mixwell-{:x}", fs::hash_value(file.filename()));
  try {
    fs::remove(draft);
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

Turn::Turn(const fs::path& folder, To purpose) {
  do {
    if (descriptor_ >= 0) close(descriptor_);
    if (purpose == To::write) {
      made_ = missing_folders(folder);
      fs::create_directories(folder);
    }
    descriptor_ = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
    flock(descriptor_, purpose == To::write ? LOCK_EX : LOCK_SH);
    // The run before this one may have failed, and taken its folder with it.
  } while (descriptor_ >= 0 && !fs::exists(folder));
}

Turn::~Turn() {
  for (const fs::path& folder : made_) rmdir(folder.c_str());
  if (descriptor_ >= 0) close(descriptor_);
}

void create_file(const fs::path& file, std::string_view bytes) { open_and_put(file, "wbx", bytes); }

void require_writable_folder(const fs::path& folder) {
  if (folder.empty()) fail("the folder to write to has an empty name; give it one");
  std::error_code error;
  const std::vector<fs::path> missing = missing_folders(folder);
  fs::path nearest = missing.empty() ? folder : missing.back().parent_path();
  if (nearest.empty()) nearest = ".";
  if (!fs::is_directory(nearest, error) && error != std::errc::permission_denied) {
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
  if (fs::exists(status) && access(file.c_str(), W_OK) != 0) {
    fail("cannot write '{}': {}; choose another file", file.string(), std::generic_category().message(errno));
  }
  require_writable_folder(file.has_parent_path() ? file.parent_path() : ".");
}

void write_file(const fs::path& file, std::string_view bytes) {
  require_writable_file(file);
  try {
    if (std::FILE* stream = standard_stream_at(file)) return put(stream, bytes);
    if (fs::is_other(fs::status(file))) return open_and_put(file, "wb", bytes);
    replace(fs::weakly_canonical(fs::absolute(file)), bytes);
    note_access(file, Access::written);
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::broken_pipe) return;  // its reader wants no more
    fail("cannot write '{}': {}", file.string(), error.code().message());
  }
}

}  // namespace mixwell::report
