#pragma once

// The standard streams may be closed, full, or pipes that nobody reads.

#include <functional>
#include <iosfwd>

#include "verification/cli/command.h"

namespace mixwell::cli {

/// Call it before any file is opened. After it, a failed write is an error that the writer sees, not the end
/// of the process, and no file can take the place of a closed stream.
void prepare_streams();

/// Fails if output was lost, unless a reader such as `head` wanted no more of it.
void finish_output(std::ostream& out);

/// Does `job` and finishes its output. What it throws becomes a message on `err`, and `cannot_run`.
[[nodiscard]] Status status_of(const std::function<Status()>& job, std::ostream& out, std::ostream& err);

}  // namespace mixwell::cli
