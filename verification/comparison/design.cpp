#include "verification/comparison/design.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "verification/experiment/execute/tasks.h"
#include "verification/formats/json/json_text.h"
#include "verification/parallel.h"

namespace mixwell::comparison {
namespace {

using Json = nlohmann::ordered_json;

/// Writes an experiment, one sampler after another.
class Writer {
 public:
  Writer(const Problem& target, const Settings& settings) : target_(target), settings_(settings) {
    json_["title"] = "Samplers compared: " + target.title;
    json_["replicates"] = settings.replicates;
    json_["targets"]["compared_target"] = Json::parse(target.json);
    if (target.reference.empty()) {
      compared_ = fmt::format("concat(to_vector({}))", fmt::join(target.parameters, "), to_vector("));
      return;
    }
    std::vector<std::string> names;
    for (const Answer& answer : target.reference) {
      names.push_back(answer.name);
      json_["let"]["reference_mean"].push_back(answer.statistics[0].value().value);
      json_["let"]["reference_sd"].push_back(answer.statistics[1].value().value);
      json_["let"]["reference_kurtosis"].push_back(answer.kurtosis.value_or(3));
    }
    compared_ = fmt::format("([{}] - reference_mean) / reference_sd", fmt::join(names, ", "));
  }

  void add_sampler(const Entry& entry) {
    const std::string& run = entry.sampler->run;
    Json& keys = json_["runs"][run];
    keys["target"] = "compared_target";
    keys["sampler"] = Json::parse(entry.sampler->json);
    keys["chains"] = settings_.chains;
    keys["warmup"] = settings_.warmup;
    keys["draws"] = entry.draws;
    keys["thin"] = entry.thin;
    keys["shared_start"] = true;
    keys["record"]["compared"] = compared_;
    add_measures(entry);
    json_["tables"][run][finite_column] = run + "_finite";
    for (const Measure& measure : measures) {
      if (!has(measure, entry)) continue;
      const std::string value = formula(measure, *entry.sampler);
      json_["tables"][run][column_of(measure)] =
          measure.kind == Measure::Kind::cost ? "log(" + value + ")" : value;
    }
    json_["tables"][moments_table(*entry.sampler)]["value"] = run + "_moments";
    Json& finite =
        add_claim(run + "-finite", entry.sampler->label + " gives only finite draws.", run + "_finite");
    finite["always"] = true;
    finite["trials"] = 32;  // it guards the replicates that are compared
  }

  void add_ratios(const Entry& first, const Entry& second) {
    for (const Measure& measure : measures) {
      if (measure.kind == Measure::Kind::shown || !has(measure, first)) continue;
      json_["tables"][ratios_table(*first.sampler, *second.sampler)][measure.heading] =
          log_ratio(measure, *first.sampler, *second.sampler);
    }
  }

  void add_win(const Win& win) {
    const auto& [winner, loser, measure] = win;
    add_claim(fmt::format("{}-beats-{}.{}", winner->run, loser->run, measure->key),
              fmt::format("{}: {} is better than {}.", measure->heading, winner->label, loser->label),
              measure->kind == Measure::Kind::ess ? log_ratio(*measure, *winner, *loser)
                                                  : log_ratio(*measure, *loser, *winner));
  }

  [[nodiscard]] std::string text() const { return laid_out(json_); }

 private:
  static std::string formula(const Measure& measure, const Entrant& sampler) {
    return fmt::format(fmt::runtime(measure.formula), sampler.run, small_error);
  }

  static std::string log_ratio(const Measure& measure, const Entrant& first, const Entrant& second) {
    return fmt::format("log({}) - log({})", formula(measure, first), formula(measure, second));
  }

