#pragma once

// For the commands that write experiments of their own, run them, and save them beside the report.

#include "verification/cli/command.h"
#include "verification/experiment/suite.h"
#include "verification/report/publish/folder.h"
#include "verification/report/text/progress.h"

namespace mixwell::cli {

struct Generated {
  std::string name;  // of its file and its page: letters, digits and dashes
  std::string json;  // names no other file, so that it can be replayed from anywhere
};

struct GeneratedRun {
  std::vector<ExperimentResult> results;      // of those that ran
  std::map<std::string, std::string> errors;  // of the others, by name
};

/// An experiment that cannot be compiled, or that throws, does not take the others with it. Results name the
/// files that `save` makes under `--out`, and `mixwell run` gives the same numbers for those.
[[nodiscard]] GeneratedRun run_generated(const std::vector<Generated>& experiments, const Invocation& call,
                                         const Experiment::Options& options);

/// Adds each as experiments/NAME.json.
void save(const std::vector<Generated>& experiments, report::Folder& folder);

}  // namespace mixwell::cli
