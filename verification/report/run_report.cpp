#include "verification/report/run_report.h"

#include <algorithm>

#include "verification/report/index.h"
#include "verification/report/results_json.h"
#include "verification/report/text.h"

namespace mixwell::report {
namespace {

/// Gives experiments' pages the same tree of folders as their names.
class PageNames {
 public:
  std::string stem_for(Folder& folder, const std::string& name) {
    std::string parent;
    std::size_t start = 0;
    for (std::size_t end = 0; (end = name.find('/', start)) != std::string::npos; start = end + 1) {
      std::string& known = folders_[name.substr(0, end)];
      if (known.empty()) known = folder.unique_stem(name.substr(start, end - start), parent);
      parent = known;
    }
    return folder.unique_stem(name.substr(start), parent);
  }

 private:
  std::map<std::string, std::string> folders_;
};

}  // namespace

Folder report_of(const std::vector<ExperimentResult>& experiments, ExtraFormats formats) {
  std::vector<Page> pages;
  for (const ExperimentResult& experiment : experiments) pages.push_back({&experiment});
  std::ranges::stable_sort(pages, [](const Page& a, const Page& b) {
    return a.folder() == b.folder() ? naturally_before(a.experiment->name, b.experiment->name)
                                    : naturally_before(a.folder(), b.folder());
  });

  Folder folder;
  const std::string errata_file = folder.unique_stem("errata") + ".md";
  PageNames names;
  for (Page& page : pages) page.stem = names.stem_for(folder, page.experiment->name);
  for (std::size_t i = 0; i < pages.size(); ++i) {
    add_page(folder, pages[i],
             {i > 0 ? &pages[i - 1] : nullptr, i + 1 < pages.size() ? &pages[i + 1] : nullptr}, formats);
  }
  folder.add("README.md", index_of(pages, Tally(experiments)));
  if (std::string errata = errata_of(pages); !errata.empty()) folder.add(errata_file, std::move(errata));
  folder.add("results.json", json_of(experiments));
  return folder;
}

}  // namespace mixwell::report
