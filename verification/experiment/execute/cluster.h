#pragma once

// Replicates on several ranks. Rank 0 runs the command; the others only make the replicates that it asks for.

#include <condition_variable>
#include <list>
#include <thread>

#include "verification/experiment/execute/ranks.h"
#include "verification/experiment/execute/tasks.h"

namespace mixwell {

/// Rank 0's side. The other ranks end when it does.
class Cluster {
 public:
  explicit Cluster(const Ranks& ranks);
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  ~Cluster();

  /// Waits for every rank. Throws if one could not start, or would give other numbers than this one.
  void start();

  /// Shares the tasks between this process's threads and the idle ranks. Any thread may call it.
  void perform(Tasks& tasks, const Assignment& assignment);

 private:
  struct Work {
    Tasks& tasks;
    const Assignment& assignment;
    std::size_t busy_ranks = 0;
  };
  struct Helper {
    Work* work = nullptr;
    std::span<const Task> share;
    std::uint64_t compiled = 0;  // the hash of the assignment that it holds
  };

  void coordinate(const std::stop_token& stop);
  bool assign(std::size_t rank, Work& work);
  bool collect();

  const Ranks& ranks_;
  std::mutex mutex_;
  std::condition_variable_any offered_, collected_;
  std::list<Work*> open_;
  std::size_t offers_ = 0;
  std::vector<Helper> helpers_;  // by rank; the first is not used
  std::jthread coordinator_;
};

/// The whole life of any other rank. Rank 0 reports what `prepare` throws.
void serve(const Ranks& ranks, const Registry& registry, void (*prepare)(), Unpacker unpack);

}  // namespace mixwell
