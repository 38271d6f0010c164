#include <ostream>

#include "verification/cli/commands.h"
#include "verification/cli/generated.h"
#include "verification/cli/output.h"
#include "verification/experiment/define/discovery.h"
#include "verification/experiment/execute/saved_work.h"
#include "verification/report/pages/freshness.h"
#include "verification/report/pages/junit.h"
#include "verification/report/pages/kept_pages.h"
#include "verification/report/pages/results_json.h"
#include "verification/report/pages/run_report.h"
#include "verification/report/pages/summary.h"
#include "verification/report/pages/wording.h"
#include "verification/report/publish/files.h"
#include "verification/report/publish/gnuplot.h"
#include "verification/report/text/text.h"

namespace mixwell::cli {
namespace {

std::vector<ExperimentResult> run_showing_progress(Experiments experiments, std::ostream& err) {
  for (const auto& experiment : experiments) {
    for (const std::string& request : experiment->requests())
      err << "Note: " << report::printable(request) << '\n';
  }
  report::ProgressLine progress(err, experiments.size(), "experiments");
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
  std::optional<std::string> only, junit;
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
  return {call.text("out").value_or("reports"), call.text("only"), junit, formats_of(call), check, publish};
}

std::vector<std::string> ids_of(const Definition& definition) {
  std::vector<std::string> ids;
  for (const ClaimDefinition& claim : definition.claims) ids.push_back(claim.id);
  return ids;
}

/// The claims that `only` does not choose, but that share a page with one that it does. They are checked too,
/// so that the new page loses nothing of the earlier one.
std::set<std::string> others_on_their_pages(const std::vector<Definition>& definitions,
                                            const std::string& only, const std::string& directory) {
  const auto earlier =
      report::read_earlier_report({directory, report::Turn::To::read}, report::Cases::left_out);
  const auto is_chosen = [&](const std::string& id) { return selects(only, id); };
  std::set<std::string> others;
  for (const Definition& definition : definitions) {
    const std::vector<std::string> ids = ids_of(definition);
    if (std::ranges::none_of(ids, is_chosen)) continue;
    for (const std::string& id : ids) {
      if (!is_chosen(id) && !report::can_leave_out(id, definition.file, ids, earlier)) others.insert(id);
    }
  }
  return others;
}

/// The verdicts that the user asked for.
std::vector<ExperimentResult> without(const std::set<std::string>& others,
                                      std::vector<ExperimentResult> results) {
  for (ExperimentResult& result : results)
    std::erase_if(result.claims, [&](const ClaimResult& claim) { return others.contains(claim.id); });
  return results;
}

/// Another run may have added to a page while this one was at work.
void require_no_claim_lost(const ExperimentResult& result, const report::EarlierReport& earlier) {
  std::vector<std::string> ids = result.unchecked;
  for (const ClaimResult& claim : result.claims) ids.push_back(claim.id);
  for (const std::string& id : result.unchecked) {
    if (!report::can_leave_out(id, result.file, ids, earlier))
      fail(
          "another run has just put the claim '{}' into the report, and this one would drop it; run it again",
          id);
  }
}

/// For the terminal: what the report holds beyond the verdicts that were asked for.
std::string summary_of_the_rest(const std::vector<ExperimentResult>& results,
                                const std::vector<report::EarlierPage>& kept) {
  report::Tally tally(results);
  std::string text =
      kept.empty() ? "" : fmt::format("Pages of other experiments, which were not run: {}\n", kept.size());
  constexpr std::size_t most_listed = 20;
  std::size_t stale = 0;
  for (const report::EarlierPage& page : kept) {
    const ExperimentResult& experiment = page.experiment;
    tally.add(experiment);
    if (experiment.freshness == Freshness::current || ++stale > most_listed) continue;
    text += fmt::format("  {}.md, of {}, is out of date: {}; {}\n", page.stem,
                        report::printable(experiment.file), report::staleness(experiment),
                        experiment.freshness == Freshness::missing
                            ? "if it is gone, delete the page and run again"
                            : "run it again");
  }
  if (stale > most_listed) text += fmt::format("  and {} more are out of date\n", stale - most_listed);
  if (!tally.passes()) text += fmt::format("In the whole report: {}.\n", tally.breakdown());
  return text;
}

struct Renewal {
  std::string summary;
  std::string json;      // results.json, if it holds only what was asked for
  bool is_whole = true;  // no page of another experiment is in the report
  bool up_to_date = true;
};

/// Puts `results` into the report, or checks that they are in it.
Renewal renew(const Request& request, std::vector<ExperimentResult> results, const report::Search& search) {
  report::Directory directory(request.directory,
                              request.check ? report::Turn::To::read : report::Turn::To::write);
  report::EarlierReport earlier = report::read_earlier_report(directory, report::Cases::left_out);
  for (const ExperimentResult& result : results) require_no_claim_lost(result, earlier);
  auto kept = report::keep_other_pages(std::move(earlier.pages), results, search, directory);
  Renewal renewal{.is_whole = kept.empty()};
  if (!kept.empty() || request.only) renewal.summary = summary_of_the_rest(results, kept);
  const bool has_stale_page = std::ranges::any_of(
      kept, [](const report::EarlierPage& page) { return page.experiment.freshness != Freshness::current; });

  report::ExtraFormats formats = request.formats;
  formats.earlier = &directory.files();
  const report::Folder folder = report::report_of(std::move(results), formats, std::move(kept));
  if (renewal.is_whole && !request.only) renewal.json = folder.texts().at("results.json");
  if (request.check) {
    const auto differences = folder.differences(directory);
    renewal.up_to_date = differences.empty() && !has_stale_page;
    // The other pages were not compared with anything.
    renewal.summary += renewal.is_whole || !differences.empty()
                           ? report::summary_of(differences, request.directory)
                           : "The part of the report that was run is up to date.\n";
    return renewal;
  }
  for (const std::string& page : earlier.unrecorded) {
    if (!folder.texts().contains(page)) report::refuse_to_lose(page, directory);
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
  const std::vector<Definition> definitions = read_experiments(call.operands, call.registry, call.err);
  // With --only, a page whose file was renamed might go while its successor is not run.
  report::Search search{request.only ? std::vector<std::string>{} : call.operands};
  for (const Definition& definition : definitions) search.found.push_back(definition.file);
  Experiment::Options options{.seed = call.whole_number("seed").value_or(1),
                              .only = request.only.value_or("*"),
                              .views = has_report,
                              .weaknesses = true,
                              .sharing = {call.cluster, saved.get()}};
  if (request.publish && request.only)
    options.also = others_on_their_pages(definitions, *request.only, request.directory);
  Experiments experiments = report::showing(call.err, "compiling the experiments", [&] {
    return compile_chosen(definitions, call.registry, options);
  });
  if (request.publish) {
    report::require_publishable(request.directory);
    if (is_worth_a_trial_figure(definitions, experiments)) report::require_gnuplot(request.formats);
  }
  // Now, so that a file that is edited during a long run leaves its page out of date.
  std::map<std::string, report::Inputs> inputs;
  for (const Definition& definition : definitions) {
    if (has_report) inputs[definition.name] = report::inputs_of(definition);
  }
  std::vector<ExperimentResult> results = run_showing_progress(std::move(experiments), call.err);

  const auto chosen = options.also.empty() ? std::nullopt : std::optional(without(options.also, results));
  const std::vector<ExperimentResult>& asked_for = chosen ? *chosen : results;
  std::string summary = report::summary_of(asked_for);
  std::string json = call.has("json") ? report::json_of(asked_for) : "";
  bool holds_all = report::Tally(asked_for).failed() == 0;
  const auto write = [&] {
    if (request.junit) report::write_file(*request.junit, report::junit_of(asked_for));
    if (!has_report) return;
    for (ExperimentResult& result : results) inputs.at(result.name).describe(result);
    Renewal renewal = renew(request, std::move(results), search);
    if (saved) call.err << saved->finish(renewal.is_whole);
    summary += renewal.summary;
    if (call.has("json") && !renewal.json.empty()) json = std::move(renewal.json);
    holds_all = holds_all && renewal.up_to_date;
  };
  write_and_print(write, [&] {
    call.out << json;
    (call.has("json") ? call.err : call.out) << summary;
  });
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
                  {"check", "", "write no report; fail if the one in DIR is out of date"},
                  {"seed", "N", "derive all random streams from N (default: 1)"}},
      .run = run};
}

}  // namespace mixwell::cli
