#pragma once

// Reads back what page.cpp, index.cpp and results_json.cpp write, so that a report is its own record.

#include <string>
#include <vector>

#include "verification/experiment/results.h"
#include "verification/report/directory.h"

namespace mixwell::report {

struct EarlierPage {
  std::string stem;
  std::string markdown;
  ExperimentResult experiment;       // as much of it as the index shows
  std::vector<std::string> figures;  // stems
  Paths files;                       // in the folder `stem`
  bool has_lost_its_file = false;    // so nothing can renew its verdicts
};

/// The experiments' pages in `directory`. Their claims have no verdicts yet.
[[nodiscard]] std::vector<EarlierPage> read_pages(const Directory& directory);

/// Gives them the verdicts and cases of results.json. Fails if that has lost them.
void read_verdicts(std::vector<EarlierPage>& pages, const Directory& directory);

}  // namespace mixwell::report
