#pragma once

// What a run of some experiments leaves of the report on others.

#include <string>
#include <vector>

#include "verification/report/earlier_pages.h"

namespace mixwell::report {

/// Where a run looked for experiments.
struct Search {
  std::vector<std::string> paths;  // files and folders, as the user gave them
  std::vector<std::string> found;  // the experiments' files, even those that --only left out
};

/// The pages in `directory` whose experiments were neither run again nor are gone from a folder that was
/// searched. If there are any, `experiments` take the names and files that give them their places among
/// those. Notes in `directory` from where the files are named.
[[nodiscard]] std::vector<EarlierPage> keep_other_pages(std::vector<ExperimentResult>& experiments,
                                                        const Search& search, Directory& directory);

}  // namespace mixwell::report
