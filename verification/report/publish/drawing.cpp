#include "verification/report/publish/drawing.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <memory>

#include "mixwell/error.h"
#include "verification/parallel.h"
#include "verification/report/text/text.h"

namespace mixwell::report {
namespace {

/// A file in memory. It needs no room on any disk, and unlike a pipe it never fills.
class Buffer {
 public:
  explicit Buffer(std::string_view bytes = "")
      : file_(fdopen(memfd_create("gnuplot", MFD_CLOEXEC), "w+"), std::fclose) {
    if (!file_ || std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size() ||
        std::fseek(file_.get(), 0, SEEK_SET) != 0) {
      fail("cannot pass the figures to Gnuplot: {}", std::generic_category().message(errno));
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

/// Gnuplot does not start if the user's favourite terminal is one that it lacks.
std::vector<char*> environment_without_gnuterm() {
  std::vector<char*> variables;
  for (char** each = environ; *each != nullptr; ++each) {
    if (!std::string_view(*each).starts_with("GNUTERM=")) variables.push_back(*each);
  }
  variables.push_back(nullptr);
  return variables;
}

struct Printed {
  std::string output;
  std::string failure;  // empty if Gnuplot ended well
};

Printed run_gnuplot(std::string_view script) {
  const std::array<Buffer, 3> streams{Buffer(script), Buffer(), Buffer()};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, streams[i].descriptor(), i);
  std::string program = "gnuplot";
  std::string without_startup_files = "--default-settings";
  // Gnuplot reads a named file in blocks, but its standard input a byte at a time.
  std::string input = "/proc/self/fd/0";
  const std::array<char*, 4> arguments{program.data(), without_startup_files.data(),
                                       access(input.c_str(), F_OK) == 0 ? input.data() : nullptr, nullptr};
  pid_t child = 0;
  const int error = posix_spawnp(&child, program.c_str(), &actions, nullptr, arguments.data(),
                                 environment_without_gnuterm().data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    fail(
        "cannot run Gnuplot, which draws the figures: {}; install it (on Debian: apt-get install "
        "gnuplot-nox) so that 'gnuplot' is on the PATH",
        std::generic_category().message(error));
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (status == 0) return {streams[1].bytes()};
  std::string failure =
      WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : fmt::format("exit status {}", WEXITSTATUS(status));
  if (const std::string said = streams[2].bytes(); !said.empty()) failure += ": " + shortened(said, 400);
  return {streams[1].bytes(), failure};
}

/// Cairo dates every PDF. Spaces in the date's place keep the file's offsets right.
void blank_date(std::string& bytes) {
  const std::size_t start = bytes.rfind("/CreationDate (D:");
  if (start == std::string::npos) return;
  const std::size_t length = bytes.find(')', start) + 1 - start;
  bytes.replace(start, length, length, ' ');
}

void draw_together(std::span<const Drawing> drawings, std::span<std::string> files) {
  constexpr std::string_view separator = "\1next figure\1\n";  // no label holds a control character
  std::string script;
  for (const Drawing& drawing : drawings) {
    // A change of terminal ends the file.
    script += fmt::format("{}set terminal unknown\nreset session\nset print '-'\nprint '{}'\n",
                          drawing.script, separator.substr(0, separator.size() - 1));
  }
  const auto [output, failure] = run_gnuplot(script);
  std::size_t start = 0;
  for (std::size_t i = 0; i < drawings.size(); ++i) {
    const std::size_t end = output.find(separator, start);
    if (end != std::string::npos) files[i] = output.substr(start, end - start);
    if (files[i].rfind(drawings[i].ending) == std::string::npos ||
        (!failure.empty() && i + 1 == drawings.size())) {
      fail("Gnuplot could not draw {} ({}); mixwell needs Gnuplot 5.4 or later, as in Debian's gnuplot-nox",
           drawings[i].name, failure.empty() ? "it left the file unfinished" : failure);
    }
    if (files[i].starts_with("%PDF")) blank_date(files[i]);
    start = end + separator.size();
  }
}

}  // namespace

std::vector<std::string> draw_all(std::span<const Drawing> drawings) {
  constexpr std::size_t most_together = 48;  // whatever the threads, so that no byte can depend on them
  const std::size_t count = drawings.size();
  const std::size_t shares = (count + most_together - 1) / most_together;
  std::vector<std::string> files(count);
  for_each_index(shares, [&](std::size_t share) {
    const std::size_t first = share * count / shares;
    const std::size_t size = (share + 1) * count / shares - first;
    draw_together(drawings.subspan(first, size), std::span(files).subspan(first, size));
  });
  return files;
}

}  // namespace mixwell::report
