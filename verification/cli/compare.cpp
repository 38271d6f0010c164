#include <fmt/format.h>

#include <ostream>

#include "verification/cli/commands.h"
#include "verification/cli/generated.h"
#include "verification/cli/output.h"
#include "verification/comparison/outputs.h"
#include "verification/experiment/execute/saved_work.h"

namespace mixwell::cli {
namespace {

using namespace comparison;

bool has_failed(const Entry& entry) { return !entry.error.empty(); }

Settings settings_of(const Invocation& call) {
  const Settings settings{.seed = call.whole_number("seed").value_or(1),
                          .chains = call.whole_number("chains", 1).value_or(4),
                          .warmup = call.whole_number("warmup").value_or(1000),
                          .replicates = call.whole_number("replicates").value_or(replicate_counts.front()),
                          .budget = call.whole_number("budget", 100),
                          .timed = call.has("time")};
  if (std::ranges::count(replicate_counts, settings.replicates) == 0)
    fail("--replicates takes one of {}", fmt::join(replicate_counts, ", "));
  return settings;
}

/// Where an experiment throws, each of its samplers is run alone to find the culprits, and then the rest
/// together.
std::vector<Findings> hold(std::vector<Contest>& contests, const Settings& settings, const Invocation& call,
                           const Experiment::Options& options) {
  const auto run = [&](const std::vector<Contest>& some) {
    std::vector<Generated> experiments;
    for (const Contest& each : some) {
      if (!std::ranges::all_of(each.entries, has_failed))
        experiments.push_back({each.target->name, experiment_of(each, settings)});
    }
    return run_generated(experiments, call, options);
  };
  GeneratedRun all = run(contests);
  std::vector<Findings> findings;
  for (Contest& contest : contests) {
    const std::string& name = contest.target->name;
    if (all.errors.contains(name)) {
      for (Entry& entry : contest.entries) {
        if (!has_failed(entry)) entry.error = run({{contest.target, contest.budget, {entry}}}).errors[name];
      }
      GeneratedRun rest = run({contest});
      if (!rest.errors.empty()) throw Error(rest.errors[name]);
      std::ranges::move(rest.results, std::back_inserter(all.results));
    }
    const auto result = std::ranges::find(all.results, name, &ExperimentResult::name);
    findings.push_back(findings_of(contest, result == all.results.end() ? nullptr : &*result));
  }
  return findings;
}

Status compare(const Invocation& call) {
  const Settings settings = settings_of(call);
  const auto directory = call.text("out");
  report::ExtraFormats formats = formats_of(call);
  if (call.has("also") && !directory) fail("there is no report for --also to add to; give --out DIR");
  const auto samplers =
      read_entrants(call.has("sampler") ? call.texts("sampler")
                                        : std::vector<std::string>{"random_walk", "mala", "hmc", "nuts"});
  const auto targets = read_problems(call.texts("target"), call.texts("data"), call.texts("reference"));
  if (directory) require_report(*directory, formats);
  const auto saved = directory ? std::make_unique<SavedWork>(*directory) : nullptr;
  std::vector<Contest> contests = [&] {
    report::ProgressLine progress(call.err, targets.size() * samplers.size(), "trial runs");
    return plan(targets, samplers, settings, call.registry, [&] { progress.advance(); });
  }();
  const auto findings =
      hold(contests, settings, call,
           {.seed = settings.seed, .sharing = {call.cluster, saved.get()}, .verdict_tables = true});

  std::vector<Generated> experiments;
  bool any_failed = false;
  for (std::size_t i = 0; i < contests.size(); ++i) {
    any_failed = any_failed || std::ranges::any_of(findings[i].standings, &Standing::failed);
    if (!std::ranges::all_of(findings[i].standings, &Standing::failed))
      experiments.push_back({targets[i].name, experiment_of(contests[i], settings, findings[i].wins())});
  }
  std::string summary = summary_of(findings);
  if (experiments.empty()) fail("no sampler could run\n{}", summary);
  const auto write = [&] {
    if (!directory) return;
    report::Directory place(*directory, report::Turn::To::write);
    formats.earlier = &place.files();
    report::Folder folder = report_of(findings, settings, formats);
    save(experiments, folder);
    folder.publish(place);
    call.err << saved->finish();
    summary += report_line(*directory);
  };
  write_and_print(write, call, summary, [&] { return json_of(findings, settings); });
  return any_failed ? does_not_hold : holds;
}

}  // namespace

Command compare_command() {
  return {
      .name = "compare",
      .summary = "Rank samplers on targets with known moments, from the same starts and on the same budget.",
      .example = "mixwell compare --sampler nuts hmc:leapfrogs=4,16 --target banana --out comparison",
      .options =
          {{"sampler", "SAMPLER",
            "kinds, files or JSON text, each perhaps with :KEY=A,B (default: random_walk mala hmc nuts)",
            true},
           {"target", "MODEL", "model files or built-in targets (default: all the built-in ones)", true},
           {"data", "FILE", "data for each --target", true},
           {"reference", "FILE", "true moments for each --target (default: MODEL.reference.json)", true},
           {"out", "DIR", "write a report here, with the experiments that replay it"},
           {"also", "FORMATS", "also write figures as pdf or png", true},
           {"time", "", "also measure ESS per second, which differs from run to run"},
           {"budget", "N",
            "gradients for each chain after warm-up (default: enough for 1000 draws of any sampler)"},
           {"warmup", "N", "iterations of warm-up (default: 1000)"},
           {"chains", "N", "chains in one replicate (default: 4)"},
           {"replicates", "N", "32 (default), 64, ... or 1024; more give narrower intervals"},
           {"seed", "N", "derive all random streams from N (default: 1)"}},
      .run = compare};
}

}  // namespace mixwell::cli
