#pragma once

#include "verification/diagnosis/diagnosis.h"

namespace mixwell::report {

/// Fills in the warnings and notes from the rest of the diagnosis.
void add_warnings(Diagnosis& diagnosis);

}  // namespace mixwell::report
