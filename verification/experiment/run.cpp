#include "verification/experiment/run.h"

#include "verification/experiment/reuse.h"
#include "verification/parallel.h"

namespace mixwell {
namespace {

std::set<std::string> unasked_claims(const std::vector<Definition>& definitions, const RunOptions& options) {
  const auto is_chosen = [&](const ClaimDefinition& claim) { return selects(options.only, claim.id); };
  std::set<std::string> ids;
  for (const Definition& definition : definitions) {
    if (!options.also || std::ranges::none_of(definition.claims, is_chosen)) continue;
    for (const ClaimDefinition& claim : definition.claims) {
      if (!is_chosen(claim) && options.also(definition, claim.id)) ids.insert(claim.id);
    }
  }
  return ids;
}

/// Says what the authors had better add, and what all that is compiled will cost.
void announce(const std::vector<Definition>& definitions, const Experiments& experiments,
              const std::vector<std::string>& requests, const RunOptions& options) {
  if (options.on_note) std::ranges::for_each(requests, options.on_note);
  double work = 0;
  for (const auto& experiment : experiments) work += experiment->work();
  if (options.on_compiled) options.on_compiled(definitions, work);
}

/// An experiment of a run that has a cache: its findings are from there, or else it is compiled.
struct Candidate {
  std::optional<Reuse> reuse;
  Findings findings;
  bool is_reused = false;
  std::atomic<bool> is_unrepeatable = false;
  std::shared_ptr<const Registry> registry;
};

RunResult run_changed(const std::vector<Definition>& definitions, const Registry& registry,
                      const Experiment::Options& each_options, const RunOptions& options,
                      const Monitor& monitor) {
  const OwnKinds own_kinds(registry);
  std::vector<Candidate> candidates(definitions.size());
  Experiments experiments(definitions.size());
  for_each_index(definitions.size(), [&](std::size_t i) {
    Candidate& each = candidates[i];
    if (auto earlier = each.reuse.emplace(definitions[i], options.seed, *options.cache).find()) {
      each.findings = std::move(*earlier);
      each.is_reused = true;
      return;
    }
    each.registry = own_kinds.noting_use(each.is_unrepeatable);
    experiments[i] = std::make_unique<Experiment>(definitions[i], *each.registry, each_options);
    each.findings.requests = experiments[i]->requests();
    if (experiments[i]->is_timed()) each.is_unrepeatable = true;
  });
  RunResult result{.reused = std::erase(experiments, nullptr)};
  std::vector<std::string> requests;
  for (const Candidate& each : candidates)
    std::ranges::copy(each.findings.requests, std::back_inserter(requests));
  announce(definitions, experiments, requests, options);

  std::vector<ExperimentResult> fresh = run_all(std::move(experiments), monitor);
  auto next = fresh.begin();
  for (Candidate& each : candidates) {
    result.experiments.push_back(std::move(each.is_reused ? each.findings.result : *next++));
    if (!each.is_reused && !each.is_unrepeatable)
      each.reuse.value().keep(each.findings.requests, result.experiments.back());
  }
  return result;
}

}  // namespace

std::vector<ExperimentResult> RunResult::asked_for() const {
  std::vector<ExperimentResult> results = experiments;
  for (ExperimentResult& result : results)
    std::erase_if(result.claims, [&](const ClaimResult& claim) { return unasked.contains(claim.id); });
  return results;
}

bool RunResult::passed() const {
  const auto is_fine = [&](const ClaimResult& claim) { return claim.passed() || unasked.contains(claim.id); };
  return std::ranges::all_of(
      experiments, [&](const ExperimentResult& each) { return std::ranges::all_of(each.claims, is_fine); });
}

RunResult run_experiments(const RunOptions& options, const Registry& registry, const Monitor& monitor) {
  monitor.report({"compiling the experiments"});
  const std::vector<Definition> definitions =
      read_experiments(options.paths, registry, options.on_note, monitor);
  RunResult result{.unasked = unasked_claims(definitions, options)};
  const Experiment::Options each_options{.seed = options.seed,
                                         .only = options.only,
                                         .views = options.views,
                                         .weaknesses = true,
                                         .sharing = options.sharing,
                                         .also = result.unasked,
                                         .words = true};
  if (options.cache != nullptr && options.views && options.only == "*")
    return run_changed(definitions, registry, each_options, options, monitor);
  Experiments experiments = compile_chosen(definitions, registry, each_options);
  std::vector<std::string> requests;
  for (const auto& experiment : experiments) {
    if (options.on_note) std::ranges::move(experiment->requests(), std::back_inserter(requests));
  }
  announce(definitions, experiments, requests, options);
  result.experiments = run_all(std::move(experiments), monitor);
  return result;
}

}  // namespace mixwell
