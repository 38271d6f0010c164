#pragma once

namespace mixwell::report {

/// While one exists, Ctrl-C and the other signals that ask the program to stop wait for its end.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();

  /// Throws if a signal is waiting, so that the work so far is undone before it takes effect.
  static void stop_if_asked();
};

}  // namespace mixwell::report
