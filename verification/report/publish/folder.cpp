#include "verification/report/publish/folder.h"

#include <algorithm>

#include "mixwell/error.h"
#include "verification/report/publish/seals.h"
#include "verification/report/text/digest.h"

namespace mixwell::report {
namespace {

/// Ties the bytes to the script and the data from which they were drawn.
std::string seal_of(const Drawing& drawing, const std::string& bytes) {
  return digest_of(drawing.script) + seal_of_file(drawing.name, bytes);
}

}  // namespace

const char* name_of(Difference::Kind kind) {
  if (kind == Difference::Kind::missing) return "missing";
  return kind == Difference::Kind::different ? "different" : "stale";
}

void Folder::keep(const std::string& path) {
  if (!is_report_path(path)) fail("a report cannot hold a file named '{}'", path);
  if (!paths_.insert(path).second) fail("the report already has a file '{}'", path);
}

void Folder::add(const std::string& path, std::string bytes) {
  keep(path);
  texts_[path] = std::move(bytes);
}

void Folder::add(Drawing drawing) {
  keep(drawing.name);
  drawings_.push_back(std::move(drawing));
}

Paths Folder::stale_in(const Directory& directory) const {
  // Draws and saved experiments may be the input of this report, which cannot make them again.
  const auto is_draws = [](const std::string& path) {
    return path.starts_with("draws/") && path.ends_with(".csv");
  };
  const bool has_draws = std::ranges::any_of(paths_, is_draws);
  Paths stale;
  for (const std::string& path : directory.files()) {
    const bool outlives = is_draws(path)
                              ? !has_draws
                              : path.ends_with(".json") && path != "results.json" && path != "values.json";
    if (!paths_.contains(path) && !outlives) stale.insert(path);
  }
  return stale;
}

Paths Folder::write(Directory& directory, const std::vector<std::string>& drawn) const {
  std::map<std::string, std::string_view> files(texts_.begin(), texts_.end());
  for (std::size_t i = 0; i < drawn.size(); ++i) {
    files[drawings_[i].name] = drawn[i];
    directory.note_seal(drawings_[i].name, seal_of(drawings_[i], drawn[i]));
  }
  Paths stale = stale_in(directory);
  directory.replace(files, stale);
  return stale;
}

Paths Folder::publish(Directory& directory, const Drawer& draw) const {
  return write(directory, draw(drawings_));
}

Paths Folder::publish(const std::filesystem::path& place) const {
  Directory directory(place, Turn::To::write);
  return publish(directory);
}

std::string Folder::publish_despite_gnuplot(const std::filesystem::path& place) && {
  std::vector<std::string> drawn;
  std::string failure;
  try {
    drawn = draw_all(drawings_);
  } catch (const Error& error) {
    failure = error.what();
    // An earlier report's figures must not stand beside the new text.
    for (const Drawing& drawing : drawings_) paths_.erase(drawing.name);
  }
  Directory directory(place, Turn::To::write);
  write(directory, drawn);
  return failure;
}

std::vector<Difference> Folder::differences(const Directory& directory) const {
  using enum Difference::Kind;
  std::vector<Difference> found;
  Paths changed;
  for (const auto& [path, text] : texts_) {
    if (with_unix_line_ends(directory.read(path)) != with_unix_line_ends(text)) changed.insert(path);
  }
  for (const Drawing& drawing : drawings_) {
    if (seal_of(drawing, directory.read(drawing.name)) != directory.seal_of(drawing.name))
      changed.insert(drawing.name);
  }
  for (const std::string& path : paths_) {
    if (!directory.has(path)) {
      found.push_back({missing, path});
    } else if (changed.contains(path)) {
      found.push_back({different, path});
    }
  }
  for (const std::string& path : stale_in(directory)) found.push_back({stale, path});
  return found;
}

void require_publishable(const std::filesystem::path& place) {
  require_writable_folder(place);
  if (std::filesystem::exists(place)) Directory(place, Turn::To::write).require_room("README.md");
}

}  // namespace mixwell::report
