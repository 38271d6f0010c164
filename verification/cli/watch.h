#pragma once

#include <functional>

#include "verification/cli/command.h"

namespace mixwell::cli {

/// Does `job`, and again whenever a file that it read changes, or one comes or goes below the folders among
/// the operands, outside `report`. Only a signal ends it.
[[noreturn]] void watch(const Invocation& call, const std::string& report,
                        const std::function<Status()>& job);

}  // namespace mixwell::cli
