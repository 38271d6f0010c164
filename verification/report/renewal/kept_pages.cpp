#include "verification/report/renewal/kept_pages.h"

#include <fmt/core.h>

#include <algorithm>

#include "verification/formats/text/tidy_path.h"
#include "verification/report/pages/results_json.h"
#include "verification/report/publish/seals.h"
#include "verification/report/renewal/freshness.h"
#include "verification/report/text/digest.h"

namespace mixwell::report {
namespace {

namespace fs = std::filesystem;

/// A file that is a link belongs to the folder that holds the link.
bool is_below(const fs::path& file, const fs::path& folder) {
  const fs::path way = real_path(file.parent_path()).lexically_relative(real_path(folder));
  return !way.empty() && *way.begin() != "..";
}

/// The folder from which all of a report's pages name their files.
struct Origin {
  fs::path folder;
  bool is_sure;  // so that a file that is missing from it is gone
};

/// A report may have none noted, or have been moved. Then it is most likely here, or above the report.
Origin origin_of(const std::vector<EarlierPage>& pages, const Directory& directory) {
  std::vector<fs::path> files;
  for (const EarlierPage& page : pages) {
    if (fs::path(page.experiment.file).is_relative()) files.emplace_back(page.experiment.file);
  }
  const auto count_in = [&](const fs::path& folder) {
    return std::ranges::count_if(files, [&](const fs::path& file) { return is_there(folder / file); });
  };
  const fs::path here = fs::current_path();
  const fs::path noted = directory.origin();
  if (noted == here || (!noted.empty() && count_in(noted) > 0)) return {noted, true};
  const fs::path report = real_path(directory.place());
  for (fs::path above = report; count_in(here) == 0 && above.has_relative_path();
       above = above.parent_path()) {
    if (count_in(above) > 0) return {above, true};
  }
  return {here, is_below(report / "README.md", here) || count_in(here) == std::ssize(files)};
}

/// Whether `now` is `earlier` after its file was renamed or moved.
bool succeeds(const ExperimentResult& now, const ExperimentResult& earlier) {
  const auto is_shared = [&](const ClaimResult& claim) {
    return std::ranges::count(now.claims, claim.id, &ClaimResult::id) > 0;
  };
  if (now.claims.empty() && earlier.claims.empty()) return now.title == earlier.title;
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
                const std::set<fs::path>& roots, const fs::path& origin) {
  const fs::path file = fs::absolute(experiment.file);
  std::string name;
  if (earlier != nullptr) {
    name = earlier->name;
    experiment.file = earlier->file;
  } else {
    if (origin != fs::current_path() && fs::path(experiment.file).is_relative())
      experiment.file = tidy_path(file).lexically_relative(origin);
    for (const fs::path& root : roots) {  // the innermost comes last
      if (is_below(file, root))
        name = (real_path(file.parent_path()) / file.stem()).lexically_relative(real_path(root));
    }
  }
  if (depth_of(name) > depth_of(experiment.name)) experiment.name = name;
}

/// For a page whose experiment's files are as they were. `staleness` gives the remark as its reason.
void put_out_of_date(ExperimentResult& experiment, std::string reason) {
  experiment.freshness = Freshness::changed;
  experiment.remarks = {std::move(reason)};
}

/// A table's file, a PDF or a PNG may be deleted, but not a figure that the page shows.
void mark_if_edited(EarlierPage& page, const Directory& directory) {
  if (page.experiment.freshness != Freshness::current) return;
  if (page.has_edited_record)
    return put_out_of_date(page.experiment, "what results.json holds of it is not as mixwell wrote it");
  Paths paths = page.files;
  paths.insert(page.stem + ".md");
  for (const markdown::Image& figure : page.figures) paths.insert(figure.target);
  const auto edited =
      std::ranges::find_if(paths, [&](const std::string& path) { return !is_as_written(directory, path); });
  if (edited != paths.end()) put_out_of_date(page.experiment, *edited + " is not as mixwell wrote it");
}

/// What must be unique in a report, as in a run.
std::vector<std::string> unique_names_of(const ExperimentResult& experiment) {
  std::vector<std::string> names;
  for (const ClaimResult& claim : experiment.claims) names.push_back(fmt::format("a claim '{}'", claim.id));
  for (const NamedValue& value : experiment.values) names.push_back(fmt::format("a value '{}'", value.name));
  return names;
}

void mark_shared_ids(std::vector<EarlierPage>& kept, const std::vector<ExperimentResult>& experiments) {
  std::map<std::string, std::set<std::string>> files;  // by those names
  const auto add = [&](const ExperimentResult& experiment) {
    if (experiment.freshness != Freshness::current) return;
    for (const std::string& name : unique_names_of(experiment)) files[name].insert(experiment.file);
  };
  std::ranges::for_each(experiments, add);
  std::ranges::for_each(kept, add, &EarlierPage::experiment);
  for (EarlierPage& page : kept) {
    ExperimentResult& experiment = page.experiment;
    for (const std::string& name : unique_names_of(experiment)) {
      for (const std::string& file : files[name]) {
        if (file == experiment.file || experiment.freshness != Freshness::current) continue;
        put_out_of_date(experiment,
                        fmt::format("{} has {} too, and one of them needs another name", file, name));
      }
    }
  }
}

/// Reads in what is kept of the pages.
void complete(std::vector<EarlierPage>& kept, const fs::path& origin, const Directory& directory) {
  std::map<std::string, std::vector<ClaimResult>> claims;
  for (EarlierPage& page : read_earlier_report(directory, Cases::read).pages)
    claims[page.stem] = std::move(page.experiment.claims);
  for (EarlierPage& page : kept) {
    if (!claims.contains(page.stem)) refuse_to_lose(page.stem + ".md", directory);
    page.experiment.claims = std::move(claims[page.stem]);
    const Page recorded{&page.experiment, page.stem, {}, page.figures, page.pictures, page.pieces};
    page.has_edited_record = !directory.seal_of(recorded.file()).starts_with(digest_of_record(recorded));
    page.markdown = with_unix_line_ends(directory.read(page.stem + ".md"));
    // '0' is the character after '/'.
    page.files = {directory.files().lower_bound(page.stem + '/'),
                  directory.files().lower_bound(page.stem + '0')};
    const fs::path file = origin / page.experiment.file;
    page.experiment.freshness = freshness_of(page.experiment, file);
    mark_if_edited(page, directory);
    if (page.lacks_words) recover_words(page, file);
  }
}

}  // namespace

std::vector<PassedOver> still_passed_over(const EarlierReport& earlier, const std::vector<PassedOver>& found,
                                          const std::vector<ExperimentResult>& experiments,
                                          const Search& search, const Directory& directory) {
  const fs::path place = real_path(directory.place());
  std::map<fs::path, PassedOver> by_file;
  for (const PassedOver& each : earlier.passed_over) {
    const fs::path file = real_path(place / each.file);
    const auto held_it = [&](const std::string& path) {
      return fs::is_directory(path) && is_below(file, path);
    };
    if (is_there(file) && std::ranges::none_of(search.paths, held_it)) by_file[file] = each;
  }
  for (const PassedOver& each : found) {
    const fs::path file = real_path(each.file);
    by_file[file] = {each.name, file.lexically_relative(place), each.claims};
  }
  for (const ExperimentResult& experiment : experiments) by_file.erase(real_path(experiment.file));
  const fs::path origin = by_file.empty() ? fs::path() : origin_of(earlier.pages, directory).folder;
  for (const EarlierPage& page : earlier.pages) by_file.erase(real_path(origin / page.experiment.file));
  std::vector<PassedOver> left;
  for (auto& each : by_file) left.push_back(std::move(each.second));
  return left;
}

std::vector<EarlierPage> keep_other_pages(std::vector<EarlierPage> pages,
                                          std::vector<ExperimentResult>& experiments, const Search& search,
                                          Directory& directory) {
  std::set<fs::path> found;
  for (const std::string& file : search.found) found.insert(real_path(file));
  std::map<fs::path, const ExperimentResult*> earlier_of;  // for each file that was run
  for (const ExperimentResult& experiment : experiments) earlier_of[real_path(experiment.file)] = nullptr;

  std::vector<std::string> folders = search.paths;
  std::erase_if(folders, [](const std::string& path) { return !fs::is_directory(path); });

  const Origin origin = origin_of(pages, directory);
  std::vector<EarlierPage> kept;
  std::set<fs::path> roots;
  for (EarlierPage& page : pages) {
    const fs::path file = origin.folder / page.experiment.file;
    if (depth_of(page.experiment.name) > 0) roots.insert(root_of(file, page.experiment.name));
    if (const auto rerun = earlier_of.find(real_path(file)); rerun != earlier_of.end()) {
      rerun->second = &page.experiment;
      continue;
    }
    const auto held_it = [&](const std::string& path) { return is_below(file, path); };
    const auto is_successor = [&](const ExperimentResult& now) { return succeeds(now, page.experiment); };
    const bool has_lost_its_file = !is_there(file);
    const bool gone = (origin.is_sure || !has_lost_its_file) && !found.contains(real_path(file)) &&
                      std::ranges::any_of(folders, held_it);
    const bool moved = has_lost_its_file && std::ranges::any_of(experiments, is_successor);
    if (!gone && !moved) kept.push_back(std::move(page));
  }
  if (kept.empty()) {
    directory.note_origin(fs::current_path());
    return kept;
  }
  if (origin.is_sure) directory.note_origin(origin.folder);
  complete(kept, origin.folder, directory);
  for (ExperimentResult& experiment : experiments)
    take_place(experiment, earlier_of.at(real_path(experiment.file)), roots, origin.folder);
  mark_shared_ids(kept, experiments);
  return kept;
}

bool can_leave_out(const std::string& id, const std::string& file, const std::vector<std::string>& ids,
                   const EarlierReport& earlier) {
  const auto loses_nothing = [&](const EarlierPage& page) {
    const ExperimentResult& before = page.experiment;
    const auto is_shared = [&](const ClaimResult& claim) { return std::ranges::count(ids, claim.id) > 0; };
    return std::ranges::count(before.unchecked, id) > 0 ||
           (fs::path(before.file).filename() != fs::path(file).filename() &&
            std::ranges::none_of(before.claims, is_shared));
  };
  return earlier.unrecorded.empty() && std::ranges::all_of(earlier.pages, loses_nothing);
}

}  // namespace mixwell::report
