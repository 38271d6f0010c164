#include "verification/report/jobs/audit_report.h"

#include <fmt/format.h>

#include "verification/report/pages/results_json.h"
#include "verification/report/pages/summary.h"
#include "verification/report/pages/wording.h"
#include "verification/report/text/text.h"

namespace mixwell::report {
namespace {

const char* outcome_of(const Trial& trial) {
  if (!trial.exercised()) return "not exercised";
  return trial.missed() ? "missed" : "caught";
}

std::string lines_of(const Trial& trial) {
  const std::string heading = fmt::format("{} ({} {}): ", trial.flaw, trial.replaces, trial.mistake);
  if (!trial.exercised()) return heading + "not exercised\n";
  if (trial.missed()) {
    return heading + fmt::format(
                         "MISSED\n  No claim in {} notices it. Add one that this mistake would break, "
                         "such as on a variance.\n",
                         counted(trial.experiments, "experiment"));
  }
  std::string text = heading + fmt::format("caught, in {} of {} tried\n", trial.tried,
                                           counted(trial.experiments, "experiment"));
  for (const auto& [file, claim] : trial.catches)
    text += "  " + printable(claim.empty() ? "an error in " + file : claim) + '\n';
  return text;
}

std::string string_or_null(const std::string& text) { return text.empty() ? "null" : json_string(text); }

}  // namespace

std::string summary_of(const Audit& audit) {
  std::string text;
  // What needs attention comes last, nearest to the prompt.
  std::vector<Trial> trials = audit.trials;
  std::ranges::stable_sort(trials, {},
                           [](const Trial& trial) { return std::pair(trial.exercised(), trial.missed()); });
  for (const Trial& trial : trials) text += lines_of(trial);
  text += '\n';
  const std::size_t weak = Tally(audit.results).weak;
  const auto exercised = std::ranges::count_if(audit.trials, &Trial::exercised);
  const auto missed = std::ranges::count_if(audit.trials, &Trial::missed);
  return text + summary_of(audit.results) +
         fmt::format("The audit {}: {} too weak; of {} flaws, {} caught, {} missed, {} not exercised.\n",
                     audit.passed() ? "passes" : "fails", counted(weak, "claim"), audit.trials.size(),
                     exercised - missed, missed, std::ssize(audit.trials) - exercised);
}

std::string json_of(const Audit& audit) {
  std::vector<std::string> claims;
  for (const ExperimentResult& experiment : audit.results) {
    for (const ClaimResult& claim : experiment.claims) {
      claims.push_back(fmt::format(R"({{"id":{},"file":{},"verdict":"{}","expect":"{}","weakness":{}}})",
                                   json_string(claim.id), json_string(experiment.file),
                                   name_of(claim.verdict), name_of(claim.expect),
                                   string_or_null(claim.weakness)));
    }
  }
  std::vector<std::string> trials;
  for (const Trial& trial : audit.trials) {
    std::vector<std::string> catches;
    for (const auto& [file, claim] : trial.catches)
      catches.push_back(fmt::format(R"({{"id":{},"file":{}}})", string_or_null(claim), json_string(file)));
    trials.push_back(fmt::format(
        R"({{"name":"{}","replaces":"{}","mistake":{},"outcome":"{}","experiments":{},"tried":{},"caught_by":[{}]}})",
        trial.flaw, trial.replaces, json_string(trial.mistake), outcome_of(trial), trial.experiments,
        trial.tried, fmt::join(catches, ",")));
  }
  return fmt::format("{{\"passed\":{},\"claims\":[\n  {}\n],\"flaws\":[\n  {}\n]}}\n", audit.passed(),
                     fmt::join(claims, ",\n  "), fmt::join(trials, ",\n  "));
}

}  // namespace mixwell::report
