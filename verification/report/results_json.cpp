#include "verification/report/results_json.h"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <nlohmann/json.hpp>

#include "verification/report/wording.h"

namespace mixwell::report {
namespace {

using Json = nlohmann::ordered_json;

/// Writes null for a number that is not finite.
std::string dump(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

constexpr std::array<std::pair<const char*, std::optional<double> Case::*>, 4> limits{
    {{"expected", &Case::expected},
     {"within", &Case::within},
     {"above", &Case::above},
     {"below", &Case::below}}};

/// `json` holds the case before, so that its keys are made only once.
void write_case(const Case& checked, Json& json) {
  Json& at = json["at"] = Json::object();
  for (const Coordinate& coordinate : checked.at) at[coordinate.axis] = Json::parse(coordinate.value);
  json["element"] = checked.element.empty() ? Json() : Json(checked.element);
  json["estimate"] = checked.estimate.value;
  json["low"] = checked.estimate.low;
  json["high"] = checked.estimate.high;
  for (const auto& [key, limit] : limits) json[key] = (checked.*limit).value_or(NAN);
  json["replicates"] = checked.estimate.replicates;
  json["verdict"] = name_of(checked.verdict);
}

Verdict read_verdict(const Json& name) {
  if (name == name_of(Verdict::confirmed)) return Verdict::confirmed;
  return name == name_of(Verdict::refuted) ? Verdict::refuted : Verdict::inconclusive;
}

Case read_case(const Json& json) {
  const auto number = [&](const char* key, double for_null) {
    return json.at(key).is_null() ? for_null : json.at(key).get<double>();
  };
  Case checked{.estimate = {number("estimate", NAN), number("low", -HUGE_VAL), number("high", HUGE_VAL),
                            json.at("replicates").get<std::size_t>()},
               .verdict = read_verdict(json.at("verdict"))};
  for (const auto& [axis, value] : json.at("at").items()) {
    checked.at.push_back(
        {axis, value.is_array() ? boost::replace_all_copy(dump(value), ",", ", ") : dump(value)});
  }
  if (!json.at("element").is_null()) json.at("element").get_to(checked.element);
  for (const auto& [key, limit] : limits) {
    if (!json.at(key).is_null()) checked.*limit = json.at(key).get<double>();
  }
  return checked;
}

void append_claims(const std::vector<ExperimentResult>& experiments, std::string& text) {
  Json json;
  text += '[';
  for (const ExperimentResult& experiment : experiments) {
    for (const ClaimResult& claim : experiment.claims) {
      text += text.ends_with('[') ? "\n  " : ",\n  ";
      text += fmt::format(R"({{"id":{},"verdict":"{}","expect":"{}","file":{},"seed":{},"cases":[)",
                          dump(claim.id), name_of(claim.verdict), name_of(claim.expect),
                          dump(experiment.file), experiment.seed);
      for (const Case& checked : claim.cases) {
        text += text.ends_with('[') ? "\n    " : ",\n    ";
        write_case(checked, json);
        text += dump(json);
      }
      text += "\n  ]}";
    }
  }
  text += "\n]";
}

}  // namespace

std::string json_string(const std::string& text) { return dump(text); }

std::string claims_json(const std::vector<ExperimentResult>& experiments) {
  std::string text;
  append_claims(experiments, text);
  return text;
}

std::string json_of(const std::vector<ExperimentResult>& experiments) {
  std::string text = fmt::format(R"({{"passed":{},"claims":)", Tally(experiments).failed() == 0);
  append_claims(experiments, text);
  text += "}\n";
  return text;
}

std::vector<ExperimentResult> read_results(const std::string& text) try {
  std::vector<ExperimentResult> experiments;
  const Json document = Json::parse(text);
  for (const Json& json : document.at("claims")) {
    const std::string file = json.at("file");
    if (experiments.empty() || experiments.back().file != file)
      experiments.push_back({.file = file, .seed = json.at("seed").get<std::uint64_t>()});
    ClaimResult claim{.id = json.at("id").get<std::string>(),
                      .expect = read_verdict(json.at("expect")),
                      .verdict = read_verdict(json.at("verdict"))};
    for (const Json& checked : json.at("cases")) claim.cases.push_back(read_case(checked));
    experiments.back().claims.push_back(std::move(claim));
  }
  return experiments;
} catch (const Json::exception&) {
  return {};
}

}  // namespace mixwell::report
