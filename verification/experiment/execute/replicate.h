#pragma once

#include "mixwell/models/runs/recording.h"
#include "verification/experiment/define/names.h"

namespace mixwell {

/// Those of one replicate of the run that has this name.
[[nodiscard]] models::Seeds seeds_of_run(Seed experiment, const std::string& run, std::size_t replicate,
                                         bool shared_start);

/// How to compute some values of the replicate stage at one sweep point: which runs to make, what to store of
/// them, and the program that reduces it. Threads may share it.
class ReplicatePlan {
 public:
  ReplicatePlan(Names& names, const Definition& definition, const Point& point, const Values& wanted);

  /// How many replicates are best made at once.
  [[nodiscard]] std::size_t together() const { return together_; }
  /// The memory that one Replicator needs.
  [[nodiscard]] double bytes() const { return bytes_; }
  /// The key in the file that most of it is due to.
  [[nodiscard]] const std::string& largest_part() const { return largest_part_; }
  /// Whether a value rests on a clock, and so differs from run to run.
  [[nodiscard]] bool is_timed() const {
    return std::ranges::any_of(runs_, [](const RunPlan& run) { return run.recording.is_timed(); });
  }

 private:
  friend class Replicator;

  struct RunPlan {
    std::string name;
    bool shared_start;
    Values stored;
    models::Recording recording;
  };

  std::vector<RunPlan> runs_;
  std::optional<formula::Program> program_;
  std::size_t result_size_ = 0;
  std::size_t together_ = 1;
  double bytes_ = 0;
  std::string largest_part_ = "measures";
};

/// One thread's workspace for a plan.
class Replicator {
 public:
  explicit Replicator(const ReplicatePlan& plan);

  /// Is given the wanted values, one after another, of the replicate at this place in the list.
  using Receiver = std::function<void(std::size_t, std::span<const double>)>;
  /// The values depend on the seed and the replicate alone.
  void run(Seed experiment, std::span<const std::size_t> replicates, const Receiver& receive);
  std::span<const double> run(Seed experiment, std::size_t replicate) {
    run(experiment, std::array{replicate}, [](std::size_t, std::span<const double>) {});
    return results_;
  }

 private:
  const ReplicatePlan& plan_;
  std::vector<simd::Buffer> arrays_;
  std::vector<std::vector<double*>> pointers_;  // into those, for each of the replicates that run at once
  formula::Tape tape_;
  simd::Buffer results_;
};

}  // namespace mixwell
