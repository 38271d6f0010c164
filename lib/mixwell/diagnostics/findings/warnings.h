#pragma once

#include "mixwell/diagnostics/draws.h"
#include "mixwell/diagnostics/findings/diagnosis.h"

namespace mixwell::diagnostics {

/// Fills in the warnings and notes from the rest of the diagnosis.
void add_warnings(const Draws& draws, Diagnosis& diagnosis);

}  // namespace mixwell::diagnostics
