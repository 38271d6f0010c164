#include "verification/experiment/experiment.h"

#include <fnmatch.h>

#include "verification/experiment/execute/replicate.h"
#include "verification/resources.h"

namespace mixwell {

bool selects(const std::string& pattern, const std::string& id) {
  return pattern == id || fnmatch(pattern.c_str(), id.c_str(), 0) == 0 ||
         fnmatch((pattern + ".*").c_str(), id.c_str(), 0) == 0;
}

Experiment::Experiment(Definition definition, const Registry& registry, Options options)
    : definition_(std::move(definition)),
      options_(std::move(options)),
      names_(definition_, registry),
      elements_(definition_, names_),
      words_(definition_, names_) {
  std::set<std::string> said{definition_.title};
  for (const ClaimDefinition& written : definition_.claims) {
    Claim claim(written, names_);
    names_of_cases_[written.id] = elements_.of_claim(written);
    if (!selects(options_.only, written.id) && !options_.also.contains(written.id)) continue;
    std::set<const models::Run*> runs = runs_behind(claim);
    const auto counts = [&](const models::Run* run) { return options_.resting_on(*run); };
    if (options_.resting_on && std::ranges::none_of(runs, counts)) continue;
    runs_.merge(runs);
    said.insert(written.says);
    claims_.push_back(std::move(claim));
  }
  for (const auto& [name, field] : definition_.tables) tables_.emplace_back(name, field, names_, elements_);
  for (const auto& [name, field] : definition_.figures) figures_.emplace_back(name, field, names_, elements_);
  if (!options_.views) words_.keep_only(options_.words ? said : std::set<std::string>());
  if (is_chosen()) check_memory();
}

bool Experiment::is_chosen() const {
  return !claims_.empty() || (definition_.claims.empty() && options_.views && options_.only == "*");
}

std::set<const models::Run*> Experiment::runs_behind(const Claim& claim) {
  Values quantities;
  claim.add_undecided(quantities);
  std::set<const models::Run*> runs;
  for (const Measure* measure : measures_behind(names_, quantities)) {
    const Values needs = formula::dependencies({measure->in_replicate});
    for (const auto& run : names_.runs_at(measure->point)) {
      if (std::ranges::any_of(needs, [&](Value node) { return run->stores(node); })) runs.insert(run.get());
    }
  }
  return runs;
}

std::vector<std::string> Experiment::requests() {
  std::vector<std::string> requests;
  for (const Claim& claim : claims_) {
    if (auto request = claim.request_for_range(names_)) requests.push_back(std::move(*request));
  }
  return requests;
}

double Experiment::work() const {
  constexpr std::size_t overhead_of_a_batch = 200;
  double total = 0;
  for (const models::Run* run : runs_) {
    const models::Lengths& lengths = run->lengths();
    total += static_cast<double>(lengths.chains * run->model().state_size() +
                                 run->batches() * overhead_of_a_batch) *
             static_cast<double>(lengths.warmup + lengths.draws * lengths.thin);
  }
  return total;
}

Values Experiment::undecided() const {
  Values quantities;
  for (const Claim& claim : claims_) claim.add_undecided(quantities);
  return quantities;
}

Values Experiment::shown() const {
  Values quantities;
  words_.add_quantities(quantities);
  if (!options_.views) return quantities;
  for (const TableView& table : tables_) table.add_quantities(quantities);
  for (const FigureView& figure : figures_) figure.add_quantities(quantities);
  return quantities;
}

void Experiment::check_memory() {
  std::map<Point, Values> wanted;
  double kept = 0;
  for (const auto& [quantities, replicates] :
       {std::pair(undecided(), replicate_counts.back()), std::pair(shown(), definition_.replicates)}) {
    for (const Measure* measure : measures_behind(names_, quantities)) {
      wanted[measure->point].push_back(measure->in_replicate);
      // The measure's replicates, and as many pseudo-values.
      kept += 2.0 * sizeof(double) *
              static_cast<double>(measure->in_replicate->size * (measure->average->random ? replicates : 1));
    }
  }
  if (options_.views) {
    for (const FigureView& figure : figures_) figure.add_draws(wanted);
  }
  constexpr double gigabyte = 1e9;
  const double memory = usable_memory();
  for (const auto& [point, values] : wanted) {
    const ReplicatePlan plan(names_, definition_, point, values);
    bytes_ = std::max(bytes_, plan.bytes());
    timed_ = timed_ || plan.is_timed();
    if (bytes_ <= memory) continue;
    fail(
        "{}: {}: one replicate needs {:.3g} GB of memory, but {:.3g} GB can be had; lower 'chains' or "
        "'draws', raise "
        "'thin' in place of 'draws', or 'record' only what the measures need",
        definition_.file, plan.largest_part(), bytes_ / gigabyte, memory / gigabyte);
  }
  if (kept > memory) {
    fail(
        "{}: measures: their replicates could need {:.3g} GB of memory, but {:.3g} GB can be had; reduce the "
        "draws in "
        "the measures, as with mean(...)",
        definition_.file, kept / gigabyte, memory / gigabyte);
  }
}

ExperimentResult Experiment::run(std::size_t workers, const Monitor& monitor) {
  Evidence evidence(names_, definition_, options_.seed, workers, options_.sharing);
  for (const std::size_t replicates : replicate_counts) {
    if (replicates < definition_.replicates) continue;
    Values needed = undecided();
    if (replicates == definition_.replicates) std::ranges::copy(shown(), std::back_inserter(needed));
    if (needed.empty() || replicates > std::max(options_.most_replicates, definition_.replicates)) break;
    monitor.report({fmt::format("{}, {} replicates", name(), replicates)});
    evidence.extend(needed, replicates, monitor);
    for (Claim& claim : claims_) claim.judge_undecided(evidence);
    const auto is_refuted = [](const Claim& claim) { return claim.result().verdict == Verdict::refuted; };
    if (options_.until_refuted && std::ranges::any_of(claims_, is_refuted)) break;
  }
  ExperimentResult result{.name = definition_.name,
                          .file = definition_.file,
                          .title = definition_.title,
                          .setup = definition_.setup,
                          .remarks = names_.graph().remarks(),
                          .seed = options_.seed};
  for (const Claim& claim : claims_) {
    ClaimResult& checked = result.claims.emplace_back(claim.result());
    const AxisNames& named = names_of_cases_.at(checked.id);
    for (Case& each : checked.cases) each.element_name = name_at(named, each.element);
    if (options_.weaknesses && checked.verdict == Verdict::confirmed && checked.passed())
      checked.weakness = claim.weakness(evidence, names_);
  }
  Estimator estimator(evidence, names_);
  if (options_.views) add_views(estimator, result);
  words_.fill_in(estimator, result);
  return result;
}

void Experiment::add_views(Estimator& estimator, ExperimentResult& result) const {
  result.interactive = definition_.interactive;
  for (std::size_t i = 0; i < claims_.size(); ++i) {
    ClaimResult& claim = result.claims[i];
    claim.estimates = claims_[i].estimates(estimator);
    for (std::size_t j = 0; j < claim.estimates.size(); ++j)
      claim.cases[j].estimate.value = claim.estimates[j].value;
  }
  for (const FigureView& figure : figures_) result.figures.push_back(figure.result(estimator));
  for (const TableView& table : tables_) result.tables.push_back(table.result(estimator));
}

}  // namespace mixwell
