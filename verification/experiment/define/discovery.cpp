#include "verification/experiment/define/discovery.h"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "verification/formats/text/accesses.h"
#include "verification/formats/text/tidy_path.h"

namespace mixwell {
namespace {

namespace fs = std::filesystem;

bool is_among(const std::string& word, std::initializer_list<const char*> words) {
  return std::ranges::find(words, word) != words.end();
}

/// Whether it is a claim or holds one, under whatever key.
bool holds_claim(const nlohmann::ordered_json& json) {
  if (!json.is_structured()) return false;
  const auto has = [&](const char* key) { return json.contains(key) && !json[key].is_object(); };
  if (has("that") && (has("id") || has("equals") || has("above") || has("below"))) return true;
  return std::ranges::any_of(json, holds_claim);
}

/// Any sign of an experiment counts, so that one with a misspelt key is reported and not passed over.
bool is_experiment(const Field& file) {
  if (holds_claim(file.json())) return true;
  if (!file.is_object()) return false;
  std::set<std::string> keys;
  for (const auto& [key, value] : file.members()) {
    // Data may use any name, but holds only numbers.
    const std::vector<Field> items = key == "claims" ? value.items() : std::vector{value};
    if (items.empty() || items[0].is_object() || items[0].is_text()) keys.insert(boost::to_lower_copy(key));
  }
  const auto has_any = [&](std::initializer_list<const char*> names) {
    return std::ranges::any_of(names, [&](const char* name) { return keys.contains(name); });
  };
  if (has_any({"claims", "claim", "runs", "measures", "sweep", "figures"})) return true;
  return keys.contains("title") && !has_any({"parameters", "log_density", "properties"});
}

/// Whether `word` stands in `text` as a key of JSON, YAML or TOML.
bool has_key(std::string_view text, std::string_view word) {
  for (std::size_t at = 0; (at = text.find(word, at)) != std::string_view::npos; ++at) {
    const std::size_t next = text.find_first_not_of("\"' ", at + word.size());
    if (next != std::string_view::npos && (text[next] == ':' || text[next] == '=')) return true;
  }
  return false;
}

/// For a file that is not parsed. Prose and programs may quote an experiment, but do not open as one.
bool looks_like_experiment(const fs::path& file, const std::string& extension) {
  const auto first_bytes = [&](std::size_t count) {
    std::string text(count, '\0');
    text.resize(std::ifstream(file, std::ios::binary).read(text.data(), std::ssize(text)).gcount());
    std::erase(text, '\0');  // as in UTF-16
    return text;
  };
  const std::string opening = first_bytes(4096);
  std::size_t at = 0;
  while ((at = opening.find_first_not_of(" \t\r\n\xEF\xBB\xBF\xFF\xFE", at)) != std::string::npos &&
         opening[at] == '/')
    at = opening.compare(at, 2, "/*") == 0 ? std::min(opening.find("*/", at), opening.size()) + 2
                                           : opening.find('\n', at);
  const bool opens_object = at != std::string::npos && (opening[at] == '{' || opening[at] == '[') &&
                            !is_among(extension, {".ipynb", ".md"});
  if (!opens_object && !is_among(extension, {".yaml", ".yml", ".toml"})) return false;
  const std::string text = first_bytes(std::size_t{1} << 20U);
  // These are parsed if there is any sign at all, and `is_experiment` then decides.
  if (is_among(extension, {".jsonc", ".json5"}))
    return std::ranges::any_of(std::array{"title", "claims", "that"},
                               [&](const char* key) { return has_key(text, key); });
  return has_key(text, "that") && (has_key(text, "id") || text.find("claims") != std::string::npos);
}

/// A hidden file, or a copy such as e.json~ or e.json.bak. An editor may add .txt unasked.
bool is_put_aside(const std::string& name) {
  return name.starts_with('.') || name.ends_with('~') || name.ends_with('#') ||
         (name.find(".json.") != std::string::npos && !name.ends_with(".txt")) || name.ends_with(".bak");
}

/// Whether the file is to be read as JSON. Says so if it is not, though it looks like an experiment.
bool is_to_be_read(const fs::path& file, const NoteTaker& note) {
  const std::string name = boost::to_lower_copy(file.filename().string());
  const std::string extension = fs::path(name).extension();
  if (is_among(file.filename(), {"results.json", "values.json"}) &&
      fs::exists(file.parent_path() / ".mixwell-files"))
    return false;
  if (extension == ".json" && !name.starts_with('.')) return true;
  if (is_among(extension, {".jsonc", ".json5"}))
    note_access(file, Access::about_to_read);  // it may become one
  if (!fs::is_regular_file(file) || !looks_like_experiment(file, extension)) return false;
  if (is_among(extension, {".jsonc", ".json5"}) && !name.starts_with('.')) return true;
  if (!is_put_aside(name)) {
    fail(
        "{}: this looks like an experiment, but only .json, .jsonc and .json5 files are read; write it as "
        "JSON under such a name, or move it out of the folder",
        file.string());
  }
  if (note)
    note(fmt::format("{} looks like an experiment, but its name puts it aside, so it was not checked.",
                     file.string()));
  return false;
}

std::vector<fs::path> json_files_below(const fs::path& folder, const NoteTaker& note) {
  std::set<fs::path> entries;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator();
       ++entry) {
    if (entry->path().filename().string().starts_with('.')) entry.disable_recursion_pending();
    if (entry->is_symlink() || !entry->is_directory()) entries.insert(entry->path());
  }
  std::vector<fs::path> files;
  for (const fs::path& path : entries) {
    if (std::error_code ignored; fs::is_directory(path, ignored)) {
      if (note)
        note(
            fmt::format("{} is a link to a folder, which was not searched; name it to check its experiments.",
                        path.string()));
    } else if (is_to_be_read(path, note)) {
      files.push_back(path);
    }
  }
  return files;
}

void refuse_shared_ids(const std::vector<Definition>& definitions) {
  std::map<std::string, std::string> places;
  for (const Definition& definition : definitions) {
    for (const ClaimDefinition& claim : definition.claims) {
      if (const auto [first, fresh] = places.emplace(claim.id, claim.place); !fresh) {
        fail("{}: the id '{}' is taken by {}; end one in .part, as in '{}.second'", claim.place, claim.id,
             first->second, claim.id);
      }
    }
  }
}

void refuse_shared_values(const std::vector<Definition>& definitions) {
  std::map<std::string, std::string> files;
  for (const Definition& definition : definitions) {
    for (const ValueDefinition& value : definition.values) {
      if (const auto [first, fresh] = files.emplace(value.name, definition.file); !fresh) {
        fail(
            "{}: values: the name '{}' is taken by {}; notes ask for a value by its name alone, so rename "
            "one",
            definition.file, value.name, first->second);
      }
    }
  }
}

}  // namespace

