#include "verification/report/pages/summary.h"

#include <fmt/core.h>

#include "verification/report/pages/causes.h"
#include "verification/report/pages/wording.h"
#include "verification/report/text/text.h"

namespace mixwell::report {

std::string summary_of(const std::vector<ExperimentResult>& experiments) {
  std::string text;
  for (const ExperimentResult& experiment : experiments) {
    for (const std::string& remark : experiment.remarks) text += "Note: " + printable(remark) + '\n';
    for (const ClaimResult& claim : experiment.claims) {
      if (claim.passed() && claim.weakness.empty()) continue;
      text += fmt::format("{}: {}: {}\n", printable(experiment.file), printable(claim.id), outcome(claim));
      if (!claim.weakness.empty()) text += "  " + claim.weakness + '\n';
      for (const std::string& line : explanation(claim)) text += "  " + line + '\n';
      text += '\n';
    }
  }
  if (const std::string trials = trials_of(experiments); !trials.empty()) text += trials + '\n';
  const Tally tally(experiments);
  return text + fmt::format("{} in {}: {}.\n", tally.headline(), counted(experiments.size(), "experiment"),
                            tally.breakdown());
}

std::string summary_of(const std::vector<Difference>& differences, const std::string& directory) {
  constexpr std::size_t most_listed = 20;
  const std::string name = printable(directory);
  if (differences.empty()) return fmt::format("The report in {} is up to date.\n", name);
  std::string text = fmt::format("The report in {} is out of date; run without --check to renew it.\n", name);
  for (std::size_t i = 0; i < differences.size() && i < most_listed; ++i) {
    text += fmt::format("  {:<10} {}\n", name_of(differences[i].kind), differences[i].path);
  }
  if (differences.size() > most_listed)
    text += fmt::format("  and {} more\n", differences.size() - most_listed);
  return text;
}

}  // namespace mixwell::report
