#pragma once

#include "verification/audit/audit.h"

namespace mixwell::report {

/// For the terminal: the claims that fail or say nothing, who caught each flaw, and the tally.
[[nodiscard]] std::string summary_of(const Audit& audit);

/// What `mixwell audit --json` prints.
[[nodiscard]] std::string json_of(const Audit& audit);

}  // namespace mixwell::report
