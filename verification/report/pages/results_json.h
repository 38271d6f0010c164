#pragma once

#include <string>
#include <vector>

#include "verification/report/pages/earlier_page.h"
#include "verification/report/pages/page.h"

namespace mixwell::report {

/// What `mixwell run --json` prints. A case takes one line, which keeps diffs short. With the `pages` of the
/// experiments it is results.json, and holds all that a later run needs to keep them.
[[nodiscard]] std::string json_of(const std::vector<ExperimentResult>& experiments,
                                  const std::vector<Page>& pages = {});

/// The list of claims in that.
[[nodiscard]] std::string claims_json(const std::vector<ExperimentResult>& experiments);

/// What `json_of` wrote; nothing if it is damaged. A page has no stem if release 0.1.0 wrote it.
[[nodiscard]] std::vector<EarlierPage> read_results(const std::string& text, Cases cases);

/// In double quotes, for a JSON document.
[[nodiscard]] std::string json_string(const std::string& text);

}  // namespace mixwell::report
