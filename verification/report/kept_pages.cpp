#include "verification/report/kept_pages.h"

#include <algorithm>

namespace mixwell::report {
namespace {

namespace fs = std::filesystem;

fs::path real_path(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path), ignored);
}

/// A file that is a link belongs to the folder that holds the link.
bool is_below(const fs::path& file, const fs::path& folder) {
  const fs::path way = real_path(file.parent_path()).lexically_relative(real_path(folder));
  return !way.empty() && *way.begin() != "..";
}

bool is_there(const fs::path& file) {
  std::error_code error;
  return fs::exists(file, error) || error;  // one that cannot be seen is not known to be gone
}

/// A page names its file from where its run was started: here or, most likely, in a folder above the report.
fs::path file_of(const EarlierPage& page, const Directory& directory) {
  fs::path here = fs::absolute(page.experiment.file);
  if (is_there(here)) return here;
  for (fs::path start = real_path(directory.place());; start = start.parent_path()) {
    if (is_there(start / page.experiment.file)) return start / page.experiment.file;
    if (!start.has_relative_path()) return here;
  }
}

/// Whether `now` is `earlier` after its file was renamed or moved.
bool succeeds(const ExperimentResult& now, const ExperimentResult& earlier) {
  const auto is_shared = [&](const ClaimResult& claim) {
    return std::ranges::count(now.claims, claim.id, &ClaimResult::id) > 0;
  };
  return (now.title == earlier.title || fs::path(now.file).filename() == fs::path(earlier.file).filename()) &&
         std::ranges::any_of(earlier.claims, is_shared);
}

std::ptrdiff_t depth_of(const std::string& name) { return std::ranges::count(name, '/'); }

/// The folder whose run gave the experiment in `file` this name.
fs::path root_of(fs::path file, const std::string& name) {
  for (auto depth = depth_of(name); depth >= 0; --depth) file = file.parent_path();
  return file;
}

/// A run of a file or an inner folder names its experiments from there. The report's names say more.
void take_place(ExperimentResult& experiment, const ExperimentResult* earlier,
                const std::set<fs::path>& roots) {
  const fs::path file = fs::absolute(experiment.file);
  std::string name;
  if (earlier != nullptr) {
    name = earlier->name;
    experiment.file = earlier->file;
  } else {
    for (const fs::path& root : roots) {  // the innermost comes last
      if (is_below(file, root))
        name = (real_path(file.parent_path()) / file.stem()).lexically_relative(real_path(root));
    }
  }
  if (depth_of(name) > depth_of(experiment.name)) experiment.name = name;
}

}  // namespace

std::vector<EarlierPage> keep_other_pages(std::vector<ExperimentResult>& experiments, const Search& search,
                                          const Directory& directory) {
  std::set<fs::path> found;
  for (const std::string& file : search.found) found.insert(real_path(file));
  std::map<fs::path, const ExperimentResult*> earlier_of;  // for each file that was run
  for (const ExperimentResult& experiment : experiments) earlier_of[real_path(experiment.file)] = nullptr;

  std::vector<std::string> folders = search.paths;
  std::erase_if(folders, [](const std::string& path) { return !fs::is_directory(path); });

  std::vector<EarlierPage> pages = read_pages(directory);
  std::vector<EarlierPage> kept;
  std::set<fs::path> roots;
  for (EarlierPage& page : pages) {
    const fs::path file = file_of(page, directory);
    if (depth_of(page.experiment.name) > 0) roots.insert(root_of(file, page.experiment.name));
    if (const auto rerun = earlier_of.find(real_path(file)); rerun != earlier_of.end()) {
      rerun->second = &page.experiment;
      continue;
    }
    const auto held_it = [&](const std::string& path) { return is_below(file, path); };
    const auto is_successor = [&](const ExperimentResult& now) { return succeeds(now, page.experiment); };
    const bool gone = !found.contains(real_path(file)) && std::ranges::any_of(folders, held_it);
    const bool moved = !is_there(file) && std::ranges::any_of(experiments, is_successor);
    if (!gone && !moved) kept.push_back(std::move(page));
  }
  if (kept.empty()) return kept;
  read_verdicts(kept, directory);
  for (ExperimentResult& experiment : experiments)
    take_place(experiment, earlier_of.at(real_path(experiment.file)), roots);
  return kept;
}

}  // namespace mixwell::report
