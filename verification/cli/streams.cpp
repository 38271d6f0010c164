#include "verification/cli/streams.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <iostream>

#include "mixwell/error.h"

namespace mixwell::cli {

void prepare_streams() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on the size of files
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // `open` takes the lowest free number. The wrong direction keeps the stream failing as a closed one does.
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

void finish_output(std::ostream& out) {
  if (out.flush()) return;
  pollfd pipe{.fd = STDOUT_FILENO};
  if (&out == &std::cout && poll(&pipe, 1, 0) > 0 && (pipe.revents & (POLLERR | POLLHUP)) != 0) return;
  fail("cannot write to standard output; is it closed, or is the disk full?");
}

Status status_of(const std::function<Status()>& job, std::ostream& out, std::ostream& err) {
  try {
    const Status status = job();
    finish_output(out);
    return status;
  } catch (const std::bad_alloc&) {
    err << "mixwell: out of memory; make the job smaller, or use fewer --threads\n";
  } catch (const std::filesystem::filesystem_error& error) {
    const std::string place =
        error.path1().empty() ? "the working folder" : "'" + error.path1().string() + "'";
    err << "mixwell: cannot use " << place << ": " << error.code().message() << '\n';
  } catch (const std::exception& error) {
    err << "mixwell: " << error.what() << '\n';
  }
  return cannot_run;
}

}  // namespace mixwell::cli
