#pragma once

// The job of `mixwell run`.

#include "verification/experiment/define/discovery.h"
#include "verification/experiment/execute/report_cache.h"
#include "verification/experiment/suite.h"

namespace mixwell {

struct RunOptions {
  std::vector<std::string> paths;  // of experiments, or of folders that hold them
  std::uint64_t seed = 1;
  std::string only = "*";  // a pattern for the ids of the claims to check
  bool views = true;       // whether to make the text, figures and tables
  Sharing sharing;
  ReportCache* cache = nullptr;  // if so, a run of all claims and views reuses results, and keeps them there

  // Any of these may be empty. They are called on the caller's thread, before the first replicate.
  NoteTaker on_note;
  /// Whether to check a claim that `only` leaves out, in an experiment of which it chooses another.
  std::function<bool(const Definition&, const std::string& id)> also;
  /// Is given the sum of `Experiment::work`, and may throw to spare it.
  std::function<void(const std::vector<Definition>&, double work)> on_compiled;
};

struct RunResult {
  std::vector<ExperimentResult> experiments;
  std::set<std::string> unasked;  // the ids of the claims that `also` added
  std::size_t reused = 0;         // experiments that were not run again

  /// The experiments without those claims.
  [[nodiscard]] std::vector<ExperimentResult> asked_for() const;
  /// Whether each claim that was asked for has the verdict that it expects.
  [[nodiscard]] bool passed() const;
};

/// Reads and compiles all the experiments, and only then runs them. Progress is in experiments.
[[nodiscard]] RunResult run_experiments(const RunOptions& options, const Registry& registry,
                                        const Monitor& monitor = {});

}  // namespace mixwell
