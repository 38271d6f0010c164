#pragma once

// The parts of a diagnosis's figures that other jobs' figures use too.

#include "verification/diagnosis/figure_parts.h"

namespace mixwell::report {

using diagnosis::add_point, diagnosis::black;

}  // namespace mixwell::report
