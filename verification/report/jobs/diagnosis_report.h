#pragma once

#include "verification/diagnosis/diagnosis.h"
#include "verification/report/publish/folder.h"

namespace mixwell::report {

/// README.md, its figures, and summary.csv with every variable. The caller may add files before publishing.
[[nodiscard]] Folder diagnosis_report(const diagnosis::Result& diagnosis);

}  // namespace mixwell::report
