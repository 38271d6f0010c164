#include "verification/report/jobs/diagnosis_data.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "verification/report/text/text.h"

namespace mixwell::report {
namespace {

using Json = nlohmann::ordered_json;

std::vector<std::pair<const char*, double>> fields_of(const diagnostics::Summary& s) {
  std::vector<std::pair<const char*, double>> fields{{"mean", s.mean},
                                                     {"sd", s.sd},
                                                     {"q5", s.q5.value},
                                                     {"q50", s.q50.value},
                                                     {"q95", s.q95.value},
                                                     {"rhat", s.rhat},
                                                     {"rhat_basic", s.rhat_basic},
                                                     {"ess_bulk", s.ess_bulk},
                                                     {"ess_tail", s.ess_tail},
                                                     {"ess_mean", s.ess_mean},
                                                     {"mcse_mean", s.mcse_mean},
                                                     {"mcse_sd", s.mcse_sd},
                                                     {"mcse_q5", s.q5.mcse},
                                                     {"mcse_q50", s.q50.mcse},
                                                     {"mcse_q95", s.q95.mcse},
                                                     {"ess_q5", s.q5.ess},
                                                     {"ess_q50", s.q50.ess},
                                                     {"ess_q95", s.q95.ess},
                                                     {"rhat_bulk", s.rhat_bulk},
                                                     {"rhat_folded", s.rhat_folded}};
  for (const auto& [diagnostic, value] : s.further) fields.emplace_back(diagnostic->name, value);
  fields.insert(fields.end(),
                {{"rhat_nested", s.rhat_nested}, {"autocorrelation_time", s.autocorrelation_time}});
  return fields;
}

Json value_of(double value) {
  if (std::isnan(value)) return nullptr;
  return std::isinf(value) ? Json(fmt::to_string(value)) : Json(value);
}

Json value_of(const std::optional<std::size_t>& count) { return count ? Json(*count) : Json(nullptr); }

Json value_of(const diagnosis::Agreement& agreement) {
  Json json;
  json["verdict"] = agreement.verdict_name();
  json["explanation"] = agreement.explanation;
  json["z_limit"] = agreement.z_limit;
  json["pairs"] = agreement.pairs;
  json["pair_z_limit"] = agreement.pairs > 0 ? Json(agreement.pair_z_limit) : Json(nullptr);
  json["missing"] = agreement.missing;
  for (const diagnosis::Comparison& comparison : agreement.comparisons) {
    Json& row = json["comparisons"].emplace_back();
    row["name"] = printable(comparison.variable);
    row["statistic"] = comparison.statistic;
    row["estimate"] = value_of(comparison.estimate);
    row["expected"] = value_of(comparison.expected);
    row["error"] = value_of(comparison.error);
    row["z"] = value_of(comparison.z);
  }
  return json;
}

}  // namespace

Json json_of(const diagnosis::Result& diagnosis) {
  Json json;
  json["chains"] = diagnosis.draws.chains;
  json["draws"] = diagnosis.draws.length;
  json["divergences"] = value_of(diagnosis.divergences());
  json["warnings"] = diagnosis.warnings;
  json["notes"] = diagnosis.notes;
  json["by_chain"] = Json::array();
  for (const ChainHealth& chain : diagnosis.chains) {
    Json& row = json["by_chain"].emplace_back();
    row["divergences"] = value_of(chain.divergences);
    row["max_treedepth_hits"] = value_of(chain.depth_hits);
    row["ebfmi"] = value_of(chain.ebfmi);
  }
  if (diagnosis.agreement) json["reference"] = value_of(*diagnosis.agreement);
  Json& variables = json["variables"] = Json::array();
  for (std::size_t v = 0; v < diagnosis.variables.size(); ++v) {
    const diagnostics::Summary& summary = diagnosis.variables[v];
    Json& row = variables.emplace_back();
    row["name"] = printable(diagnosis.draws.variables[v].name);
    for (const auto& [key, value] : fields_of(summary)) row[key] = value_of(value);
    row["ess_capped"] = summary.ess_capped;
    row["constant"] = summary.constant;
  }
  return json;
}

std::string csv_of(const diagnosis::Result& diagnosis) {
  TextTable grid{{"name"}};
  for (const auto& field : fields_of(diagnostics::summarise({}))) grid[0].emplace_back(field.first);
  for (std::size_t v = 0; v < diagnosis.variables.size(); ++v) {
    auto& row = grid.emplace_back(1, diagnosis.draws.variables[v].name);
    for (const auto& field : fields_of(diagnosis.variables[v])) {
      row.push_back(std::isnan(field.second) ? "" : fmt::to_string(field.second));
    }
  }
  return csv_of(grid);
}

std::string csv_of(const TextTable& grid) {
  std::string text = fmt::format("{}\n", fmt::join(grid.front(), ","));
  for (const auto& row : std::span(grid).subspan(1)) {
    text += fmt::format("{},{}\n", csv_text(row.front()), fmt::join(std::span(row).subspan(1), ","));
  }
  return text;
}

}  // namespace mixwell::report
