#include <ostream>

#include "verification/cli/commands.h"
#include "verification/cli/generated.h"
#include "verification/cli/output.h"
#include "verification/experiment/discovery.h"
#include "verification/experiment/saved_work.h"
#include "verification/report/files.h"
#include "verification/report/gnuplot.h"
#include "verification/report/junit.h"
#include "verification/report/kept_pages.h"
#include "verification/report/results_json.h"
#include "verification/report/run_report.h"
#include "verification/report/summary.h"
#include "verification/report/wording.h"

namespace mixwell::cli {
namespace {

std::vector<ExperimentResult> run_showing_progress(Experiments experiments, std::ostream& err) {
  report::Progress progress(err, experiments.size(), "experiments");
  return run_all(std::move(experiments), watch(progress));
}

/// A short run finds out soon enough that Gnuplot is missing, and a trial would cost as much as its figures.
bool is_worth_a_trial_figure(const std::vector<Definition>& definitions, const Experiments& experiments) {
  constexpr double long_work = 1e6;
  double work = 0;
  for (const auto& experiment : experiments) work += experiment->work();
  return work > long_work &&
         std::ranges::any_of(definitions, [](const Definition& each) { return !each.figures.empty(); });
}

/// What running the experiments in `search` makes of the report in `directory`.
struct Renewal {
  report::Folder folder;
  std::size_t kept_pages;
};

Renewal renew(const report::Directory& directory, std::vector<ExperimentResult> results,
              const report::Search& search, report::ExtraFormats formats) {
  std::vector<report::EarlierPage> kept = report::keep_other_pages(results, search, directory);
  const std::size_t count = kept.size();
  return {report::report_of(std::move(results), formats, std::move(kept)), count};
}

Status run(const Invocation& call) {
  const std::string directory = call.text("out").value_or("reports");
  const auto junit = call.text("junit");
  const bool check = call.has("check");
  if (check && call.has("only"))
    fail("--check compares the whole report, so it cannot go with --only; drop one");
  // A report of a few claims must not take the place of the whole one unasked.
  const bool publish = !check && (call.has("out") || !call.has("only"));
  const report::ExtraFormats formats = formats_of(call);
  if (call.has("also") && !check && !publish)
    fail("--only writes no report for --also to add to; give --out DIR");

  if (junit && (junit->ends_with(".json") || junit->ends_with(".md")))
    fail("--junit writes XML, which would replace '{}'; give a name that ends in .xml", *junit);
  if (junit) report::require_writable_file(*junit);

  const auto saved = publish ? std::make_unique<SavedWork>(directory) : nullptr;
  const std::vector<Definition> definitions = read_experiments(call.operands, call.registry);
  report::Search search{call.operands};
  for (const Definition& definition : definitions) search.found.push_back(definition.file);
  Experiments experiments = compile_chosen(definitions, call.registry,
                                           {.seed = call.whole_number("seed").value_or(1),
                                            .only = call.text("only").value_or("*"),
                                            .views = check || publish,
                                            .sharing = {call.cluster, saved.get()}});
  if (publish) report::require_publishable(directory);
  if (publish && is_worth_a_trial_figure(definitions, experiments)) report::require_gnuplot(formats);
  std::vector<ExperimentResult> results = run_showing_progress(std::move(experiments), call.err);

  std::string summary = report::summary_of(results);
  bool holds_all = report::Tally(results).failed() == 0;
  const auto write_report = [&] {
    report::Directory earlier(directory, check ? report::Turn::To::read : report::Turn::To::write);
    const auto [folder, kept] = renew(earlier, std::move(results), search, formats);
    if (check) {
      const auto differences = folder.differences(earlier);
      summary += report::summary_of(differences, directory);
      holds_all = holds_all && differences.empty();
    } else {
      const std::size_t removed = folder.publish(earlier).size();
      call.err << saved->finish(kept == 0);
      summary += report_line(directory);
      if (removed > 0) summary += fmt::format("Files of the earlier report that were removed: {}\n", removed);
    }
    if (kept > 0) summary += fmt::format("Pages of other experiments, which were not run: {}\n", kept);
  };
  const auto write = [&] {
    if (junit) report::write_file(*junit, report::junit_of(results));
    if (check || publish) write_report();
  };
  write_and_print(write, call, summary, [&] { return report::json_of(results); });
  return holds_all ? holds : does_not_hold;
}

}  // namespace

Command run_command() {
  return {
      .name = "run",
      .operands = "PATH...",
      .summary = "Check the claims of experiment files, or of all below a folder, and write the report.",
      .example = "mixwell run experiments --only 'metropolis/*'",
      .options = {{"out", "DIR",
                   "write the report here; other experiments keep their pages (default: reports)"},
                  {"only", "GLOB", "check only the claims whose ids match; writes a report only with --out"},
                  {"also", "FORMATS",
                   "also write figures as pdf or png, and tables as latex or csv: --also pdf,latex", true},
                  {"junit", "FILE", "also write the verdicts as JUnit XML"},
                  {"check", "", "write no report; fail if DIR's text or plot data is out of date"},
                  {"seed", "N", "derive all random streams from N (default: 1)"}},
      .run = run};
}

}  // namespace mixwell::cli
