#pragma once

#include "verification/report/diagnosis.h"
#include "verification/report/folder.h"

namespace mixwell::report {

/// README.md, its figures, and summary.csv with every variable. The caller may add files before publishing.
[[nodiscard]] Folder diagnosis_report(const Diagnosis& diagnosis);

}  // namespace mixwell::report
