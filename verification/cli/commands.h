#pragma once

#include <vector>

#include "verification/cli/command.h"

namespace mixwell::cli {

Command diagnose_command();

/// The commands in the order of the help.
inline std::vector<Command> commands() { return {diagnose_command()}; }

}  // namespace mixwell::cli
