#pragma once

// What the tests of the commands share.

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <functional>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "verification/cli/program.h"
#include "verification/formats/text/input.h"
#include "verification/testing.h"

namespace mixwell::testing {

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

/// Without lines such as "1 s: 4 of 6 experiments done", which only a slow run prints.
inline std::string without_progress(const std::string& err) {
  std::string rest;
  std::istringstream lines(err);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t digits = line.find_first_not_of("0123456789");
    if (digits == std::string::npos || line.find(" s: ") != digits) rest += line + '\n';
  }
  return rest;
}

inline Outcome run_mixwell(const std::vector<std::string>& arguments, const std::string& input = "") {
  std::istringstream in(input);
  std::ostringstream out;
  std::ostringstream err;
  const int status = cli::run_program(arguments, in, out, err);
  return {status, out.str(), err.str()};
}

inline Outcome run_mixwell_with(const Registry& registry, const std::vector<std::string>& arguments) {
  std::istringstream in;
  std::ostringstream out;
  std::ostringstream err;
  const int status = cli::run_program(arguments, in, out, err, registry);
  return {status, out.str(), err.str()};
}

inline std::filesystem::path program_file() {
  return std::filesystem::canonical("/proc/self/exe").parent_path() / "../mixwell";
}

/// Runs `command` in the scratch folder, in a process that first calls `prepare`. A signal gives 128 plus its
/// number.
inline Outcome run_shell(
    const std::string& command, const Scratch& scratch, const std::function<void()>& prepare = [] {}) {
  const Scratch streams;
  const std::string script = "exec >\"$2/out\" 2>\"$2/err\" </dev/null; cd \"$1\"; " + command;
  const std::string here = scratch.path();
  const std::string there = streams.path();
  const pid_t child = fork();
  if (child == 0) {
    // Whatever started the tests may have had these ignored.
    for (const int signal : {SIGINT, SIGPIPE}) std::signal(signal, SIG_DFL);
    prepare();
    _exit(execlp("sh", "sh", "-c", script.c_str(), "sh", here.c_str(), there.c_str(), nullptr));
  }
  int status = 0;
  waitpid(child, &status, 0);
  return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
          read_file(streams.path("out")).bytes, read_file(streams.path("err")).bytes};
}

using Files = std::map<std::string, std::string>;

/// Everything below `folder`, by path. An empty folder counts too.
inline Files files_in(const std::filesystem::path& folder) {
  Files files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_directory() && !std::filesystem::is_empty(entry)) continue;
    files[entry.path().lexically_relative(folder)] =
        entry.is_directory() ? "/" : read_file(entry.path()).bytes;
  }
  return files;
}

}  // namespace mixwell::testing
