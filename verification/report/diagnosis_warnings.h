#pragma once

#include "verification/report/diagnosis.h"

namespace mixwell::report {

/// Fills in the warnings and notes from the rest of the diagnosis.
void add_warnings(Diagnosis& diagnosis);

}  // namespace mixwell::report
