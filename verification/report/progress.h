#pragma once

#include <chrono>
#include <iosfwd>
#include <mutex>
#include <string>
#include <thread>

namespace mixwell::report {

/// Shows how far long work has come, and nothing of work that ends within `delay`. On a terminal it is one
/// line, erased at the end; in a log it is a line every ten seconds. Any thread may call the methods, and
/// nothing else may write to `err` while the object exists.
class Progress {
 public:
  /// `steps` names what is counted, in the plural: "experiments".
  Progress(std::ostream& err, std::size_t total, std::string steps,
           std::chrono::milliseconds delay = std::chrono::seconds(1));

  /// One more step is done.
  void advance();

  /// What is being worked on now.
  void note(std::string activity);

 private:
  void show(const std::stop_token& stop, std::ostream& err, std::chrono::milliseconds delay);

  std::size_t total_;
  std::string steps_;
  std::mutex mutex_;
  std::size_t done_ = 0;
  std::string activity_;
  std::jthread display_;  // last, so that it stops before the rest goes
};

}  // namespace mixwell::report
