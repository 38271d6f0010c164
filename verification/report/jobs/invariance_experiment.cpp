#include "verification/report/jobs/invariance_experiment.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "mixwell/formula/distributions/distributions.h"
#include "verification/experiment/define/passages.h"
#include "verification/formats/json/json_text.h"

namespace mixwell::report {
namespace {

using formula::Syntax;
using invariance::Feature;
using invariance::TargetResult;

std::string source_of(const Syntax& node);

std::string source_of_list(const std::vector<Syntax>& nodes) {
  std::vector<std::string> items;
  items.reserve(nodes.size());
  for (const Syntax& node : nodes) items.push_back(source_of(node));
  return fmt::format("{}", fmt::join(items, ", "));
}

bool is_prefix(const Syntax& node) {
  return node.kind == Syntax::Kind::call && (node.text == "-" || node.text == "+" || node.text == "!");
}

std::string source_of_operand(const Syntax& node) {
  using Kind = Syntax::Kind;
  const bool loose =
      is_prefix(node) || node.kind == Kind::chain || node.kind == Kind::choice || node.kind == Kind::range;
  return loose ? '(' + source_of(node) + ')' : source_of(node);
}

std::string source_of(const Syntax& node) {
  using Kind = Syntax::Kind;
  const auto part = [&](std::size_t i) { return source_of_operand(node.children[i]); };
  std::string text;
  switch (node.kind) {
    case Kind::number:
      return fmt::to_string(node.number);
    case Kind::call:
      return is_prefix(node) ? node.text + part(0) : node.text + '(' + source_of_list(node.children) + ')';
    case Kind::chain:
      for (std::size_t i = 0; i < node.children.size(); ++i) text += part(i);
      return text;
    case Kind::infix:
      return ' ' + node.text + ' ' + part(0);
    case Kind::index:
    case Kind::list:
      return '[' + source_of_list(node.children) + ']';
    case Kind::choice:
      return fmt::format("{} ? {} : {}", part(0), part(1), part(2));
    case Kind::range:
      return part(0) + ':' + part(1);
    case Kind::comprehension:
      return fmt::format("[{} for {} in {}]", source_of(node.children[0]), node.text,
                         source_of(node.children[1]));
    default:
      return node.text;
  }
}

std::string source_of_draw(const invariance::Draw& draw) {
  if (!draw.is_statement()) return draw.formula.text();
  const Syntax& law = draw.formula.root().children[1];
  const std::string size = law.text == "lkj_corr_cholesky" ? fmt::format("{}, ", draw.shape.at(0)) : "";
  const std::string text = fmt::format("{}_rng({}{})", law.text, size, source_of_list(law.children));
  if (draw.highest) return fmt::format("min(max({}, {}), {})", text, invariance::Draw::lowest, *draw.highest);
  return draw.folded ? "abs(" + text + ')' : text;
}

std::string source_of_term(const formula::Formula& term) {
  if (term.root().kind != Syntax::Kind::draw) return "sum(" + term.text() + ')';
  const Syntax& law = term.root().children[1];
  const bool discrete =
      formula::find_distribution(law.text).support() == formula::Support::Kind::whole_numbers;
  return fmt::format("sum({}_{}({}{}{}))", law.text, discrete ? "lpmf" : "lpdf",
                     source_of(term.root().children[0]), law.children.empty() ? "" : ", ",
                     source_of_list(law.children));
}

std::string source_of_z(const TargetResult& target, std::size_t index);

std::string source_of_quantity(const TargetResult& target, std::size_t index) {
  const invariance::Quantity& quantity = target.statistics.quantities[index];
  if (quantity.kind == invariance::Quantity::Kind::element) return quantity.label;
  if (quantity.kind == invariance::Quantity::Kind::log_density)
    return source_of_term(target.joint.definition.log_density[quantity.source]);
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < target.statistics.elements; ++i) parts.push_back(source_of_z(target, i));
  return fmt::format("sum([{}])", fmt::join(parts, ", "));
}

std::string source_of_z(const TargetResult& target, std::size_t index) {
  const invariance::Quantity& quantity = target.statistics.quantities[index];
  const int digits = 4 + static_cast<int>(std::log10(1 + std::abs(quantity.centre) / quantity.spread));
  return fmt::format("min(max(({0} {1} {2:.{3}g}) / {4:.4g}, -{5}), {5})", source_of_quantity(target, index),
                     quantity.centre < 0 ? '+' : '-', std::abs(quantity.centre), digits, quantity.spread,
                     invariance::Quantity::cut_off);
}

std::string source_of_statistic(const TargetResult& target, const invariance::Statistic& statistic) {
  const auto feature = static_cast<std::size_t>(statistic.feature);
  if (is_tail(statistic.feature)) {
    const std::size_t tail = feature - static_cast<std::size_t>(Feature::lower_tail);
    return fmt::format("{} {} {}", source_of_quantity(target, statistic.quantity), tail % 2 == 0 ? '<' : '>',
                       target.statistics.quantities[statistic.quantity].tails.at(tail));
  }
  constexpr std::array forms{"{0}", "{0}^2", "abs({0})", "{0} * abs({0})", "",
                             "",    "",      "",         "{0} * {1}",      "abs({0} * {1})"};
  return fmt::format(fmt::runtime(forms.at(feature)), source_of_z(target, statistic.quantity),
                     source_of_z(target, statistic.partner));
}

/// Keeps the sampler away from the simulated data.
void confine(nlohmann::ordered_json& sampler, const std::vector<std::string>& parameters) {
  if (!sampler.is_object()) return;
  if (sampler.value("kind", "") != "gibbs") {
    sampler.emplace("on", parameters);
  } else if (auto& updates = sampler["updates"]; updates.is_array()) {
    for (auto& update : updates) confine(update, parameters);
  } else {
    confine(updates, parameters);
  }
}

nlohmann::ordered_json runs_of(const invariance::Result& result, const TargetResult& target,
                               const Field& sampler) {
  // Even if a sampler hardly moves, the verdict rule can then decide a true claim.
  const double starts = 0.1536 / (result.tolerance * result.tolerance);
  constexpr double most_starts_in_a_chain = 192;  // fewer chains spend less on warm-up, but fill no batch
  const std::size_t chains = target.population > 0
                                 ? target.population
                                 : static_cast<std::size_t>(std::ceil(starts / most_starts_in_a_chain));
  const auto starts_in_a_chain = static_cast<std::size_t>(std::ceil(starts / static_cast<double>(chains)));
  const invariance::JointModel& joint = target.joint;
  std::vector<std::string> parameters;
  for (std::size_t i = 0; i < joint.parameters; ++i)
    parameters.push_back(joint.definition.parameters[i].name);

  nlohmann::ordered_json runs;
  auto& tested = runs["tested"];
  tested["target"] = "model";
  tested["sampler"] = sampler.json();
  tested["sampler"].erase("$schema");
  if (joint.definition.parameters.size() > joint.parameters) confine(tested["sampler"], parameters);
  tested["chains"] = chains;
  tested["warmup"] = result.warmup;
  tested["draws"] = starts_in_a_chain * invariance::draws_after_start;
  tested["thin"] = target.thin;
  tested["restart"] = invariance::draws_after_start;
  for (const invariance::Draw& draw : joint.draws) tested["start"][draw.name] = source_of_draw(draw);

  nlohmann::ordered_json exact = tested;
  exact["sampler"] = {{"kind", "steps"}, {"updates", fmt::format("{0} = {0}", parameters.at(0))}};
  exact["chains"] = chains * invariance::draws_after_start;
  exact["draws"] = starts_in_a_chain;
  exact["restart"] = 1;
  exact.erase("warmup");
  exact.erase("thin");
  runs["exact"] = std::move(exact);
  return runs;
}

}  // namespace

