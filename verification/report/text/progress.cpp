#include "verification/report/text/progress.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <condition_variable>
#include <iostream>

#include "verification/report/text/text.h"

namespace mixwell::report {
namespace {

using namespace std::chrono_literals;

constexpr const char* erase_line = "\r\x1B[K";

bool is_terminal(const std::ostream& err) { return &err == &std::cerr && isatty(STDERR_FILENO) != 0; }

/// A line that wraps could not be erased.
std::size_t line_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col - 1 : 79;
}

}  // namespace

ProgressLine::ProgressLine(std::ostream& err, std::size_t total, std::string steps,
                           std::chrono::milliseconds delay)
    : err_(err),
      total_(total),
      steps_(std::move(steps)),
      display_([this, delay](const std::stop_token& stop) { show(stop, delay); }) {}

ProgressLine::ProgressLine(std::ostream& err, std::string activity, std::chrono::milliseconds delay)
    : err_(err),
      total_(0),
      activity_(std::move(activity)),
      display_([this, delay](const std::stop_token& stop) { show(stop, delay); }) {}

void ProgressLine::note(std::string activity) {
  const std::lock_guard lock(mutex_);
  activity_ = std::move(activity);
  share_ = -1;
}

Monitor ProgressLine::monitor() {
  return {.on_progress = [this](const Progress& progress) {
    const std::lock_guard lock(mutex_);
    activity_ = progress.activity;
    if (steps_.empty()) {
      share_ = progress.total > 0 ? progress.done / progress.total : -1;
    } else {
      done_ = static_cast<std::size_t>(progress.done);
      total_ = static_cast<std::size_t>(progress.total);
    }
  }};
}

void ProgressLine::say(const std::string& line) {
  const std::lock_guard lock(writing_);
  err_ << (is_terminal(err_) ? erase_line : "") << printable(line) << '\n';
}

void ProgressLine::show(const std::stop_token& stop, std::chrono::milliseconds delay) {
  const bool terminal = is_terminal(err_);
  const auto start = std::chrono::steady_clock::now();
  std::condition_variable_any sleeper;
  std::unique_lock lock(mutex_);
  bool shown = false;
  while (!sleeper.wait_for(lock, stop, delay, [&] { return stop.stop_requested(); })) {
    std::string line = fmt::format("{} s: ", (std::chrono::steady_clock::now() - start) / 1s);
    if (!steps_.empty() && total_ > 0)
      line += fmt::format("{} of {} {} done{}", done_.load(), total_, steps_, activity_.empty() ? "" : "; ");
    line += activity_;
    if (share_ >= 0) line += fmt::format(", {}%", static_cast<int>(100 * share_));
    lock.unlock();
    {
      const std::lock_guard writing(writing_);
      err_ << (terminal ? erase_line + shortened(line, line_width()) : printable(line) + '\n') << std::flush;
    }
    lock.lock();
    shown = true;
    delay = terminal ? 200ms : 10s;
  }
  if (terminal && shown) err_ << erase_line << std::flush;
}

}  // namespace mixwell::report
