// A comparison as an experiment that anyone can run again.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "verification/comparison/in_force.h"
#include "verification/experiment/define/passages.h"
#include "verification/formats/json/json_text.h"
#include "verification/formats/models/compiled_target.h"
#include "verification/report/comparison/outputs.h"

namespace mixwell::comparison {
namespace {

using Json = nlohmann::ordered_json;

/// The measure that holds an amount is the run's name and this. None has a _, so two runs' cannot clash.
const char* suffix_of(double Observation::*amount) {
  using O = Observation;
  constexpr std::array<std::pair<double O::*, const char*>, 14> suffixes{
      {{&O::warmup_cost, "warmup"},
       {&O::sampling_cost, "sampling"},
       {&O::cost, "cost"},
       {&O::warmup_seconds, "tuning"},
       {&O::sampling_seconds, "drawing"},
       {&O::seconds, "seconds"},
       {&O::ess_bulk, "bulk"},
       {&O::ess_tail, "tail"},
       {&O::ess_square, "square"},
       {&O::ess_least, "least"},
       {&O::rhat, "rhat"},
       {&O::divergent, "divergent"},
       {&O::cost_to_small_error, "reached"},
       {&O::final_error, "final"}}};
  return std::ranges::find(suffixes, amount, [](const auto& each) { return each.first; })->second;
}

class ReplayWriter {
 public:
  ReplayWriter(const Comparison& result, const Problem& target) : result_(result), target_(target) {
    json_["title"] = without_values("Samplers compared: " + target.title);
    json_["replicates"] = result.settings.replicates;
    json_["targets"][compared_target] =
        target.model.external
            ? compiled_target(Field::parse(target.files.model.bytes, target.files.model.name),
                              data_for(target.files))
            : mixwell::json_of(target.model);
    for (const Answer& answer : target.reference) {
      json_["let"]["reference_mean"].push_back(mean_in(answer).value);
      json_["let"]["reference_sd"].push_back(sd_in(answer).value);
      json_["let"]["reference_kurtosis"].push_back(kurtosis_of(answer));
    }
  }

  void add_sampler(const Standing& standing) {
    const Entrant& sampler = result_.samplers[standing.sampler];
    Json& keys = json_["runs"][sampler.run];
    keys["target"] = compared_target;
    keys["sampler"] = sampler.keys.value().json();
    if (standing.facts.took_common_metric)
      keys["sampler"]["metric"] = name_of(result_.settings.metric.value());
    for (const std::size_t place : standing.facts.updates_with_common_metric)
      keys["sampler"]["updates"][place]["metric"] = name_of(result_.settings.metric.value());
    keys["chains"] = standing.lengths.chains;
    keys["warmup"] = standing.lengths.warmup;
    keys["draws"] = standing.lengths.draws;
    keys["thin"] = standing.lengths.thin;
    keys["shared_start"] = true;
    keys["record"]["compared"] = compared_variables();
    add_measures(standing);
    for (const auto& [criterion, score] : standing.scores) add_to_table(sampler.run, *criterion);
    Json& finite = add_claim(sampler.run + "-finite", sampler.label + " gives only finite draws.",
                             sampler.run + "_finite");
    finite["always"] = true;
    finite["trials"] = result_.settings.replicates;
  }

  void add_win(const Win& win) {
    const Entrant& winner = result_.samplers[win.winner];
    const Entrant& loser = result_.samplers[win.loser];
    const Criterion& criterion = *win.criterion;
    const std::string name = fmt::format("advantage{}", ++wins_);
    json_["measures"][name] = criterion.kind == Criterion::Kind::ess
                                  ? fmt::format("log({}) - log({})", formula_of(criterion, winner.run),
                                                formula_of(criterion, loser.run))
                                  : fmt::format(
                                        "log(fmin({1}_reached, fmin({0}_cost, {1}_cost)) / fmin({0}_reached, "
                                        "fmin({0}_cost, {1}_cost)))",
                                        winner.run, loser.run);
    json_["tables"][fmt::format("Log ratios by which {} beats {}", winner.run, loser.run)]
         [criterion.heading] = name;
    if (!win.confirmed) return;
    add_claim(fmt::format("{}-beats-{}.{}", winner.run, loser.run, criterion.key),
              fmt::format("{}: {} is better than {}.", criterion.heading, winner.label, loser.label), name);
  }

  [[nodiscard]] std::string text() const { return laid_out(json_) + '\n'; }

 private:
  static std::string formula_of(const Criterion& criterion, const std::string& run) {
    const std::string amount = fmt::format("{}_{}", run, suffix_of(criterion.amount));
    return criterion.per == nullptr ? amount
                                    : fmt::format("{} / {}_{}", amount, run, suffix_of(criterion.per));
  }

