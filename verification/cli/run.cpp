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
#include "verification/report/text.h"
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

struct Request {
  std::string directory;
  std::optional<std::string> junit;
  report::ExtraFormats formats;
  bool check, publish;
};

Request read_request(const Invocation& call) {
  const bool check = call.has("check");
  if (check && call.has("only"))
    fail("--check compares the whole report, so it cannot go with --only; drop one");
  // A page of a few claims must not take the place of the whole one unasked.
  const bool publish = !check && (call.has("out") || !call.has("only"));
  if (call.has("also") && !check && !publish)
    fail("--only writes no report for --also to add to; give --out DIR");
  const auto junit = call.text("junit");
  if (junit && (junit->ends_with(".json") || junit->ends_with(".md")))
    fail("--junit writes XML, which would replace '{}'; give a name that ends in .xml", *junit);
  if (junit) report::require_writable_file(*junit);
  return {call.text("out").value_or("reports"), junit, formats_of(call), check, publish};
}

struct Renewal {
  std::string summary;
  bool is_whole = true;  // no page of another experiment is in the report
  bool up_to_date = true;
};

/// Puts `results` into the report, or checks that they are in it.
Renewal renew(const Request& request, std::vector<ExperimentResult> results, const report::Search& search) {
  report::Directory directory(request.directory,
                              request.check ? report::Turn::To::read : report::Turn::To::write);
  std::vector<report::EarlierPage> kept = report::keep_other_pages(results, search, directory);
  Renewal renewal{.is_whole = kept.empty()};
  if (!kept.empty())
    renewal.summary = fmt::format("Pages of other experiments, which were not run: {}\n", kept.size());
  for (const report::EarlierPage& page : kept) {
    if (!page.has_lost_its_file) continue;
    renewal.summary +=
        fmt::format("  {}.md is of {}, which was not found; if it is gone, delete the page and run again\n",
                    page.stem, report::printable(page.experiment.file));
    renewal.up_to_date = !request.check;
  }
  const report::Folder folder = report::report_of(std::move(results), request.formats, std::move(kept));
  if (request.check) {
    const auto differences = folder.differences(directory);
    // The other pages were not compared with anything.
    renewal.summary += renewal.is_whole || !differences.empty()
                           ? report::summary_of(differences, request.directory)
                           : "The part of the report that was run is up to date.\n";
    renewal.up_to_date = renewal.up_to_date && differences.empty();
    return renewal;
  }
  const std::size_t removed = folder.publish(directory).size();
  if (removed > 0)
    renewal.summary += fmt::format("Files of the earlier report that were removed: {}\n", removed);
  renewal.summary += report_line(request.directory);
  return renewal;
}

Status run(const Invocation& call) {
  const Request request = read_request(call);
  const bool has_report = request.check || request.publish;
  const auto saved = request.publish ? std::make_unique<SavedWork>(request.directory) : nullptr;
  const std::vector<Definition> definitions = read_experiments(call.operands, call.registry);
  report::Search search{call.operands};
  for (const Definition& definition : definitions) search.found.push_back(definition.file);
  Experiments experiments = report::showing(call.err, "compiling the experiments", [&] {
    return compile_chosen(definitions, call.registry,
                          {.seed = call.whole_number("seed").value_or(1),
                           .only = call.text("only").value_or("*"),
                           .views = has_report,
                           .sharing = {call.cluster, saved.get()}});
  });
  if (request.publish) {
    report::require_publishable(request.directory);
    if (is_worth_a_trial_figure(definitions, experiments)) report::require_gnuplot(request.formats);
  }
  std::vector<ExperimentResult> results = run_showing_progress(std::move(experiments), call.err);

  std::string summary = report::summary_of(results);
  bool holds_all = report::Tally(results).failed() == 0;
  const auto write = [&] {
    if (request.junit) report::write_file(*request.junit, report::junit_of(results));
    if (!has_report) return;
    const Renewal renewal = renew(request, std::move(results), search);
    if (saved) call.err << saved->finish(renewal.is_whole);
    summary += renewal.summary;
    holds_all = holds_all && renewal.up_to_date;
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
