#pragma once

#include <atomic>
#include <chrono>
#include <iosfwd>
#include <mutex>
#include <string>
#include <thread>

#include "mixwell/monitor.h"

namespace mixwell::report {

/// Shows how far long work has come, and nothing of work that ends within `delay`. On a terminal it is one
/// line, erased at the end; in a log it is a line every ten seconds. Any thread may call the methods, and
/// nothing else may write to `err` while the object exists.
class ProgressLine {
 public:
  /// `steps` names what is counted, in the plural: "experiments".
  ProgressLine(std::ostream& err, std::size_t total, std::string steps,
               std::chrono::milliseconds delay = std::chrono::seconds(1));

  /// For work that has no steps to count: only the activity is shown, as "reading the draws".
  ProgressLine(std::ostream& err, std::string activity,
               std::chrono::milliseconds delay = std::chrono::seconds(1));

  /// More steps are done.
  void advance(std::size_t steps = 1) { done_ += steps; }

  /// What is being worked on now.
  void note(std::string activity);

  /// Shows what a job reports, as "sampling, 40%", or in the steps if this counts any. It must not outlive
  /// this.
  [[nodiscard]] Monitor monitor();

  /// Writes a line that stays.
  void say(const std::string& line);

 private:
  void show(const std::stop_token& stop, std::chrono::milliseconds delay);

  std::ostream& err_;
  std::size_t total_;
  std::string steps_;
  std::mutex mutex_;
  std::mutex writing_;  // apart, so that a reader who stalls does not stall the work
  std::atomic<std::size_t> done_ = 0;
  std::string activity_;
  double share_ = -1;     // of the activity that is done, if that is known
  std::jthread display_;  // last, so that it stops before the rest goes
};

/// Does `work`, and shows the activity if that takes long.
auto showing(std::ostream& err, std::string activity, auto work) {
  const ProgressLine progress(err, std::move(activity));
  return work();
}

/// Calls `job(monitor)`, and shows what it reports.
auto following(std::ostream& err, auto job) {
  ProgressLine progress(err, "starting");
  return job(progress.monitor());
}

}  // namespace mixwell::report
