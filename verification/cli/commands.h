#pragma once

#include <vector>

#include "verification/cli/command.h"

namespace mixwell::cli {

Command run_command();
Command audit_command();
Command chain_command();
Command diagnose_command();
Command test_sampler_command();
Command sample_command();
Command compare_command();

/// The commands in the order of the help.
inline std::vector<Command> commands() {
  return {run_command(),    audit_command(),        chain_command(),  diagnose_command(),
          sample_command(), test_sampler_command(), compare_command()};
}

}  // namespace mixwell::cli
