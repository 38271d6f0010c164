#include "verification/report/results_json.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "verification/report/wording.h"

namespace mixwell::report {
namespace {

using Json = nlohmann::ordered_json;

/// Writes null for a number that is not finite.
std::string dump(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json or_null(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

Json to_json(const Case& checked) {
  Json json;
  Json& at = json["at"] = Json::object();
  for (const Coordinate& coordinate : checked.at) at[coordinate.axis] = Json::parse(coordinate.value);
  json["element"] = checked.element.empty() ? Json() : Json(checked.element);
  json["estimate"] = checked.estimate.value;
  json["low"] = checked.estimate.low;
  json["high"] = checked.estimate.high;
  json["expected"] = or_null(checked.expected);
  json["within"] = or_null(checked.within);
  json["above"] = or_null(checked.above);
  json["below"] = or_null(checked.below);
  json["replicates"] = checked.estimate.replicates;
  json["verdict"] = name_of(checked.verdict);
  return json;
}

std::string claim_text(const ExperimentResult& experiment, const ClaimResult& claim) {
  std::string text =
      fmt::format(R"({{"id":{},"verdict":"{}","expect":"{}","file":{},"seed":{},"cases":[)", dump(claim.id),
                  name_of(claim.verdict), name_of(claim.expect), dump(experiment.file), experiment.seed);
  for (const Case& checked : claim.cases) {
    text += (text.ends_with('[') ? "\n    " : ",\n    ") + dump(to_json(checked));
  }
  return text + "\n  ]}";
}

}  // namespace

std::string json_string(const std::string& text) { return dump(text); }

std::string claims_json(const std::vector<ExperimentResult>& experiments) {
  std::string text = "[";
  for (const ExperimentResult& experiment : experiments) {
    for (const ClaimResult& claim : experiment.claims) {
      text += text.ends_with('[') ? "\n  " : ",\n  ";
      text += claim_text(experiment, claim);
    }
  }
  return text + "\n]";
}

std::string json_of(const std::vector<ExperimentResult>& experiments) {
  return fmt::format(R"({{"passed":{},"claims":{}}})", Tally(experiments).failed() == 0,
                     claims_json(experiments)) +
         '\n';
}

}  // namespace mixwell::report
