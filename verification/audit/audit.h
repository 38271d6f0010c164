#pragma once

// Shows that claims can fail. docs/audit.md explains it.

#include "verification/experiment/define/discovery.h"
#include "verification/experiment/suite.h"

namespace mixwell {

/// What came of running the claims with one flawed sampler in place of the library's.
struct Trial {
  struct Catch {
    std::string file;
    std::string claim;  // its id; empty if the flaw stopped the experiment with an error
  };

  std::string flaw, replaces, mistake;
  std::size_t experiments = 0;  // those with a claim that rests on a run that the flaw changes
  std::size_t tried = 0;        // of those
  std::vector<Catch> catches;

  [[nodiscard]] bool exercised() const { return experiments > 0; }
  [[nodiscard]] bool missed() const { return exercised() && catches.empty(); }
};

struct Audit {
  std::vector<ExperimentResult> results;  // with the right samplers; each claim has its `weakness`
  std::vector<Trial> trials;

  [[nodiscard]] bool passed() const;
};

struct AuditOptions {
  std::vector<std::string> paths;  // of experiments, or of folders that hold them
  std::uint64_t seed = 1;
  std::string only = "*";
  bool exhaustive = false;  // whether to try even large experiments on a flaw that is already caught
  NoteTaker on_note;
};

/// Progress is in trials: one with the right samplers, and one for each flaw.
[[nodiscard]] Audit audit(const AuditOptions& options, const Registry& registry, const Monitor& monitor = {});

}  // namespace mixwell
