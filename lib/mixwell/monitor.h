#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <string_view>

namespace mixwell {

/// Thrown by a job that was asked to stop. It has then written nothing.
class Cancelled : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "the job was cancelled"; }
};

/// How far a job has come.
struct Progress {
  std::string_view activity;  // in a few words, such as "sampling"
  double done = 0;
  double total = 0;  // in the units of `done`; 0 if it is not known
};

/// Lets a caller follow a job, and stop it. Both parts are optional.
struct Monitor {
  /// A job that runs on several threads calls it from any of them.
  std::function<void(const Progress&)> on_progress;
  /// Once it is true, the job throws Cancelled at its next report.
  const std::atomic<bool>* cancel = nullptr;

  void report(const Progress& progress) const {
    if (on_progress) on_progress(progress);
    if (cancel != nullptr && *cancel) throw Cancelled();
  }
};

}  // namespace mixwell
