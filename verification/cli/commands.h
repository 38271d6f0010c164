#pragma once

#include <vector>

#include "verification/cli/command.h"

namespace mixwell::cli {

/// The commands in the order of the help.
inline std::vector<Command> commands() { return {}; }

}  // namespace mixwell::cli
