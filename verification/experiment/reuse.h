#pragma once

// An experiment's result from an earlier run, in place of compiling and running it again.

#include "verification/experiment/define/definition.h"
#include "verification/experiment/execute/report_cache.h"

namespace mixwell {

/// All that a run of the whole experiment, with its views, has to say.
struct Findings {
  std::vector<std::string> requests;  // see `Experiment::requests`
  ExperimentResult result;
};

/// One experiment's place in a cache. It must be made before the experiment is compiled.
class Reuse {
 public:
  Reuse(const Definition& definition, std::uint64_t seed, ReportCache& cache);

  /// Those that were kept, if the seed, the file and all that it names are as they were then. The definition
  /// then knows of all those files, as it does once it is compiled.
  [[nodiscard]] std::optional<Findings> find() const;
  void keep(const std::vector<std::string>& requests, const ExperimentResult& result) const;

 private:
  const Definition& definition_;
  ReportCache& cache_;
  std::optional<std::uint64_t> key_;  // none for a file that cannot be read twice
};

/// Tells whether an experiment uses a sampler that a program has added. Its code may read anything, such as a
/// module of Python, so no key could cover it.
class OwnKinds {
 public:
  explicit OwnKinds(const Registry& registry);

  /// The same kinds, of which those that were added set `used` when they are built.
  [[nodiscard]] std::shared_ptr<const Registry> noting_use(std::atomic<bool>& used) const;

 private:
  std::shared_ptr<const Registry> registry_;
  std::vector<std::string> kinds_;
};

}  // namespace mixwell
