#include "verification/formats/stan/cache.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <system_error>
#include <thread>

#include "mixwell/error.h"
#include "verification/formats/text/cache_home.h"

namespace mixwell::stan {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_write(const fs::path& folder, int error) {
  fail(
      "cannot write in '{}', where compiled Stan programs are kept: {}; set XDG_CACHE_HOME to another folder",
      folder.string(), std::generic_category().message(error));
}

/// The right to make one file. The system takes it back from a process that is killed.
class Lock {
 public:
  explicit Lock(fs::path file) : file_(std::move(file)) {
    constexpr mode_t permissions = 0666;
    descriptor_ = open(file_.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, permissions);
    if (descriptor_ < 0) cannot_write(file_.parent_path(), errno);
  }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() { close(descriptor_); }

  /// False where the file system has no locks. Two processes may then do the same work, which does no harm.
  [[nodiscard]] bool take(const Monitor& monitor) const {
    constexpr std::chrono::milliseconds pause(50);
    for (; flock(descriptor_, LOCK_EX | LOCK_NB) != 0; std::this_thread::sleep_for(pause)) {
      if (errno != EWOULDBLOCK && errno != EINTR) return false;
      monitor.report({"waiting for another run that compiles the same"});
    }
    return true;
  }

 private:
  fs::path file_;
  int descriptor_;
};

/// A folder of its own for each attempt, since the compiler of one that was killed may still be writing.
class Attempt {
 public:
  explicit Attempt(const fs::path& parent) {
    std::error_code ignored;
    fs::create_directories(parent, ignored);
    std::string name = parent / "XXXXXX";
    if (mkdtemp(name.data()) == nullptr) cannot_write(parent.parent_path(), errno);
    folder_ = name;
  }
  Attempt(const Attempt&) = delete;
  Attempt& operator=(const Attempt&) = delete;
  ~Attempt() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
    fs::remove(folder_.parent_path(), ignored);
  }

  [[nodiscard]] const fs::path& folder() const { return folder_; }

 private:
  fs::path folder_;
};

}  // namespace

fs::path cache_folder() {
  const fs::path home = cache_home();
  if (home.empty()) fail("there is no folder to keep compiled Stan programs in; set XDG_CACHE_HOME or HOME");
  return home / "stan";
}

std::string content_name(std::string_view text) {
  return to_string(boost::uuids::name_generator_sha1(boost::uuids::uuid{})(text.data(), text.size()));
}

fs::path made_once(const fs::path& file, const Monitor& monitor,
                   const std::function<void(const fs::path&)>& make) {
  std::error_code error;
  if (fs::exists(file, error)) return file;
  fs::create_directories(file.parent_path(), error);
  if (error) cannot_write(file.parent_path(), error.value());
  const fs::path lock_file = file.string() + ".lock";
  const fs::path attempts = file.string() + ".partial";
  const Lock lock(lock_file);
  const bool alone = lock.take(monitor);
  if (!fs::exists(file, error)) {
    if (alone) fs::remove_all(attempts, error);
    const Attempt attempt(attempts);
    make(attempt.folder() / file.filename());
    fs::rename(attempt.folder() / file.filename(), file);
  }
  fs::remove(lock_file, error);  // whoever waits for it will find the file
  return file;
}

}  // namespace mixwell::stan