std::string claim_id(const TargetResult& target, const invariance::Statistic& statistic) {
  const auto& quantities = target.statistics.quantities;
  const std::string partner =
      statistic.partner == statistic.quantity ? "" : ',' + quantities[statistic.partner].label;
  return fmt::format("{}/{}{}.{}", target.name, quantities[statistic.quantity].label, partner,
                     name_of(statistic.feature));
}

std::string claim_words(const TargetResult& target, const invariance::Statistic& statistic) {
  const auto& quantities = target.statistics.quantities;
  std::string text = fmt::format("The sampler keeps the {} of {}", name_of(statistic.feature),
                                 quantities[statistic.quantity].label);
  if (statistic.partner != statistic.quantity) text += " and " + quantities[statistic.partner].label;
  std::ranges::replace(text, '-', ' ');
  return text + '.';
}

std::string experiment_of(const invariance::Result& result, const TargetResult& target,
                          const Field& sampler) {
  constexpr std::size_t most_chosen = 16;
  nlohmann::ordered_json json;
  json["title"] = without_values("Does the sampler keep the target? " + target.name);
  json["text"] = fmt::format(
      "Chains start from exact draws of the target, and take new ones after every {} transitions. If the "
      "sampler keeps the target, each draw is then exact too, however slowly it mixes. The claims compare "
      "statistics of these draws with those of exact ones, in units of each statistic's standard deviation.",
      target.transitions());
  json["targets"]["model"] = target.compiled.empty() ? mixwell::json_of(target.joint.definition)
                                                     : nlohmann::ordered_json::parse(target.compiled);
  json["runs"] = runs_of(result, target, sampler);

  std::vector<std::string> terms;
  for (const formula::Formula& term : target.joint.definition.log_density)
    terms.push_back(source_of_term(term));
  json["runs"]["tested"]["record"]["is_supported"] = fmt::format("abs({}) < inf", fmt::join(terms, " + "));
  json["measures"]["supported"] = "mean(tested.is_supported)";
  json["claims"].push_back({{"id", target.name + "/finite"},
                            {"says", "Every draw is a number inside the support."},
                            {"that", "supported"},
                            {"equals", 1},
                            {"within", 0},
                            {"always", true},
                            {"trials", 32}});

  const std::size_t spacing = 1 + (target.statistics.elements - 1) / most_chosen;
  std::size_t failures = 0;
  for (std::size_t i = 0; i < target.shifts.size(); ++i) {
    const invariance::Statistic& statistic = target.statistics.all[i];
    const bool failed = target.shifts[i].exceeds(result.negligible_shift()) && ++failures <= most_chosen;
    const bool chosen = statistic.quantity % spacing == 0 || statistic.quantity >= target.statistics.elements;
    if (!failed && !(chosen && statistic.feature <= Feature::skew)) continue;
    const std::string record = fmt::format("statistic_{}", i + 1);
    const std::string measure = fmt::format("shift_{}", i + 1);
    for (const char* run : {"tested", "exact"})
      json["runs"][run]["record"][record] = source_of_statistic(target, statistic);
    json["measures"][measure] =
        fmt::format("(mean(tested.{0}) - mean(exact.{0})) / {1:.4g}", record, statistic.sd);
    // A shift below the tolerance fails the test too, once it is certain.
    const double within =
        failed ? std::min(result.tolerance, std::abs(target.shifts[i].estimate) / 2) : result.tolerance;
    json["claims"].push_back({{"id", claim_id(target, statistic)},
                              {"says", without_values(claim_words(target, statistic))},
                              {"that", measure},
                              {"equals", 0},
                              {"within", within}});
  }
  return laid_out(json) + '\n';
}

}  // namespace mixwell::report
