#include "verification/invariance/invariance.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "mixwell/models/library.h"
#include "verification/experiment/define/rule.h"
#include "verification/formats/json/json_text.h"
#include "verification/invariance/quantities.h"

namespace mixwell {
namespace {

using Json = nlohmann::ordered_json;

// Even if a sampler hardly moves, a replicate's error is then at most 2.7 tolerances. By the last look that
// leaves a true claim undecided less than once in 10^8 runs.
constexpr double usual_starts = 6144;
constexpr double most_starts_in_a_chain = 192;  // fewer chains spend less on warm-up, but fill no batch
constexpr std::size_t warmup = 200;
constexpr double least_travel = 1e-4;

models::ModelDefinition with_simulated_data(models::ModelDefinition model, const ExactDraws& exact,
                                            const std::string& place) {
  model.record.clear();
  for (const auto& statement : exact.statements) {
    if (statement.simulated_type.empty()) continue;
    std::erase_if(model.let, [&](const formula::NamedFormula& each) { return each.name == statement.name; });
    model.parameters.push_back({statement.name, {statement.simulated_type, place}});
  }
  return model;
}

/// Keeps generic kernels away from the simulated data.
void confine(Json& sampler, const std::vector<std::string>& parameters) {
  if (!sampler.is_object()) return;
  if (!sampler.contains("updates")) {
    sampler.emplace("on", parameters);
  } else if (Json& updates = sampler["updates"]; updates.is_array()) {
    for (Json& update : updates) confine(update, parameters);
  } else {
    confine(updates, parameters);
  }
}

std::vector<std::string> parameters_moved(const Field& sampler, const models::Model& model) {
  std::vector<std::string> names;
  if (const auto on = sampler.find("on"); on && !on->items().empty()) {
    for (const Field& item : on->items())
      names.push_back(
          model.variables()[at_place(item.place(), [&] { return model.variable_index(item.text()); })].name);
  } else {
    for (const models::StateVariable& parameter : model.variables()) names.push_back(parameter.name);
  }
  return names;
}

/// Each replicate already holds thousands of independent starts.
void make_identity(Json& claim) {
  claim["always"] = true;
  claim["trials"] = replicate_counts.front();
}

/// Builds the experiment's JSON, a quantity at a time.
class Writer {
 public:
  Writer(const InvarianceTest& test, const std::string& name, Json model, Json sampler,
         const ExactDraws& exact)
      : name_(name), tolerance_(test.tolerance) {
    constexpr std::size_t stretch = InvarianceTest::draws_after_start;
    json_["title"] = "Does the sampler keep the target? " + name;
    json_["text"] = fmt::format(
        "Chains start from exact draws of the target, and take new ones after every {} transitions. If the "
        "sampler keeps the target, each draw is then exact too, however slowly it mixes. The claims compare "
        "statistics of these draws with those of exact ones, in units of each statistic's standard "
        "deviation.",
        stretch * test.thin);
    json_["targets"]["model"] = std::move(model);

    Json run;
    run["target"] = "model";
    run["sampler"] = std::move(sampler);
    const double scale = InvarianceTest::usual_tolerance / test.tolerance;
    const double starts = usual_starts * scale * scale;
    const auto chains = static_cast<std::size_t>(std::ceil(starts / most_starts_in_a_chain));
    const auto starts_in_a_chain = static_cast<std::size_t>(std::ceil(starts / static_cast<double>(chains)));
    run["chains"] = chains;
    run["warmup"] = warmup;
    run["draws"] = starts_in_a_chain * stretch;
    run["thin"] = test.thin;
    run["restart"] = stretch;
    std::vector<std::string> terms;
    for (const auto& statement : exact.statements) {
      run["start"][statement.name] = statement.draw;
      terms.push_back(statement.log_density);
    }
    Json& runs = json_["runs"];
    runs["tested"] = run;
    runs["tested"]["record"]["is_supported"] = fmt::format("abs({}) < inf", fmt::join(terms, " + "));
    run["sampler"] = {{"kind", "steps"}, {"updates", fmt::format("{0} = {0}", exact.statements[0].name)}};
    run["chains"] = chains * stretch;
    run["draws"] = starts_in_a_chain;
    run["restart"] = 1;
    run.erase("warmup");
    run.erase("thin");
    runs["exact"] = std::move(run);

    Json& claim = add_claim(std::string(finite_suffix), "Every draw is a number inside the support.",
                            "supported", "mean(tested.is_supported)");
    claim["equals"] = 1;
    claim["within"] = 0;
    make_identity(claim);
  }

