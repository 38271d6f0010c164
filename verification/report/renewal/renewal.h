#pragma once

#include <map>
#include <optional>

#include "verification/experiment/execute/report_cache.h"
#include "verification/report/notes/notes.h"
#include "verification/report/plot/formats.h"
#include "verification/report/renewal/freshness.h"
#include "verification/report/renewal/kept_pages.h"

namespace mixwell::report {

/// Puts the results of one run into a report that may hold others, or checks that they are in it.
class Renewal {
 public:
  struct Options {
    std::string directory;
    std::vector<std::string> paths;  // that are run
    ExtraFormats formats;
    bool check = false;              // whether only to compare
    bool some_claims = false;        // whether a pattern chooses among the claims
    std::vector<std::string> notes;  // the files to renew or compare too
    ReportCache* cache = nullptr;    // if so, only the figures that changed are drawn
  };

  struct Outcome {
    std::string summary;   // for the terminal
    std::string json;      // results.json, if it holds only what was asked for
    bool is_whole = true;  // no page of another experiment is in the report
    bool up_to_date = true;
    std::vector<std::string> faults;  // of the notes; they are in the summary too
  };

  /// Fails if the notes cannot be read, or their marks do not pair up.
  explicit Renewal(Options options) : options_(std::move(options)), notes_(options_.notes) {}

  /// Whether a new page without this claim would lose something of the earlier one.
  [[nodiscard]] bool needs(const Definition& definition, const std::string& id);

  /// Once the experiments are compiled, and before their `work` is done. Fails if no report could be written.
  void begin(const std::vector<Definition>& definitions, double work);

  [[nodiscard]] Outcome finish(std::vector<ExperimentResult> results) const;

 private:
  [[nodiscard]] Outcome renew_report(std::vector<ExperimentResult> results, Notes& notes) const;

  Options options_;
  Notes notes_;  // as they were before the run
  std::vector<PassedOver> found_;
  std::optional<EarlierReport> earlier_;  // as it was before the run
  Search search_;
  std::map<std::string, Inputs> inputs_;  // by the experiment's name
};

}  // namespace mixwell::report
