#pragma once

#include <nlohmann/json_fwd.hpp>

#include "mixwell/formula/syntax/array.h"

namespace mixwell {

/// Nested lists that `Field::formula` reads back. JSON has no NaN or infinity, so those become formulas.
[[nodiscard]] nlohmann::ordered_json nested_lists(const formula::Array& array);

}  // namespace mixwell
