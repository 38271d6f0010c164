#include "verification/process.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>
#include <system_error>
#include <thread>

namespace mixwell {
namespace {

/// A file in memory. It needs no room on any disk, and unlike a pipe it never fills.
class Buffer {
 public:
  explicit Buffer(std::string_view bytes = "")
      : file_(fdopen(memfd_create("mixwell", MFD_CLOEXEC), "w+"), std::fclose) {
    if (!file_ ||
        (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) ||
        std::fseek(file_.get(), 0, SEEK_SET) != 0) {
      throw std::system_error(errno, std::generic_category());
    }
  }

  [[nodiscard]] int descriptor() const { return fileno(file_.get()); }

  [[nodiscard]] std::string bytes() const {
    std::string content(lseek(descriptor(), 0, SEEK_END), '\0');
    content.resize(std::max<ssize_t>(0, pread(descriptor(), content.data(), content.size(), 0)));
    return content;
  }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

std::vector<char*> environment_without(const std::string& name) {
  std::vector<char*> variables;
  for (char** each = environ; *each != nullptr; ++each) {
    if (!std::string_view(*each).starts_with(name + '=')) variables.push_back(*each);
  }
  variables.push_back(nullptr);
  return variables;
}

int wait_for(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

}  // namespace

int wait_for_child(pid_t child, const std::function<void()>& meanwhile) try {
  constexpr std::chrono::milliseconds pause(5);
  int status = 0;
  for (; waitpid(child, &status, WNOHANG) == 0; std::this_thread::sleep_for(pause)) meanwhile();
  return status;
} catch (...) {
  kill(child, SIGTERM);
  wait_for(child);
  throw;
}

Printed run_process(const Process& process) {
  const std::array<Buffer, 3> streams{Buffer(process.input), Buffer(), Buffer()};
  std::vector<std::string> words = process.arguments;
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, streams[i].descriptor(), i);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words.at(0).c_str(), &actions, nullptr, arguments.data(),
                                 environment_without(process.unset).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category());
  const int status = process.while_waiting ? wait_for_child(child, process.while_waiting) : wait_for(child);
  Printed printed{streams[1].bytes(), streams[2].bytes()};
  if (status != 0) {
    printed.failure = WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                          : fmt::format("exit status {}", WEXITSTATUS(status));
  }
  return printed;
}

}  // namespace mixwell
