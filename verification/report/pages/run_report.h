#pragma once

#include <vector>

#include "verification/experiment/define/results.h"
#include "verification/report/pages/earlier_page.h"
#include "verification/report/plot/formats.h"
#include "verification/report/publish/folder.h"

namespace mixwell::report {

/// The report of `mixwell run`: the index README.md, a page for each experiment, the errata, and
/// results.json. The `kept` pages of an earlier report take their places among the others.
[[nodiscard]] Folder report_of(std::vector<ExperimentResult> experiments, ExtraFormats formats = {},
                               std::vector<EarlierPage> kept = {});

}  // namespace mixwell::report
