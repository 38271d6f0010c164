#include "verification/experiment/discovery.h"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <filesystem>
#include <set>

namespace mixwell {
namespace {

namespace fs = std::filesystem;

/// Any sign of an experiment counts, so that one with a misspelt key is reported and not passed over.
bool is_experiment(const Field& file) {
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
  if (has_any({"claims", "runs", "measures", "sweep", "figures"})) return true;
  return keys.contains("title") && !has_any({"parameters", "log_density", "properties"});
}

std::vector<fs::path> json_files_below(const fs::path& folder) {
  std::vector<fs::path> files;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator();
       ++entry) {
    const fs::path& path = entry->path();
    const bool hidden = path.filename().string().starts_with('.');
    const bool results =
        path.filename() == "results.json" && fs::exists(path.parent_path() / ".mixwell-files");
    if (hidden) entry.disable_recursion_pending();
    if (!hidden && !results && !entry->is_directory() &&
        boost::to_lower_copy(path.extension().string()) == ".json") {
      files.push_back(path);
    }
  }
  std::ranges::sort(files);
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

}  // namespace

std::vector<Definition> read_experiments(const std::vector<std::string>& paths, const Registry& registry) {
  std::vector<Definition> definitions;
  std::set<fs::path> seen;
  std::set<std::string> names;
  const auto add = [&](const fs::path& file, fs::path name, bool must_be_one) {
    // However a path is spelt, the report shows it in one way.
    const fs::path shown = fs::absolute(file).lexically_normal().lexically_proximate(fs::current_path());
    const Field field = Field::read(*shown.begin() == ".." ? file.lexically_normal() : shown);
    if ((!must_be_one && !is_experiment(field)) || !seen.insert(fs::weakly_canonical(file)).second) return;
    const std::string stem = name.replace_extension().generic_string();
    std::string unique = stem;
    for (int copy = 2; !names.insert(unique).second; ++copy) unique = fmt::format("{}-{}", stem, copy);
    definitions.push_back(read_definition(field, unique, registry));
  };
  for (const fs::path path : paths) {
    if (!fs::is_directory(path)) {
      add(path, path.filename(), true);
      continue;
    }
    const std::vector<fs::path> files = json_files_below(path);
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
  return definitions;
}

}  // namespace mixwell
