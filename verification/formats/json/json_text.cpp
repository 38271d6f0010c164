#include "verification/formats/json/json_text.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "verification/formats/json/array_json.h"

namespace mixwell {
namespace {

using formula::Formula;
using Json = nlohmann::ordered_json;

Json json_of(const Formula& formula) {
  if (formula.root().kind == formula::Syntax::Kind::array) return nested_lists(formula.literal());
  if (formula.root().kind != formula::Syntax::Kind::formulas) return formula.text();
  Json list = Json::array();
  for (const Formula& item : formula.items()) list.push_back(json_of(item));
  return list;
}

}  // namespace

Json json_of(const models::ModelDefinition& model) {
  Json json;
  for (const auto& [name, type] : model.parameters) json["parameters"][name] = type.text();
  for (const auto& function : model.functions.all())
    json["functions"][function.signature()] = json_of(function.body);
  for (const auto& [name, formula] : model.let) json["let"][name] = json_of(formula);
  for (const Formula& term : model.log_density) json["log_density"].push_back(json_of(term));
  for (const auto& [name, formula] : model.record) json["record"][name] = json_of(formula);
  return json;
}

std::string laid_out(const Json& value, const std::string& indent) {
  constexpr std::size_t widest = 80;
  if (value.is_primitive() || value.empty()) return value.dump();
  std::vector<std::string> parts;
  std::size_t width = indent.size();
  for (const auto& [key, item] : value.items()) {
    parts.push_back((value.is_object() ? Json(key).dump() + ": " : "") + laid_out(item, indent + "  "));
    width += parts.back().size() + 2;
  }
  const std::string_view brackets = value.is_object() ? "{}" : "[]";
  const bool one_line = width <= widest || (value.is_array() && value[0].is_number());
  const std::string gap = one_line ? "" : "\n" + indent + "  ";
  return fmt::format("{}{}{}{}{}", brackets[0], gap, fmt::join(parts, one_line ? ", " : "," + gap),
                     one_line ? "" : "\n" + indent, brackets[1]);
}

}  // namespace mixwell
