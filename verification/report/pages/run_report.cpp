#include "verification/report/pages/run_report.h"

#include <algorithm>

#include "verification/report/pages/index.h"
#include "verification/report/pages/results_json.h"
#include "verification/report/text/text.h"

namespace mixwell::report {
namespace {

namespace fs = std::filesystem;

/// Gives experiments' pages the same tree of folders as their names.
class PageNames {
 public:
  explicit PageNames(Stems& stems) : stems_(stems) {}

  /// Keeps a page where it is, and its folders for those that join it there.
  void reserve(fs::path name, fs::path stem) {
    stems_.reserve(stem);
    while (stem.has_parent_path()) {
      stem = stem.parent_path();
      name = name.parent_path();
      stems_.reserve(stem);
      folders_.emplace(name, stem);
    }
  }

  std::string stem_for(const std::string& name) {
    std::string parent;
    std::size_t start = 0;
    for (std::size_t end = 0; (end = name.find('/', start)) != std::string::npos; start = end + 1) {
      std::string& known = folders_[name.substr(0, end)];
      if (known.empty()) known = stems_.unique(name.substr(start, end - start), parent);
      parent = known;
    }
    return stems_.unique(name.substr(start), parent);
  }

 private:
  Stems& stems_;
  std::map<std::string, std::string> folders_;
};

}  // namespace

Folder report_of(std::vector<ExperimentResult> experiments, ExtraFormats formats,
                 std::vector<EarlierPage> kept) {
  Folder folder;
  const std::string errata_file = folder.unique_stem("errata") + ".md";
  PageNames names(folder.stems());
  std::map<std::string, EarlierPage*> earlier;  // by the experiment's file
  for (EarlierPage& page : kept) {
    names.reserve(page.experiment.name, page.stem);
    earlier[page.experiment.file] = &page;
    experiments.push_back(std::move(page.experiment));
  }
  // The order of results.json is then that of one run of the whole folder.
  if (!kept.empty())
    std::ranges::stable_sort(experiments, {},
                             [](const ExperimentResult& each) { return fs::path(each.file); });

  std::vector<Page> pages;
  for (const ExperimentResult& experiment : experiments) pages.push_back({&experiment});
  std::ranges::stable_sort(pages, [](const Page& a, const Page& b) {
    return a.folder() == b.folder() ? naturally_before(a.experiment->name, b.experiment->name)
                                    : naturally_before(a.folder(), b.folder());
  });
  for (Page& page : pages) {
    const auto found = earlier.find(page.experiment->file);
    page.stem = found != earlier.end() ? found->second->stem : names.stem_for(page.experiment->name);
  }
  for (std::size_t i = 0; i < pages.size(); ++i) {
    const Neighbours neighbours{i > 0 ? &pages[i - 1] : nullptr,
                                i + 1 < pages.size() ? &pages[i + 1] : nullptr};
    if (const auto found = earlier.find(pages[i].experiment->file); found != earlier.end()) {
      pages[i].figures = found->second->figures;
      pages[i].pictures = found->second->pictures;
      add_page_again(folder, pages[i], neighbours, found->second->markdown);
      for (const std::string& path : found->second->files) folder.keep(path);
    } else {
      add_page(folder, pages[i], neighbours, formats);
    }
  }
  folder.add("README.md", index_of(pages, Tally(experiments)));
  if (std::string errata = errata_of(pages); !errata.empty()) folder.add(errata_file, std::move(errata));
  folder.add("results.json", json_of(experiments, pages));
  return folder;
}

}  // namespace mixwell::report
