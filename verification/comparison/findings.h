#pragma once

// What a comparison's numbers show. docs/compare.md gives the rules.

#include <map>

#include "verification/comparison/design.h"
#include "verification/experiment/define/results.h"

namespace mixwell::comparison {

struct Standing {
  Entry entry;
  /// By key, with 95% intervals. "bias", where the truth is known, has the interval that judged it.
  std::map<std::string, Estimate> measures;
  std::map<std::string, Estimate> judged;  // the same, with the verdict rule's intervals
  bool converged = false;
  bool biased = false;
  bool disputed = false;  // the truth is not known, and another sampler's moments differ from its own
  std::string moment;     // the one that "bias" is of
  std::size_t rank = 0;   // 0 if it has none

  [[nodiscard]] bool failed() const { return !entry.error.empty(); }
  [[nodiscard]] bool sound() const { return !failed() && converged && !biased && !disputed; }
  [[nodiscard]] std::string status() const;
};

enum class Outcome { better, worse, no_difference_shown };
[[nodiscard]] const char* name_of(Outcome outcome);

struct Ratio {
  const Entrant *first, *second;
  const Measure* measure;
  Estimate estimate;  // with the interval that gave the outcome
  Outcome outcome;    // for the first
};

struct Findings {
  const Problem* target;
  std::size_t budget;
  std::vector<Standing> standings;  // best first
  std::vector<Ratio> ratios;
  std::vector<Figure> figures;

  /// Those that a claim on the ratio confirms.
  [[nodiscard]] std::vector<Win> wins() const;
};

/// `result` is that of the contest's experiment. It may be null if every entry has an error.
[[nodiscard]] Findings findings_of(const Contest& contest, const ExperimentResult* result);

/// A sampler's record over all targets.
struct Overall {
  const Entrant* sampler;
  std::size_t first = 0;  // targets on which it has rank 1
  std::size_t wins = 0;   // samplers that it beats, summed over targets
  std::size_t sound = 0;
  std::size_t failed = 0;
};

/// Best first.
[[nodiscard]] std::vector<Overall> ranking_of(const std::vector<Findings>& findings);

}  // namespace mixwell::comparison
