#pragma once

#include <span>

#include "mixwell/diagnostics/chains.h"

namespace mixwell::diagnostics {

/// Where a diagnostic appears. Each place takes in those before it.
enum class Shown { in_formulas, in_json, in_table };

struct Diagnostic {
  const char* name;
  double (*compute)(Chains);
  Shown shown = Shown::in_formulas;
};

/// Every diagnostic that is one number of a variable's draws.
[[nodiscard]] std::span<const Diagnostic> catalogue();

}  // namespace mixwell::diagnostics
