#pragma once

#include <set>

#include "verification/experiment/judge/claim.h"
#include "verification/experiment/views/figure_view.h"
#include "verification/experiment/views/views.h"
#include "verification/experiment/views/words.h"

namespace mixwell {

/// An experiment, compiled and found sound, but not yet run.
class Experiment {
 public:
  struct Options {
    std::uint64_t seed = 1;
    std::string only = "*";   // a pattern for the ids of the claims to check
    bool views = true;        // whether to make the text, figures and tables
    bool weaknesses = false;  // whether to find those of the confirmed claims
    std::size_t most_replicates = replicate_counts.back();
    bool until_refuted = false;  // whether to leave the other claims undecided once one is refuted
    /// If given, only claims that rest on the draws of such a run are checked.
    std::function<bool(const models::Run&)> resting_on;
    Sharing sharing;
    std::set<std::string> also;  // the ids of claims to check though `only` does not match them
    bool words = false;          // whether to fill in the title and what claims say, even without the views
  };

  /// Throws on any fault that can be found without running it.
  Experiment(Definition definition, const Registry& registry, Options options);

  [[nodiscard]] const std::string& name() const { return definition_.name; }
  /// Whether `only` leaves a claim, or else there is none to choose and it is run for what it shows.
  [[nodiscard]] bool is_chosen() const;
  /// The memory that one replicate takes.
  [[nodiscard]] double bytes() const { return bytes_; }
  /// Whether a result rests on a clock, and so differs from run to run.
  [[nodiscard]] bool is_timed() const { return timed_; }
  /// A rough cost of one replicate of the runs behind the claims, in updates of one number.
  [[nodiscard]] double work() const;

  /// What its author had better add before it is run, a sentence for each claim.
  [[nodiscard]] std::vector<std::string> requests();

  /// At most `workers` replicates run at once. The monitor is told how many are being made.
  [[nodiscard]] ExperimentResult run(std::size_t workers, const Monitor& monitor = {});

 private:
  [[nodiscard]] Values undecided() const;
  [[nodiscard]] Values shown() const;
  [[nodiscard]] std::set<const models::Run*> runs_behind(const Claim& claim);
  void check_memory();
  void add_views(Estimator& estimator, ExperimentResult& result) const;

  Definition definition_;
  Options options_;
  Names names_;
  ElementNames elements_;
  std::vector<Claim> claims_;
  std::map<std::string, AxisNames> names_of_cases_;  // by the claim's id
  std::set<const models::Run*> runs_;
  WordsView words_;
  std::vector<TableView> tables_;
  std::vector<FigureView> figures_;
  double bytes_ = 0;
  bool timed_ = false;
};

/// A pattern that matches an id matches its parts too.
[[nodiscard]] bool selects(const std::string& pattern, const std::string& id);

}  // namespace mixwell
