#include "verification/formats/text/accesses.h"

#include <fmt/core.h>
#include <sys/stat.h>

namespace mixwell {
namespace {

std::function<void(const std::string&, Access)> access_observer;

}  // namespace

void observe_accesses(std::function<void(const std::string&, Access)> observer) {
  access_observer = std::move(observer);
}

void note_access(const std::string& path, Access access) {
  if (access_observer) access_observer(path, access);
}

std::uint64_t stamp_of_file(const std::string& path) {
  struct stat file {};
  if (stat(path.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) return 0;
  return std::hash<std::string>{}(fmt::format("{} {} {}.{} {}.{}", file.st_ino, file.st_size,
                                              file.st_mtim.tv_sec, file.st_mtim.tv_nsec, file.st_ctim.tv_sec,
                                              file.st_ctim.tv_nsec));
}

}  // namespace mixwell