std::vector<Definition> read_experiments(const std::vector<std::string>& paths, const Registry& registry,
                                         const NoteTaker& note, const Monitor& monitor) {
  std::vector<Definition> definitions;
  std::set<fs::path> seen;
  std::set<std::string> names;
  const auto add = [&](const fs::path& file, fs::path name, bool must_be_one) {
    // However a path is spelt, the report shows it in one way.
    const fs::path shown = tidy_path(fs::absolute(file)).lexically_proximate(fs::current_path());
    const Field field = Field::read(*shown.begin() == ".." ? tidy_path(file) : shown);
    if ((!must_be_one && !is_experiment(field)) || !seen.insert(fs::weakly_canonical(file)).second) return;
    const std::string stem = name.replace_extension().generic_string();
    std::string unique = stem;
    for (int copy = 2; !names.insert(unique).second; ++copy) unique = fmt::format("{}-{}", stem, copy);
    definitions.push_back(read_definition(field, unique, registry, monitor));
  };
  for (const fs::path path : paths) {
    if (!fs::is_directory(path)) {
      add(path, path.filename(), true);
      continue;
    }
    const std::vector<fs::path> files = json_files_below(path, note);
    const std::size_t before = seen.size();
    for (const fs::path& file : files) add(file, file.lexically_relative(path), false);
    const auto is_seen = [&](const fs::path& file) { return seen.contains(fs::weakly_canonical(file)); };
    if (seen.size() == before && std::ranges::none_of(files, is_seen)) {
      fail(
          "{}: there is no experiment here, so no claims; an experiment is a .json file with 'title' and "
          "'claims'",
          path.string());
    }
  }
  refuse_shared_ids(definitions);
  refuse_shared_values(definitions);
  return definitions;
}

}  // namespace mixwell
