#pragma once

#include "mixwell/diagnostics/draws.h"
#include "mixwell/diagnostics/findings/diagnosis.h"
#include "mixwell/monitor.h"

namespace mixwell {

struct DiagnoseOptions {
  /// Asks for nested R-hat, of this many groups of chains that each began at one point.
  std::size_t superchains = 0;
  /// Shares the work among so many `threads`, with the same result.
  diagnostics::Spread spread = nullptr;
  std::size_t threads = 1;
  Monitor monitor;
};

/// Throws an Error if a variable or a record does not have `length` values for each chain.
[[nodiscard]] Diagnosis diagnose(const Draws& draws, const DiagnoseOptions& options = {});

namespace diagnostics {

/// Calls `work(i, workspace)` for each i below `count`, with one workspace a thread.
void for_each_variable(std::size_t count, const DiagnoseOptions& options, std::string_view activity,
                       const std::function<void(std::size_t, Analysis&)>& work);

}  // namespace diagnostics
}  // namespace mixwell
