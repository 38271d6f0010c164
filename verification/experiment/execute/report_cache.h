#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

namespace mixwell {

/// Changes with the file of this program or of a library that it had loaded at the first call, and with the
/// instruction set. It costs far less than `program_hash`, but tells even copies apart.
[[nodiscard]] std::uint64_t program_stamp();

/// What earlier runs into one report worked out. It holds for this program on this machine alone, so it lies
/// in the user's cache folder and not in the report. Where that cannot be read or written, it is empty.
class ReportCache {
 public:
  /// It lasts as long as `mark`, a file that every report has. Unless it is `trusted`, it is only written.
  ReportCache(const std::filesystem::path& mark, bool trusted);

  /// What this program last kept under `name`, if that was with this `key` and is undamaged. Any thread may
  /// call this and `keep`.
  [[nodiscard]] std::optional<std::string> find(const std::string& name, std::uint64_t key);
  void keep(const std::string& name, std::uint64_t key, std::string bytes);

  /// Writes what was kept, once the report is there. A run of the `whole` report drops what it did not find.
  void finish(bool whole);

 private:
  void make_folder() const;

  std::filesystem::path mark_, folder_;
  bool trusted_;
  std::uint64_t program_ = program_stamp();  // before any Stan program is loaded
  std::mutex mutex_;
  std::set<std::string> found_;              // names of files, as in `kept_`
  std::map<std::string, std::string> kept_;  // the files' bytes
};

}  // namespace mixwell
