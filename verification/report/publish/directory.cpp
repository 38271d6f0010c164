#include "verification/report/publish/directory.h"

#include <unistd.h>

#include <algorithm>
#include <sstream>

#include "mixwell/error.h"
#include "verification/formats/text/input.h"
#include "verification/report/publish/signals.h"
#include "verification/report/text/text.h"

namespace mixwell::report {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view origin_words = "# Pages name their experiments from: ";
constexpr std::string_view seal_words = "# Digest: ";
// New files are written into the first. One rename makes it the second, and from then on they are the report.
constexpr const char* staging_name = ".mixwell-staging";
constexpr const char* ready_name = ".mixwell-ready";

/// What is at `path`, following no link. Anything but a folder on the way there makes it `unknown`.
fs::file_type type_at(fs::path place, const std::string& path) {
  fs::file_type type = fs::file_type::directory;
  for (const fs::path& part : fs::path(path)) {
    if (type != fs::file_type::directory)
      return type == fs::file_type::not_found ? type : fs::file_type::unknown;
    type = fs::symlink_status(place /= part).type();
  }
  return type;
}

std::vector<std::string> lines_of(const Directory& directory, const std::string& path) {
  std::vector<std::string> lines;
  if (!directory.has(path)) return lines;
  std::istringstream text(read_own_file(directory.place() / path).bytes);
  for (std::string line; std::getline(text, line); lines.push_back(line)) {
    if (line.ends_with('\r')) line.pop_back();
  }
  return lines;
}

/// What the manifest at `path` lists.
Paths listed_in(const Directory& directory, const std::string& path) {
  Paths paths;
  std::ranges::copy_if(lines_of(directory, path), std::inserter(paths, paths.end()), is_report_path);
  return paths;
}

std::string manifest_of(const Paths& paths) {
  std::string text = "# The files that mixwell wrote here. It replaces or removes these, and no others.\n";
  for (const std::string& path : paths) text += path + '\n';
  return text;
}

void remove_with_empty_folders(const fs::path& place, const std::string& path) {
  const fs::file_type type = type_at(place, path);
  if (type != fs::file_type::regular && type != fs::file_type::not_found) return;
  fs::remove(place / path);
  for (fs::path parent = fs::path(path).parent_path(); !parent.empty(); parent = parent.parent_path())
    rmdir((place / parent).c_str());
}

}  // namespace

fs::path real_path(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path), ignored);
}

bool is_report_path(const std::string& path) {
  constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./";
  const std::string fenced = "/" + path + "/";
  return path.find_first_not_of(allowed) == std::string::npos && fenced.find("/.") == std::string::npos &&
         fenced.find("//") == std::string::npos;
}

Directory::Directory(fs::path place, Turn::To purpose)
    : place_(std::move(place)), turn_(place_, purpose), files_(listed_in(*this, manifest_name)) {
  if (purpose == Turn::To::write) {
    fs::remove_all(place_ / staging_name);
    finish_replacement();
  }
  std::erase_if(files_, [&](const std::string& path) { return !has(path); });
  for (const std::string& line : lines_of(*this, manifest_name)) {
    if (!line.starts_with(seal_words)) continue;
    std::istringstream words(line.substr(seal_words.size()));
    if (std::string path; words >> path) words >> seals_[path];
  }
}

std::string Directory::seal_of(const std::string& path) const {
  const auto found = seals_.find(path);
  return found == seals_.end() ? "" : found->second;
}

std::string Directory::read(const std::string& path) const {
  return files_.contains(path) ? read_own_file(place_ / path).bytes : "";
}

bool Directory::has(const std::string& path) const { return type_at(place_, path) == fs::file_type::regular; }

bool Directory::holds(const std::string& path, std::string_view bytes) const {
  return has(path) && fs::file_size(place_ / path) == bytes.size() &&
         read_own_file(place_ / path).bytes == bytes;
}

fs::path Directory::origin() const {
  for (const std::string& line : lines_of(*this, manifest_name)) {
    if (line.starts_with(origin_words)) return real_path(place_ / line.substr(origin_words.size()));
  }
  return {};
}

void Directory::note_origin(const fs::path& folder) {
  origin_line_ =
      fmt::format("{}{}\n", origin_words, printable(folder.lexically_relative(real_path(place_)).string()));
}

void Directory::require_room(const std::string& path) const {
  const fs::file_type type = type_at(place_, path);
  const bool own = files_.contains(path) || path == manifest_name;
  if (type == fs::file_type::not_found || (type == fs::file_type::regular && own)) return;
  fs::path obstacle = path;
  while (type_at(place_, obstacle) == fs::file_type::unknown && obstacle.has_parent_path()) {
    obstacle = obstacle.parent_path();
  }
  fail(
      "'{}' is in the report's way, and mixwell did not write it; move it, or choose another folder with "
      "--out",
      (place_ / obstacle).string());
}

void Directory::replace(const std::map<std::string, std::string_view>& fresh, const Paths& stale) {
  Paths paths;
  std::ranges::set_difference(files_, stale, std::inserter(paths, paths.end()));
  std::map<std::string, std::string_view> changed;
  for (const auto& [path, bytes] : fresh) {
    paths.insert(path);
    if (!files_.contains(path) || !holds(path, bytes)) changed.emplace(path, bytes);
  }
  std::string manifest = manifest_of(paths);
  for (const auto& [path, seal] : seals_) {
    if (paths.contains(path)) manifest += fmt::format("{}{} {}\n", seal_words, path, seal);
  }
  manifest += origin_line_;
  changed.emplace(manifest_name, manifest);

  // What could stop the renames is ruled out while nothing has changed.
  std::set<fs::path> folders;
  for (const std::string& path : stale) folders.insert((place_ / path).parent_path());
  for (const auto& file : changed) {
    require_room(file.first);
    folders.insert((place_ / file.first).parent_path());
  }
  std::ranges::for_each(folders, require_writable_folder);

  const DeferredSignals deferred;
  stage(changed);
  finish_replacement();
}

void Directory::stage(const std::map<std::string, std::string_view>& changed) const {
  const fs::path staging = place_ / staging_name;
  try {
    for (const auto& [path, bytes] : changed) {
      fs::create_directories((staging / path).parent_path());
      create_file(staging / path, bytes);
      DeferredSignals::stop_if_asked();
    }
    fs::rename(staging, place_ / ready_name);
  } catch (const std::exception& error) {
    std::error_code ignored;
    fs::remove_all(staging, ignored);
    const auto* system = dynamic_cast<const std::system_error*>(&error);
    fail("cannot write the report in '{}': {}; what was there is unchanged", place_.string(),
         system != nullptr ? system->code().message() : error.what());
  }
}

/// Can be cut short anywhere and begun again, because the manifest moves last.
void Directory::finish_replacement() {
  const fs::path ready = ready_name;
  try {
    if (has(ready / manifest_name)) {
      const Paths paths = listed_in(*this, ready / manifest_name);
      for (const std::string& path : paths) {
        if (!has(ready / path)) continue;
        require_room(path);
        fs::create_directories((place_ / path).parent_path());
        fs::rename(place_ / ready / path, place_ / path);
      }
      for (const std::string& path : files_) {
        if (!paths.contains(path)) remove_with_empty_folders(place_, path);
      }
      fs::rename(place_ / ready / manifest_name, place_ / manifest_name);
      files_ = paths;
    }
    fs::remove_all(place_ / ready);
  } catch (const fs::filesystem_error& error) {
    fail("cannot finish the report in '{}': {}: {}; once that is mended, the next run finishes it",
         place_.string(), error.path1().string(), error.code().message());
  }
}

}  // namespace mixwell::report
