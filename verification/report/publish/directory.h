#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "verification/report/publish/files.h"

namespace mixwell::report {

using Paths = std::set<std::string>;

/// The file in a report that lists the others.
inline constexpr const char* manifest_name = ".mixwell-files";

/// Absolute and without links, whether or not it exists.
[[nodiscard]] std::filesystem::path real_path(const std::filesystem::path& path);

/// Whether `path` is one that a report could hold: below its folder, and not hidden.
[[nodiscard]] bool is_report_path(const std::string& path);

/// A report on disk, which no other run changes while this exists. Paths are within it, and no link is
/// followed.
class Directory {
 public:
  /// To write, it first finishes the replacement that a killed run had begun.
  Directory(std::filesystem::path place, Turn::To purpose);

  [[nodiscard]] const std::filesystem::path& place() const { return place_; }
  /// Those that mixwell wrote and that are still there.
  [[nodiscard]] const Paths& files() const { return files_; }
  /// Empty unless `path` is among `files`.
  [[nodiscard]] std::string read(const std::string& path) const;

  [[nodiscard]] bool has(const std::string& path) const;

  /// What was noted of a file to show later that it is still the same; empty if nothing was.
  [[nodiscard]] std::string seal_of(const std::string& path) const;
  /// Has `replace` note it.
  void note_seal(const std::string& path, std::string seal) { seals_[path] = std::move(seal); }

  /// The folder from which the report's pages name their experiments; empty if that was not noted.
  [[nodiscard]] std::filesystem::path origin() const;
  /// Has `replace` note it. The way there is stored, so that the two can move together.
  void note_origin(const std::filesystem::path& folder);

  /// Fails if something that mixwell did not write is in the way of `path`.
  void require_room(const std::string& path) const;

  /// Writes `fresh` and removes `stale`: all of it, or none.
  void replace(const std::map<std::string, std::string_view>& fresh, const Paths& stale);

 private:
  [[nodiscard]] bool holds(const std::string& path, std::string_view bytes) const;
  void stage(const std::map<std::string, std::string_view>& changed) const;
  void finish_replacement();

  std::filesystem::path place_;
  Turn turn_;
  Paths files_;
  std::map<std::string, std::string> seals_;
  std::string origin_line_;
};

}  // namespace mixwell::report