  /// Numbers of draws, evenly spaced on a log scale.
  [[nodiscard]] std::string checkpoints(std::size_t draws) const {
    constexpr int steps = 11;
    const double first = std::ceil(32 / static_cast<double>(settings_.chains));  // too few for a small error
    std::vector<long> counts;
    for (int step = 0; step <= steps; ++step)
      counts.push_back(std::lround(
          first * std::pow(static_cast<double>(draws) / first, static_cast<double>(step) / steps)));
    counts.erase(std::unique(counts.begin(), counts.end()), counts.end());
    return fmt::format("[{}]", fmt::join(counts, ", "));
  }

  [[nodiscard]] bool has(const Measure& measure, const Entry& entry) const {
    using enum Measure::Needs;
    return measure.needs == nothing || (measure.needs == reference && !target_.reference.empty()) ||
           (measure.needs == timing && settings_.timed) ||
           (measure.needs == divergences && entry.can_diverge);
  }

  Json& add_claim(const std::string& id, const std::string& says, const std::string& positive) {
    Json& claim = json_["claims"].emplace_back();
    claim["id"] = target_.name + "/" + id;
    claim["says"] = says;
    claim["that"] = positive;
    claim["above"] = 0;
    claim["about"] = "transient";  // samplers are compared at this budget
    return claim;
  }

  void add_measures(const Entry& entry) {
    const std::string& run = entry.sampler->run;
    // A name has no _ of its own, so two runs' measures cannot clash.
    const auto add = [&](const char* name, const char* formula) {
      json_["measures"][run + "_" + name] =
          fmt::format(fmt::runtime(formula), run, settings_.chains, settings_.warmup, entry.thin,
                      checkpoints(entry.draws));
    };
    // An iteration that never calls the target, such as a Gibbs sweep, costs one.
    add("warmup", "sum(fmax({0}.warmup_evaluations, {2}))");
    add("sampling", "sum(fmax({0}.evaluations, {3}))");
    add("bulk", "min(ess_bulk({0}.compared))");
    add("tail", "min(ess_tail({0}.compared))");
    add("square", "min(ess_square({0}.compared))");
    add("least", "min([{0}_bulk, {0}_tail, {0}_square])");
    add("rhat", "max(rhat({0}.compared))");
    add("finite", "all(abs(mean({0}.compared)) < inf)");
    if (entry.can_diverge) add("divergent", "mean({0}.divergent)");
    if (settings_.timed) add("tuning", "sum({0}.warmup_seconds)");
    if (settings_.timed) add("seconds", "sum({0}.seconds)");
    if (target_.reference.empty()) return add("moments", "concat(mean({0}.compared), mean({0}.compared^2))");
    add("excess", "(mean({0}.compared^2) - 1) / sqrt(reference_kurtosis - 1)");
    add("moments", "concat(mean({0}.compared), {0}_excess, mean({0}_excess))");
    add("error",
        "[max((row - 1)^2 / (reference_kurtosis - 1)) for row in running_mean({0}.compared^2, {4})]");
    add("spent", "{0}_warmup + {1} * {4} * running_mean(fmax({0}.evaluations, {3}), {4})");
    Json& figure = json_["figures"]["error"];
    figure["title"] = "Error against cost: " + target_.name;
    figure["x_label"] = "gradients of all chains, warm-up included";
    figure["y_label"] = std::string("log of the ") + error_label;
    figure["log_x"] = true;
    figure["points"][run]["x"] = run + "_spent";
    figure["points"][run]["y"] = "log(" + run + "_error)";
  }

