#pragma once

#include "verification/experiment/define/names.h"

namespace mixwell {

/// For each element of a quantity of the averages, whether its formulas alone show that no draw can make it
/// another number: the 1 in `[1, rate]`, or the first of `c / c[1]`. No value is looked at, so a rare event
/// is never taken for one.
[[nodiscard]] std::vector<bool> fixed_elements(Value quantity, Names& names);

}  // namespace mixwell
