#include "verification/experiment/run.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <filesystem>
#include <ostream>

#include "verification/cli/commands.h"
#include "verification/cli/host.h"
#include "verification/cli/output.h"
#include "verification/cli/watch.h"
#include "verification/experiment/execute/saved_work.h"
#include "verification/report/pages/junit.h"
#include "verification/report/pages/results_json.h"
#include "verification/report/pages/summary.h"
#include "verification/report/publish/files.h"
#include "verification/report/renewal/renewal.h"
#include "verification/report/text/progress.h"
#include "verification/report/text/text.h"

namespace mixwell::cli {
namespace {

struct Request {
  std::string directory;
  std::optional<std::string> only, junit;
  report::ExtraFormats formats;
  std::uint64_t seed;
  bool check, publish;
};

bool could_be_notes(const std::string& path) {
  std::error_code ignored;
  return !std::filesystem::is_directory(path, ignored) &&
         !boost::to_lower_copy(std::filesystem::path(path).extension().string()).starts_with(".json");
}

Request read_request(const Invocation& call) {
  const bool check = call.has("check");
  if (check && call.has("only"))
    fail("--check compares the whole report, so it cannot go with --only; drop one");
  // A page of a few claims must not take the place of the whole one unasked.
  const bool publish = !check && (call.has("out") || !call.has("only"));
  if (call.has("also") && !check && !publish)
    fail("--only writes no report for --also to add to; give --out DIR");
  if (call.has("notes") && !check && !publish)
    fail("--only writes no report for --notes to draw on; give --out DIR");
  const auto junit = call.text("junit");
  if (junit && (junit->ends_with(".json") || junit->ends_with(".md")))
    fail("--junit writes XML, which would replace '{}'; give a name that ends in .xml", *junit);
  if (junit) report::require_writable_file(*junit);
  return {call.text("out").value_or("reports"),
          call.text("only"),
          junit,
          formats_of(call),
          call.whole_number("seed").value_or(1),
          check,
          publish};
}

RunResult run_showing_progress(const Invocation& call, const Request& request, report::Renewal& renewal,
                               SavedWork* saved, ReportCache* cache) {
  report::ProgressLine progress(call.err, 0, "experiments");
  RunOptions options{.paths = call.operands,
                     .seed = request.seed,
                     .only = request.only.value_or("*"),
                     .views = request.check || request.publish,
                     .sharing = {call.cluster, saved},
                     .cache = cache,
                     .on_note = [&](const std::string& note) { progress.say("Note: " + note); }};
  if (request.publish) options.also = std::bind_front(&report::Renewal::needs, &renewal);
  if (options.views) options.on_compiled = std::bind_front(&report::Renewal::begin, &renewal);
  return run_experiments(options, call.registry, with_host(call, progress.monitor()));
}

std::string reuse_line(const RunResult& result) {
  if (result.reused == 0) return "";
  return fmt::format("Reused: {} of {}, unchanged since an earlier run; --fresh runs all.\n", result.reused,
                     report::counted(result.experiments.size(), "experiment"));
}

Status run_once(const Invocation& call, const Request& request) {
  std::unique_ptr<SavedWork> saved;
  std::unique_ptr<ReportCache> cache;
  if (request.publish && may_resume(call)) {
    saved = std::make_unique<SavedWork>(request.directory);
    if (call.has("fresh")) saved->distrust();
    cache = std::make_unique<ReportCache>(std::filesystem::path(request.directory) / report::manifest_name,
                                          !call.has("fresh"));
  }
  report::Renewal renewal({request.directory, call.operands, request.formats, request.check,
                           request.only.has_value(), call.texts("notes"), cache.get()});
  RunResult result = run_showing_progress(call, request, renewal, saved.get(), cache.get());
  call.err << reuse_line(result);

  const auto fewer = result.unasked.empty() ? std::nullopt : std::optional(result.asked_for());
  const std::vector<ExperimentResult>& asked_for = fewer ? *fewer : result.experiments;
  hand_over(call, asked_for);
  std::string summary = report::summary_of(asked_for);
  std::string json = call.has("json") ? report::json_of(asked_for) : "";
  bool holds_all = result.passed();
  const auto write = [&] {
    if (request.junit) report::write_file(*request.junit, report::junit_of(asked_for));
    if (!request.check && !request.publish) return;
    const auto for_json = call.has("json") && call.has("notes") ? asked_for : std::vector<ExperimentResult>();
    report::Renewal::Outcome outcome = renewal.finish(std::move(result.experiments));
    if (saved) call.err << saved->finish(outcome.is_whole);
    if (cache) cache->finish(outcome.is_whole && !request.only);
    summary += outcome.summary + (request.publish ? report_line(request.directory) : "");
    if (call.has("json") && !outcome.json.empty()) json = std::move(outcome.json);
    if (call.has("json") && !outcome.faults.empty())
      json = report::json_with_faults(for_json, outcome.faults);
    holds_all = holds_all && outcome.up_to_date && outcome.faults.empty();
  };
  write_and_print(write, [&] {
    call.out << json;
    summary_stream(call) << summary;
  });
  return holds_all ? holds : does_not_hold;
}

Status run(const Invocation& call) {
  const Request request = read_request(call);
  if (!call.has("watch")) return run_once(call, request);
  if (call.cluster != nullptr || call.host != nullptr)
    fail("--watch needs a process of its own; give it on the command line, without mpirun");
  watch(call, request.directory, [&] { return run_once(call, request); });
}

}  // namespace

Command run_command() {
  return {
      .name = "run",
      .operands = "PATH...",
      .summary = "Check the claims of experiment files, or of all below a folder, and write the report.",
      .example = "mixwell run experiments --only 'metropolis/*'",
      .options =
          {{"out", "DIR", "write the report here; other experiments keep their pages (default: reports)"},
           {"only", "GLOB", "check only the claims whose ids match; writes a report only with --out"},
           {"also", "FORMATS",
            "also write a site (html), figures as pdf, png, slide, paper or column, and tables as latex or "
            "csv",
            true},
           {"notes", "FILE...",
            "renew the marked values, tables and figures in these notes, and find the claims' quotes there",
            true, could_be_notes},
           {"junit", "FILE", "also write the verdicts as JUnit XML"},
           {"check", "", "write nothing; fail if the report in DIR or the notes are out of date"},
           {"fresh", "", "run every experiment and draw every figure, even if nothing has changed"},
           {"watch", "", "run again whenever a file changes, until Ctrl-C"},
           {"seed", "N", "derive all random streams from N (default: 1)"}},
      .run = run,
      .uses_ranks = true};
}

}  // namespace mixwell::cli