  const Problem& target_;
  const Settings& settings_;
  std::string compared_;
  Json json_;
};

struct Pilot {
  double cost = 1;  // of an iteration
  double time = 1;  // iterations for each effective draw, by the kindest of the three kinds of ESS
};

Pilot run_pilot(const Problem& target, Entry& entry, const Settings& settings, const Registry& registry) {
  entry.draws = 400;
  const std::string& run = entry.sampler->run;
  const Field file = Field::parse(experiment_of({&target, 0, {entry}}, settings), "trial on " + target.name);
  const Definition definition = read_definition(file, run, registry);
  Names names(definition, registry);
  entry.can_diverge = static_cast<bool>(names.runs_at({})[0]->statistic("divergent"));
  Values wanted;
  for (const char* name : {"_finite", "_sampling", "_bulk", "_tail", "_square"})
    wanted.push_back(names.compile(Formula(run + name, ""), Stage::replicate, {}));
  const ReplicatePlan plan(names, definition, {}, wanted);
  Replicator replicator(plan);
  const auto values = replicator.run(seed_of(definition, settings.seed), 0);
  if (values[0] != 1) throw Error(not_finite);
  const auto iterations = static_cast<double>(entry.draws * settings.chains);
  return {values[1] / iterations,
          iterations / std::fmax(std::fmax(values[2], values[3]), std::fmax(values[4], 1))};
}

void share_budget(Contest& contest, std::span<const Pilot> pilots, const Settings& settings) {
  constexpr double usual_draws = 1000;
  constexpr double fewest_draws = 100;
  const double dearest = std::ranges::max(pilots, {}, &Pilot::cost).cost;
  const double usual = std::clamp(std::ceil(dearest / 10) * 10 * usual_draws, 1e4, 1e5);
  contest.budget = settings.budget.value_or(static_cast<std::size_t>(usual));
  for (std::size_t i = 0; i < pilots.size(); ++i) {
    const double iterations = std::max(static_cast<double>(contest.budget) / pilots[i].cost, fewest_draws);
    // Thinning by a fifth of the autocorrelation time costs about 1% of the ESS, and spares the diagnostics.
    const double thin = std::max(std::floor(std::min(pilots[i].time / 5, iterations / usual_draws)), 1.0);
    contest.entries[i].thin = static_cast<std::size_t>(thin);
    contest.entries[i].draws = std::lround(iterations / thin);
  }
}

}  // namespace

std::vector<Contest> plan(const std::vector<Problem>& targets, const std::vector<Entrant>& samplers,
                          const Settings& settings, const Registry& registry,
                          const std::function<void()>& on_trial) {
  std::vector<Contest> contests(targets.size());
  for_each_index(targets.size(), [&](std::size_t t) {
    Contest& contest = contests[t] = {&targets[t]};
    for (const Entrant& sampler : samplers)
      contest.entries.push_back({.sampler = &sampler, .error = sampler.error});
    std::vector<Pilot> pilots(samplers.size());
    for_each_index(samplers.size(), [&](std::size_t s) {
      Entry& entry = contest.entries[s];
      try {
        if (entry.error.empty()) pilots[s] = run_pilot(targets[t], entry, settings, registry);
      } catch (const std::exception& error) {
        entry.error = error.what();
      } catch (...) {
        entry.error = "it threw something that is no std::exception";
      }
      on_trial();
    });
    share_budget(contest, pilots, settings);
  });
  return contests;
}

std::string experiment_of(const Contest& contest, const Settings& settings, const std::vector<Win>& wins) {
  std::vector<Entry> entries = contest.entries;
  std::erase_if(entries, [](const Entry& entry) { return !entry.error.empty(); });
  Writer writer(*contest.target, settings);
  for (const Entry& entry : entries) writer.add_sampler(entry);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    for (std::size_t j = i + 1; j < entries.size(); ++j) writer.add_ratios(entries[i], entries[j]);
  }
  for (const Win& win : wins) writer.add_win(win);
  return writer.text();
}

std::string column_of(const Measure& measure) {
  return fmt::format("{}{}", measure.heading, measure.kind == Measure::Kind::cost ? " (log)" : "");
}

std::string moments_table(const Entrant& sampler) { return "Moments of " + sampler.run; }

std::string ratios_table(const Entrant& first, const Entrant& second) {
  return fmt::format("Log ratios of {} to {}", first.run, second.run);
}

}  // namespace mixwell::comparison
