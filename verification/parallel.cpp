#include "verification/parallel.h"

#include <tbb/parallel_for.h>

#include <atomic>
#include <exception>
#include <mutex>
#include <thread>

#ifndef __has_feature
#define __has_feature(name) 0
#endif

namespace mixwell {
namespace {

#if defined(__SANITIZE_THREAD__) || __has_feature(thread_sanitizer)
/// The thread sanitizer cannot see the synchronisation inside a oneTBB that was built without it, and
/// reports every task as a race. Two plain threads let it find the real ones.
void spread(std::size_t count, const std::function<void(std::size_t)>& work) {
  const auto every_second = [&](std::size_t first) {
    for (std::size_t i = first; i < count; i += 2) work(i);
  };
  const std::jthread odd(every_second, 1);
  every_second(0);
}
#else
void spread(std::size_t count, const std::function<void(std::size_t)>& work) {
  tbb::parallel_for(std::size_t{0}, count, work);
}
#endif

}  // namespace

void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::mutex mutex;
  std::atomic<std::size_t> first_failure = count;
  std::exception_ptr failure;
  spread(count, [&](std::size_t i) {
    if (i > first_failure) return;
    try {
      work(i);
    } catch (...) {
      const std::lock_guard lock(mutex);
      if (i > first_failure) return;
      first_failure = i;
      failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace mixwell
