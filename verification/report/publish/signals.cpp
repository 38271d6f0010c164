#include "verification/report/publish/signals.h"

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

#include "mixwell/error.h"

namespace mixwell::report {
namespace {

constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP, SIGQUIT};
std::array<struct sigaction, stop_signals.size()> usual_actions;
std::atomic<int> waiting_signal;
std::mutex deferring;
int deferrals = 0;

}  // namespace

DeferredSignals::DeferredSignals() {
  const std::lock_guard lock(deferring);
  if (deferrals++ > 0) return;
  // A handler, not a mask: any of the worker threads may be the one to receive a signal.
  struct sigaction note {};
  note.sa_handler = [](int signal) { waiting_signal = signal; };
  note.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < stop_signals.size(); ++i) {
    sigaction(stop_signals[i], nullptr, &usual_actions[i]);
    if (usual_actions[i].sa_handler != SIG_IGN) sigaction(stop_signals[i], &note, nullptr);
  }
}

DeferredSignals::~DeferredSignals() {
  const std::lock_guard lock(deferring);
  if (--deferrals > 0) return;
  for (std::size_t i = 0; i < stop_signals.size(); ++i)
    sigaction(stop_signals[i], &usual_actions[i], nullptr);
  if (const int signal = waiting_signal.exchange(0)) std::raise(signal);
}

void DeferredSignals::stop_if_asked() {
  if (waiting_signal != 0) fail("interrupted");
}

}  // namespace mixwell::report
