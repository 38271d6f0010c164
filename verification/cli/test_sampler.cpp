#include <ostream>

#include "verification/cli/commands.h"
#include "verification/cli/generated.h"
#include "verification/cli/output.h"
#include "verification/formats/models/model_file.h"
#include "verification/kinds/sampler_argument.h"
#include "verification/report/jobs/invariance_report.h"
#include "verification/report/pages/run_report.h"
#include "verification/report/pages/wording.h"
#include "verification/report/text/text.h"

namespace mixwell::cli {
namespace {

InvarianceTest read_test(const Invocation& call) {
  constexpr double finest = 0.001;
  constexpr double coarsest = 0.05;
  InvarianceTest test{read_sampler(call.operands[0], "SAMPLER"),
                      call.number("tolerance").value_or(InvarianceTest::usual_tolerance),
                      call.whole_number("thin", 1).value_or(1)};
  if (!(test.tolerance >= finest && test.tolerance <= coarsest))
    fail("--tolerance takes a number from {} to {}", finest, coarsest);
  return test;
}

std::vector<Generated> write_experiments(const InvarianceTest& test, const Invocation& call) {
  if (call.has("data") && !call.has("target")) fail("--data is for a model; give --target too");
  ModelOptions options;
  if (const auto data = call.text("data")) options.data = DataSource(read_input(*data, call.in));
  std::vector<TestTarget> targets;
  Stems names;
  for (const std::string& file : call.texts("target"))
    targets.push_back(
        {names.unique(std::filesystem::path(file).stem().string()), file, read_model_file(file, options)});
  if (targets.empty()) targets = revealing_targets();
  std::vector<Generated> experiments;
  for (const TestTarget& target : targets) experiments.push_back({target.name, test.experiment(target)});
  return experiments;
}

Status run_test_sampler(const Invocation& call) {
  const InvarianceTest test = read_test(call);
  const std::vector<Generated> experiments = write_experiments(test, call);
  const auto directory = call.text("out");
  if (directory) require_report(*directory);
  const auto [results, errors] = run_generated(
      experiments, call,
      {.seed = call.whole_number("seed").value_or(1), .views = directory.has_value(), .until_refuted = true});
  if (results.empty())
    fail("the sampler {} could not run: {}", report::printable(call.operands[0]), errors.begin()->second);

  const report::InvarianceReport found{call.operands[0], test, results, errors};
  std::string summary = found.summary();
  if (!directory && !found.passed())
    summary += "For plots, and the experiments to edit and replay, add --out DIR.\n";
  const auto write = [&] {
    if (!directory) return;
    report::Folder folder = report::report_of(found.results);
    save(experiments, folder);
    folder.publish(*directory);
    summary += report_line(*directory);
  };
  write_and_print(write, call, summary, [&] { return found.json(); });
  if (report::Tally(results).failed() > 0) return does_not_hold;
  return errors.empty() ? holds : cannot_run;
}

}  // namespace

Command test_sampler_command() {
  return {.name = "test-sampler",
          .operands = "SAMPLER",
          .summary = "Test whether a sampler (a kind, a JSON file or JSON text) leaves its target invariant.",
          .example = "mixwell test-sampler my-sampler.json --out sampler-test",
          .options = {{"target", "MODEL", "test on this model, not on the built-in targets; may be repeated",
                       true},
                      {"data", "FILE", "the model's data, in Stan's JSON format"},
                      {"tolerance", "SD", "the change that fails, in standard deviations (default: 0.005)"},
                      {"thin", "N", "take N times as many transitions from each start, for a slow sampler"},
                      {"out", "DIR", "write a report with plots, and the experiments, here"},
                      {"seed", "N", "derive all random streams from N (default: 1)"}},
          .run = run_test_sampler};
}

}  // namespace mixwell::cli
