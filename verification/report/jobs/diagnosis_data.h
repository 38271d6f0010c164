#pragma once

// A diagnosis for programs to read.

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "verification/report/jobs/diagnosis_tables.h"

namespace mixwell::report {

/// An undefined value is null, and an infinite one "inf" or "-inf". All text is valid UTF-8.
[[nodiscard]] nlohmann::ordered_json json_of(const diagnosis::Result& diagnosis);

/// A row a variable, with every digit. An undefined value is an empty cell.
[[nodiscard]] std::string csv_of(const diagnosis::Result& diagnosis);
[[nodiscard]] std::string csv_of(const TextTable& grid);

}  // namespace mixwell::report