  void add(const Quantity& quantity) {
    const std::string record = fmt::format("quantity_{}", ++count_);
    std::string id = "/" + quantity.label;
    if (!quantity.is_parameter) id = "/log-density-of-" + id.substr(id.rfind(' ') + 1);
    for (const char* run : {"tested", "exact"}) json_["runs"][run]["record"][record] = quantity.formula;
    if (quantity.is_parameter) add_travel(quantity, record, id);

    Json figure = frame(quantity.label);
    for (std::size_t i = 0; i < features.size(); ++i) {
      if (quantity.sds[i] == 0) continue;
      const char* feature = features[i].name;
      const auto of = [&](const char* run) {
        return fmt::format(fmt::runtime(features[i].formula), run + record);
      };
      const std::string measure = fmt::format("{}_{}", feature, count_);
      Json& claim = add_claim(
          id + '.' + feature, fmt::format("The sampler keeps the {} of {}.", feature, quantity.label),
          measure,
          fmt::format("(mean({}) - mean({})) / {:.4g}", of("tested."), of("exact."), quantity.sds[i]));
      claim["equals"] = 0;
      claim["within"] = tolerance_;
      figure["points"][feature] = {{"x", i + 1}, {"y", measure}};
    }
    json_["figures"][id.substr(1)] = std::move(figure);
  }

  [[nodiscard]] std::string text() const { return laid_out(json_); }

 private:
  Json& add_claim(const std::string& id, const std::string& says, const std::string& measure,
                  const std::string& formula) {
    json_["measures"][measure] = formula;
    Json& claim = json_["claims"].emplace_back();
    claim["id"] = name_ + id;
    claim["says"] = says;
    claim["that"] = measure;
    return claim;
  }

  /// One less the correlation with the start: 0 for a chain that stays put, and 1 for one that forgets.
  void add_travel(const Quantity& quantity, const std::string& record, const std::string& id) {
    Json& run = json_["runs"]["tested"];
    run["start"][record + "_at_start"] = quantity.formula;
    run["record"][record + "_travel"] = fmt::format("({0} - {0}_at_start)^2", record);
    Json& claim =
        add_claim(id + std::string(moves_suffix), fmt::format("The sampler moves {}.", quantity.label),
                  fmt::format("travel_{}", count_),
                  fmt::format("mean(tested.{}_travel) / {:.4g}", record, 2 * std::pow(quantity.sds[0], 2)));
    claim["above"] = least_travel;
    make_identity(claim);
  }

  [[nodiscard]] Json frame(const std::string& label) const {
    Json figure;
    figure["title"] = "What the sampler changes in " + label;
    figure["x_label"] = "statistic";
    figure["y_label"] = "change, in standard deviations";
    figure["line"]["tolerance"]["x"] = "[0.5, 4.5, 0 / 0, 0.5, 4.5]";
    figure["line"]["tolerance"]["y"] = fmt::format("{} * [1, 1, 0 / 0, -1, -1]", tolerance_);
    return figure;
  }

  std::string name_;
  double tolerance_;
  std::size_t count_ = 0;
  Json json_;
};

}  // namespace

std::string InvarianceTest::experiment(const TestTarget& target) const {
  if (target.model.external)
    fail("{}: no exact draws can be taken from a compiled model; write it with ~ statements in JSON",
         target.place);
  formula::Graph graph;
  formula::Scope constants(graph, models::library_functions());
  const models::Model model(target.model, constants);
  const ExactDraws exact(model);
  const std::vector<std::string> moved = parameters_moved(sampler, model);
  models::Model joint(with_simulated_data(target.model, exact, target.place), constants);
  Json confined = sampler.json();
  confined.erase("$schema");
  if (joint.state_size() > model.state_size()) confine(confined, moved);

  Writer writer(*this, target.name, json_of(joint.definition()), std::move(confined), exact);
  for (const Quantity& quantity : choose_quantities(joint, exact, moved, target.place)) writer.add(quantity);
  return writer.text();
}

std::vector<TestTarget> revealing_targets() {
  const auto target = [](const std::string& name, const char* type, const char* law) {
    return TestTarget{name, name, {.parameters = {{"x", {type, name}}}, .log_density = {{law, name}}}};
  };
  // None is much narrower than a standard normal, so a step that suits that moves on them all.
  return {target("skew", "positive", "x ~ gamma(2, 1)"),
          target("heavy-tails", "real", "x ~ student_t(3, 0, 1)"),
          target("correlation", "real[2]", "x ~ multi_normal([0, 0], [[5, 4], [4, 5]])"),
          target("boundary", "real", "x ~ exponential(0.2)"),
          target("scales", "real[2]", "x ~ normal(0, [1, 4])")};
}

}  // namespace mixwell
