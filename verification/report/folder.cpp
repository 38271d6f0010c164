#include "verification/report/folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "mixwell/error.h"
#include "verification/parallel.h"
#include "verification/report/files.h"

namespace mixwell::report {
namespace {

namespace fs = std::filesystem;
using Paths = std::set<std::string>;

constexpr const char* manifest_name = ".mixwell-files";
constexpr const char* staging_name = ".mixwell-staging";

bool is_lower_or_digit(char byte) { return (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9'); }

std::string portable_name(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string name;
  for (char byte : text) {
    if (byte >= 'A' && byte <= 'Z') byte += 'a' - 'A';
    if (is_lower_or_digit(byte) || byte == '_') {
      name += byte;
    } else if (!name.empty() && !name.ends_with('-')) {
      name += '-';
    }
    if (name.size() == longest) break;
  }
  if (name.ends_with('-')) name.pop_back();
  const bool is_port =
      name.size() == 4 && (name.starts_with("com") || name.starts_with("lpt")) && name[3] <= '9';
  const bool is_windows_device = is_port || name == "con" || name == "prn" || name == "aux" || name == "nul";
  if (is_windows_device) return name + "_";
  return name.empty() ? "unnamed" : name;
}

/// Whether `path` is one that a report could hold: below the folder, and not hidden.
bool is_report_path(const std::string& path) {
  constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./";
  const std::string fenced = "/" + path + "/";
  return path.find_first_not_of(allowed) == std::string::npos && fenced.find("/.") == std::string::npos &&
         fenced.find("//") == std::string::npos;
}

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

bool is_file(const fs::path& directory, const std::string& path) {
  return type_at(directory, path) == fs::file_type::regular;
}

bool holds(const fs::path& directory, const std::string& path, std::string_view bytes) {
  if (!is_file(directory, path) || fs::file_size(directory / path) != bytes.size()) return false;
  std::ostringstream content;
  content << std::ifstream(directory / path, std::ios::binary).rdbuf();
  return content.view() == bytes;
}

/// The files of the manifest that are still there.
Paths written_earlier(const fs::path& directory) {
  Paths paths;
  if (!is_file(directory, manifest_name)) return paths;
  std::ifstream manifest(directory / manifest_name);
  for (std::string line; std::getline(manifest, line);) {
    if (line.ends_with('\r')) line.pop_back();
    if (is_report_path(line) && is_file(directory, line)) paths.insert(line);
  }
  return paths;
}

std::string manifest_of(const Paths& paths) {
  std::string text = "# The files that mixwell wrote here. It replaces or removes these, and no others.\n";
  for (const std::string& path : paths) text += path + '\n';
  return text;
}

void require_room(const fs::path& directory, const std::string& path, const Paths& earlier) {
  if (earlier.contains(path) || type_at(directory, path) == fs::file_type::not_found) return;
  fs::path obstacle = path;
  while (type_at(directory, obstacle) == fs::file_type::unknown && obstacle.has_parent_path()) {
    obstacle = obstacle.parent_path();
  }
  fail(
      "'{}' is in the report's way, and mixwell did not write it; move it, or choose another folder with "
      "--out",
      (directory / obstacle).string());
}

/// Holds off other runs while it exists. The lock is on the folder itself, so it leaves no file behind.
class Lock {
 public:
  Lock(const fs::path& directory, int kind) : descriptor_(open(directory.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ >= 0) flock(descriptor_, kind);
  }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() {
    if (descriptor_ >= 0) close(descriptor_);
  }

 private:
  int descriptor_;
};

/// Changes to a folder that are undone unless `commit` ends. All the writing comes first, into a staging
/// folder, so that what remains is renaming, which is quick and can be reversed.
class Transaction {
 public:
  explicit Transaction(const fs::path& directory)
      : directory_(directory), staging_(directory / staging_name) {
    fs::remove_all(staging_);  // left by a run that was killed
    fs::create_directory(staging_);
  }
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction() {
    std::error_code ignored;
    while (done_ > 0) {
      const Step& step = steps_[--done_];
      put(step.before, step.path, ignored);
    }
    fs::remove_all(staging_, ignored);
    for (const Step& step : steps_) {
      fs::path parent = fs::path(step.path).parent_path();
      while (!parent.empty() && rmdir((directory_ / parent).c_str()) == 0) parent = parent.parent_path();
    }
  }

  void remove(const std::string& path) {
    DeferredSignals::stop_if_asked();
    steps_.push_back({path});
    if (!is_file(directory_, path)) return;
    steps_.back().before = staging_ / fmt::format("old-{}", steps_.size());
    fs::copy_file(directory_ / path, steps_.back().before);
  }

  void write(const std::string& path, std::string_view bytes) {
    remove(path);
    steps_.back().after = staging_ / fmt::format("new-{}", steps_.size());
    create_file(steps_.back().after, bytes);
  }

  void commit() {
    DeferredSignals::stop_if_asked();
    for (const Step& step : steps_) {
      fs::create_directories((directory_ / step.path).parent_path());
      std::error_code error;
      put(step.after, step.path, error);
      if (error) throw std::system_error(error);
      ++done_;
    }
    done_ = 0;
  }

 private:
  struct Step {
    std::string path;
    fs::path before, after;  // staged copies; empty where there is no file
  };

  void put(const fs::path& staged, const std::string& path, std::error_code& error) const {
    if (staged.empty()) {
      fs::remove(directory_ / path, error);
    } else {
      fs::rename(staged, directory_ / path, error);
    }
  }

  DeferredSignals deferred_;
  fs::path directory_, staging_;
  std::vector<Step> steps_;
  std::size_t done_ = 0;
};

/// Draws and saved experiments may be the input of the next report in the folder, which cannot make them
/// again.
template <class Files>
bool outlives(const std::string& path, const Files& next) {
  const auto is_draws = [](const std::string& each) {
    return each.starts_with("draws/") && each.ends_with(".csv");
  };
  if (is_draws(path))
    return std::ranges::none_of(next, [&](const auto& file) { return is_draws(file.first); });
  return path.ends_with(".json") && path != "results.json";
}

std::vector<std::string> replace_report(const fs::path& directory,
                                        const std::map<std::string, std::string_view>& files) {
  fs::create_directories(directory);
  const Lock lock(directory, LOCK_EX);
  const Paths earlier = written_earlier(directory);
  if (!is_file(directory, manifest_name)) require_room(directory, manifest_name, earlier);
  Paths paths;
  std::vector<std::string> changed;
  for (const auto& [path, bytes] : files) {
    require_room(directory, path, earlier);
    paths.insert(path);
    if (!holds(directory, path, bytes)) changed.push_back(path);
  }
  std::ranges::copy_if(earlier, std::inserter(paths, paths.end()),
                       [&](const std::string& path) { return outlives(path, files); });
  std::vector<std::string> stale;
  std::ranges::set_difference(earlier, paths, std::back_inserter(stale));

  Transaction transaction(directory);
  // The manifest lists both reports meanwhile, so that the next run can mend what SIGKILL leaves.
  Paths both = paths;
  both.insert(stale.begin(), stale.end());
  transaction.write(manifest_name, manifest_of(both));
  for (const std::string& path : stale) transaction.remove(path);
  for (const std::string& path : changed) transaction.write(path, files.at(path));
  if (!stale.empty()) transaction.write(manifest_name, manifest_of(paths));
  transaction.commit();
  return stale;
}

}  // namespace

const char* name_of(Difference::Kind kind) {
  if (kind == Difference::Kind::missing) return "missing";
  return kind == Difference::Kind::different ? "different" : "stale";
}

std::string Folder::unique_stem(std::string_view text, const std::string& parent) {
  const std::string wanted = (parent.empty() ? "" : parent + "/") + portable_name(text);
  std::string stem = wanted;
  while (!stems_.insert(stem).second) stem = fmt::format("{}-{}", wanted, ++repeats_[wanted] + 1);
  return stem;
}

void Folder::require_new(const std::string& path) const {
  if (!is_report_path(path)) fail("a report cannot hold a file named '{}'", path);
  if (texts_.contains(path) || drawings_.contains(path)) fail("the report already has a file '{}'", path);
}

void Folder::add(const std::string& path, std::string bytes) {
  require_new(path);
  texts_[path] = std::move(bytes);
}

void Folder::add_drawing(const std::string& path, std::function<std::string()> draw) {
  require_new(path);
  drawings_[path] = std::move(draw);
}

std::vector<std::string> Folder::publish(const fs::path& directory) const {
  require_writable_folder(directory);
  const std::vector<std::pair<std::string, std::function<std::string()>>> drawings(drawings_.begin(),
                                                                                   drawings_.end());
  std::vector<std::string> drawn(drawings.size());
  for_each_index(drawn.size(),
                 [&](std::size_t i) { drawn[i] = at_place(drawings[i].first, drawings[i].second); });
  std::map<std::string, std::string_view> files(texts_.begin(), texts_.end());
  for (std::size_t i = 0; i < drawn.size(); ++i) files[drawings[i].first] = drawn[i];
  try {
    return replace_report(directory, files);
  } catch (const std::system_error& error) {
    fail("cannot write the report in '{}': {}; what was there is unchanged", directory.string(),
         error.code().message());
  }
}

std::vector<Difference> Folder::differences(const fs::path& directory) const {
  using enum Difference::Kind;
  const Lock lock(directory, LOCK_SH);
  std::vector<Difference> found;
  for (const auto& [path, bytes] : texts_) {
    if (!holds(directory, path, bytes))
      found.push_back({is_file(directory, path) ? different : missing, path});
  }
  for (const auto& drawing : drawings_) {
    if (!is_file(directory, drawing.first)) found.push_back({missing, drawing.first});
  }
  for (const std::string& path : written_earlier(directory)) {
    if (!texts_.contains(path) && !drawings_.contains(path) && !outlives(path, texts_))
      found.push_back({stale, path});
  }
  return found;
}

void require_publishable(const fs::path& directory) {
  require_writable_folder(directory);
  const Lock lock(directory, LOCK_SH);
  require_room(directory, "README.md", written_earlier(directory));
}

}  // namespace mixwell::report
