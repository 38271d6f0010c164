#pragma once

// Whether a file of a report is still what mixwell wrote.

#include <string>

#include "verification/report/publish/directory.h"

namespace mixwell::report {

/// A digest that ignores a text's line ends. The seal of a drawn file has that of its script before it.
[[nodiscard]] std::string seal_of_file(const std::string& path, const std::string& bytes);

/// False too if the file is gone, or has no seal.
[[nodiscard]] bool is_as_written(const Directory& directory, const std::string& path);

}  // namespace mixwell::report