  [[nodiscard]] std::string compared_variables() const {
    const std::span<const std::string> all = target_.variables;
    const std::size_t known = target_.reference.size();
    std::string standardised =
        fmt::format("([{}] - reference_mean) / reference_sd", fmt::join(all.first(known), ", "));
    if (known == all.size()) return standardised;
    std::string others = fmt::format("[{}]", fmt::join(all.subspan(known), ", "));
    if (known > 0) return fmt::format("concat({}, {})", standardised, others);
    if (!target_.compares_state()) return others;
    std::vector<std::string> names;
    for (const auto& parameter : target_.model.parameters) names.push_back(parameter.name);
    return fmt::format("concat(to_vector({}))", fmt::join(names, "), to_vector("));
  }

  /// An experiment averages its measures, so it can show no median of costs.
  void add_to_table(const std::string& run, const Criterion& criterion) {
    if (criterion.kind == Criterion::Kind::cost) return;
    std::string shown = formula_of(criterion, run);
    if (criterion.kind == Criterion::Kind::ess) {
      const std::string name = fmt::format("{}_log{}", run, &criterion - criteria.data() + 1);
      json_["measures"][name] = "log(" + shown + ")";
      shown = "exp(" + name + ")";
    }
    json_["tables"][run][criterion.heading] = shown;
  }

  Json& add_claim(const std::string& id, const std::string& says, const std::string& positive) {
    Json& claim = json_["claims"].emplace_back();
    claim["id"] = target_.name + "/" + id;
    claim["says"] = without_values(says);
    claim["that"] = positive;
    claim["above"] = 0;
    claim["about"] = "transient";  // samplers are compared at this budget
    return claim;
  }

  void add_measures(const Standing& standing) {
    const std::string& run = result_.samplers[standing.sampler].run;
    const models::Lengths& lengths = standing.lengths;
    const std::string counts = fmt::format("[{}]", fmt::join(checkpoints(lengths), ", "));
    const auto add = [&](const char* name, const char* formula) {
      json_["measures"][run + "_" + name] = fmt::format(
          fmt::runtime(formula), run, fmt::arg("chains", lengths.chains), fmt::arg("warmup", lengths.warmup),
          fmt::arg("thin", lengths.thin), fmt::arg("counts", counts), fmt::arg("small", small_error),
          fmt::arg("known", target_.reference.size()),
          fmt::arg("kind", standing.facts.population ? "_population" : ""));
    };
    add("warmup", "sum(fmax({0}.warmup_evaluations, {warmup}))");
    add("sampling", "sum(fmax({0}.evaluations, {thin}))");
    add("cost", "{0}_warmup + {0}_sampling");
    add("bulk", "min(ess_bulk{kind}({0}.compared))");
    add("tail", "min(ess_tail{kind}({0}.compared))");
    add("square", "min(ess_square{kind}({0}.compared))");
    add("least", "min([{0}_bulk, {0}_tail, {0}_square])");
    add("rhat", "max(rhat({0}.compared))");
    add("finite", "all(abs(mean({0}.compared)) < inf)");
    if (standing.facts.can_diverge) add("divergent", "mean({0}.divergent)");
    if (result_.settings.timed) {
      add("tuning", "sum({0}.warmup_seconds)");
      add("drawing", "sum({0}.seconds)");
      add("seconds", "{0}_tuning + {0}_drawing");
    }
    if (!target_.has_reference()) return;
    add("error",
        "fmax([max(row[:{known}]^2) for row in running_mean({0}.compared, {counts})], "
        "[max((row[:{known}] - 1)^2 / (reference_kurtosis - 1)) for row in running_mean({0}.compared^2, "
        "{counts})])");
    add("spent", "{0}_warmup + {chains} * {counts} * running_mean(fmax({0}.evaluations, {thin}), {counts})");
    add("final", "{0}_error[size({0}_error)]");
    add("reached", "cost_to_reach({0}_spent, {0}_error, {small})");
    Json& figure = json_["figures"]["error"];
    figure["title"] = without_values("Error against cost: " + target_.name);
    figure["x_label"] = "gradients of all chains, warm-up included";
    figure["y_label"] = "worst squared error";
    figure["log_x"] = true;
    figure["log_y"] = true;
    figure["points"][run]["x"] = run + "_spent";
    figure["points"][run]["y"] = run + "_error";
  }

  const Comparison& result_;
  const Problem& target_;
  Json json_;
  std::size_t wins_ = 0;
};

}  // namespace

std::string replay_of(const Comparison& result, const Findings& findings) {
  ReplayWriter writer(result, findings.target);
  for (std::size_t sampler = 0; sampler < result.samplers.size(); ++sampler) {
    if (!findings.of(sampler).failed()) writer.add_sampler(findings.of(sampler));
  }
  for (const Win& win : findings.wins()) writer.add_win(win);
  return writer.text();
}

}  // namespace mixwell::comparison
