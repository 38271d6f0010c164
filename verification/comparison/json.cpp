#include <nlohmann/json.hpp>

#include "verification/comparison/outputs.h"

namespace mixwell::comparison {
namespace {

using Json = nlohmann::ordered_json;

void put(Json& json, const Estimate& estimate) {
  json["estimate"] = estimate.value;
  json["low"] = estimate.low;
  json["high"] = estimate.high;
}

void put(Json& json, const Standing& standing, const Problem& target) {
  json["sampler"] = standing.entry.sampler->label;
  json["status"] = standing.status();
  json["rank"] = standing.rank > 0 ? Json(standing.rank) : Json();
  json["error"] = standing.failed() ? Json(standing.entry.error) : Json();
  if (standing.failed()) return;
  json["converged"] = standing.converged;
  json["biased"] = target.reference.empty() ? Json() : Json(standing.biased);
  json["bias_of"] = target.reference.empty() ? Json() : Json(standing.moment);
  json["draws"] = standing.entry.draws;
  json["thin"] = standing.entry.thin;
  for (const auto& [key, estimate] : standing.measures) put(json["measures"][key], estimate);
}

void put(Json& json, const Findings& findings) {
  json["target"] = findings.target->name;
  json["budget"] = findings.budget;
  for (const Standing& standing : findings.standings)
    put(json["samplers"].emplace_back(), standing, *findings.target);
  json["ratios"] = Json::array();
  for (const Ratio& ratio : findings.ratios) {
    Json& item = json["ratios"].emplace_back();
    item["sampler"] = ratio.first->label;
    item["against"] = ratio.second->label;
    item["measure"] = ratio.measure->key;
    put(item, ratio.estimate);
    item["verdict"] = name_of(ratio.outcome);
  }
}

}  // namespace

std::string json_of(const std::vector<Findings>& findings, const Settings& settings) {
  Json json;
  json["seed"] = settings.seed;
  json["replicates"] = settings.replicates;
  json["chains"] = settings.chains;
  json["warmup"] = settings.warmup;
  for (const Overall& record : ranking_of(findings)) {
    Json& item = json["ranking"].emplace_back();
    item["sampler"] = record.sampler->label;
    item["first"] = record.first;
    item["wins"] = record.wins;
    item["sound"] = record.sound;
    item["failed"] = record.failed;
  }
  for (const Findings& each : findings) put(json["targets"].emplace_back(), each);
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace mixwell::comparison
