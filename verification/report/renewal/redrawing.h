#pragma once

#include "verification/experiment/execute/report_cache.h"
#include "verification/report/publish/directory.h"
#include "verification/report/publish/drawing.h"

namespace mixwell::report {

/// The same bytes as `draw_all` gives. Those that the Gnuplot on the PATH has drawn from the same script, and
/// that are still in `directory`, are taken from there.
[[nodiscard]] std::vector<std::string> draw_changed(std::span<const Drawing> drawings,
                                                    const Directory& directory, ReportCache& cache);

}  // namespace mixwell::report
