#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace mixwell {

/// Another program to run. No shell reads the arguments.
struct Process {
  std::vector<std::string> arguments;  // the first is sought on the PATH
  std::string_view input;
  std::string unset;  // a variable of the environment that it must not see
  /// Called many times a second. If it throws, the program is stopped.
  std::function<void()> while_waiting;
};

struct Printed {
  std::string output, errors;
  std::string failure;  // "exit status 1", or a signal's name; empty if the program ended well
};

/// Waits for its end. Throws std::system_error if it cannot be started.
[[nodiscard]] Printed run_process(const Process& process);

/// Its status, as `waitpid` gives it. Calls `meanwhile` many times a second; if that throws, the child is
/// stopped.
[[nodiscard]] int wait_for_child(pid_t child, const std::function<void()>& meanwhile);

}  // namespace mixwell
