#include "verification/report/run_report.h"

#include <fmt/core.h>

#include "verification/report/markdown.h"
#include "verification/report/page.h"
#include "verification/report/results_json.h"
#include "verification/report/text.h"
#include "verification/report/wording.h"

namespace mixwell::report {
namespace {

using markdown::escape;
using markdown::link;
using Rows = std::vector<std::vector<std::string>>;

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

class Index {
 public:
  void add(const ExperimentResult& experiment, const PageLinks& links) {
    const Tally tally(experiment);
    const std::string title = escape(experiment.title);
    (tally.failed() > 0 ? failing_ : passing_)
        .push_back({mark(tally.failed() == 0),
                    link(title.empty() ? escape(experiment.name) : title, links.page), tally.breakdown()});
    for (std::size_t i = 0; i < experiment.claims.size(); ++i) add(experiment.claims[i], links.claims[i]);
  }

  [[nodiscard]] std::string text(const Tally& tally) const {
    std::string page = fmt::format(
        "# Claims checked by mixwell\n\n{} **{}** in {}: {}.\n\n", mark(tally.failed() == 0),
        tally.headline(), counted(failing_.size() + passing_.size(), "experiment"), tally.breakdown());
    if (!failures_.empty()) {
      page += "## Failures\n\n" + markdown::table({{"Claim"}, {"Verdict"}, {"Worst case"}}, failures_);
    }
    Rows experiments = failing_;
    experiments.insert(experiments.end(), passing_.begin(), passing_.end());
    page += "## Experiments\n\n" + markdown::table({{""}, {"Experiment"}, {"Claims"}}, experiments);
    if (!errata_.empty()) {
      page += "## Errata\n\nThese statements are known to be false. Each passes only if it is refuted.\n\n" +
              markdown::table({{""}, {"Claim"}, {"False statement"}, {"Evidence"}}, errata_);
    }
    return page +
           "## Reading the verdicts\n\n"
           "- **Confirmed:** in every case, the whole interval lies inside what the claim allows.\n"
           "- **Refuted:** in some case, it lies well outside.\n"
           "- **Inconclusive:** the replicates showed neither. The claim fails.\n\n"
           "Where nothing is random, the value is computed once and has no interval. "
           "[results.json](results.json) holds every case in full precision.\n\n"
           "`mixwell run` wrote these pages, and replaces them at its next run.\n";
  }

 private:
  void add(const ClaimResult& claim, const std::string& target) {
    if (claim.passed() && claim.expect == Verdict::confirmed) return;
    const std::string id = link(escape(claim.id), target);
    const auto worst = worst_cases(claim, 1);
    const std::string shown = worst.empty() ? "" : escape(evidence(*worst.front()));
    if (!claim.passed()) failures_.push_back({id, outcome(claim), shown});
    if (claim.expect != Verdict::refuted) return;
    errata_.push_back({mark(claim.passed()), id,
                       claim.says.empty() ? markdown::code(claim.statement) : escape(claim.says), shown});
  }

  Rows failing_, passing_;  // experiments
  Rows failures_, errata_;  // claims
};

}  // namespace

Folder report_of(const std::vector<ExperimentResult>& experiments) {
  Folder folder;
  PageNames names;
  Index index;
  for (const ExperimentResult& experiment : experiments) {
    index.add(experiment, add_page(folder, experiment, names.stem_for(folder, experiment.name)));
  }
  folder.add("README.md", index.text(Tally(experiments)));
  folder.add("results.json", json_of(experiments));
  return folder;
}

}  // namespace mixwell::report
