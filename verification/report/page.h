#pragma once

#include <string>
#include <vector>

#include "verification/experiment/results.h"
#include "verification/report/folder.h"

namespace mixwell::report {

/// Where an experiment's page and the claims on it are, as link targets from the top of the report.
struct PageLinks {
  std::string page;
  std::vector<std::string> claims;
};

/// Adds the page `stem`.md, and its figures in the folder `stem`.
PageLinks add_page(Folder& folder, const ExperimentResult& experiment, const std::string& stem);

/// The mark that stands before a claim or a tally.
[[nodiscard]] const char* mark(bool passed);

}  // namespace mixwell::report
