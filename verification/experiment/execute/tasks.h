#pragma once

// The replicates that are still to be made, as units of work that threads and ranks can share.

#include <mutex>

#include "verification/experiment/execute/workload.h"

namespace mixwell {

/// By the file's own name, so that replaying it alone gives the same numbers.
[[nodiscard]] Seed seed_of(const Definition& definition, std::uint64_t seed);

/// A hash of this program's file, and of any choice of arithmetic that changes its results.
[[nodiscard]] std::uint64_t program_hash();

/// What another process needs to know of an experiment to make the same replicates.
struct Assignment {
  Assignment() = default;
  Assignment(const Definition& definition, std::uint64_t users_seed, std::size_t most_at_once);

  std::string file, text;  // a Workload has no file, and its text is what it packs
  std::uint64_t seed = 0;
  Seed own_seed{0};
  std::size_t workers = 1;
  std::uint64_t hash = 0;  // of the text, the files that it names, and `own_seed`
};

/// Some measures at one point.
struct Job {
  Job(Names& names, const Definition& definition, Point at, std::vector<std::string> measure_names);
  explicit Job(const Workload& other) : workload(&other) {}

  const Workload* workload = nullptr;  // if so, it makes the values, and the rest is empty
  Point point;
  std::vector<std::string> measures;
  std::vector<std::pair<double*, std::size_t>> destinations;  // each measure's replicates, and its size
  std::size_t size = 0;                                       // of all of them, in one replicate
  std::optional<ReplicatePlan> plan;
  std::string where;
};

struct Task {
  const Job* job;
  std::size_t replicate;

  /// Copies the measures to the job's destinations.
  void store(std::span<const double> values) const;
  /// Equal in two runs of one program only if the values are.
  [[nodiscard]] std::uint64_t key(const Assignment& assignment) const;
};

/// Hands out tasks in order. Any thread may call it.
class Tasks {
 public:
  /// Is given the values of each task that is finished, from any thread.
  using Keeper = std::function<void(const Task&, std::span<const double>)>;

  Tasks(std::vector<Task> tasks, Keeper keep) : tasks_(std::move(tasks)), keep_(std::move(keep)) {}

  /// One of `shares` equal shares of the tasks that are left, but at least `fewest` if there are so many.
  /// All belong to one job. Empty once all are taken or one has failed.
  [[nodiscard]] std::span<const Task> take(std::size_t shares, std::size_t fewest);
  void finish(const Task& task, std::span<const double> values) const { keep_(task, values); }
  void fail(const Task& task, std::exception_ptr error);

  /// Takes and finishes tasks on up to `workers` threads, until none is left.
  void perform(Seed seed, std::size_t workers);

  /// That of the first task that failed, so that it does not depend on who made which.
  void throw_first_error() const;

 private:
  struct Workspace {
    const Job* job = nullptr;
    std::optional<Replicator> replicator;
  };

  /// As many as are best made at once, but no more than one worker's share.
  std::span<const Task> take_together(std::size_t workers);
  std::span<const Task> take_up_to(std::size_t most);
  void make(std::span<const Task> some, Seed seed, Workspace& workspace);

  std::vector<Task> tasks_;
  Keeper keep_;
  std::mutex mutex_;
  std::size_t next_ = 0;
  const Task* failed_ = nullptr;
  std::exception_ptr error_;
};

}  // namespace mixwell
