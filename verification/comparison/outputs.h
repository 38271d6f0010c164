#pragma once

#include "verification/comparison/findings.h"
#include "verification/report/plot/formats.h"
#include "verification/report/publish/folder.h"

namespace mixwell::comparison {

/// For the terminal.
[[nodiscard]] std::string summary_of(const std::vector<Findings>& findings);

/// README.md with the ranking, a page for each target, the tables as LaTeX, measures.csv and results.json.
[[nodiscard]] report::Folder report_of(const std::vector<Findings>& findings, const Settings& settings,
                                       report::ExtraFormats formats);

[[nodiscard]] std::string json_of(const std::vector<Findings>& findings, const Settings& settings);

}  // namespace mixwell::comparison
