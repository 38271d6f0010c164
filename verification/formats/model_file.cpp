#include "verification/formats/model_file.h"

#include <set>

#include "mixwell/formula/parser.h"

namespace mixwell {
namespace {

void refuse_repeated_names(const models::ModelDefinition& model) {
  std::set<std::string> seen;
  for (const auto* group : {&model.parameters, &model.let}) {
    for (const auto& [name, formula] : *group) {
      if (seen.insert(name).second) continue;
      formula.fail(
          fmt::format("'{}' is already a parameter, a 'let' or data of this model; rename one", name));
    }
  }
}

}  // namespace

models::ModelDefinition read_model(const Field& field) {
  const Field target = field.or_file();
  target.expect_keys({"title", "parameters", "let", "log_density", "record", "data"});
  std::ignore = target.text("title", "");
  models::ModelDefinition model{.parameters = target["parameters"].named_formulas(),
                                .let = target.named_formulas("let"),
                                .log_density = target["log_density"].formulas(),
                                .record = read_records(target)};
  if (model.parameters.empty())
    target["parameters"].fail(R"(a target needs a parameter, as in {"x": "real"})");
  if (model.log_density.empty()) target["log_density"].fail("there is no term; for a flat density, write 0");
  if (const auto data = target.find("data")) {
    const auto values = read_data(*data);
    model.let.insert(model.let.end(), values.begin(), values.end());
  }
  refuse_repeated_names(model);
  return model;
}

formula::NamedFormulas read_data(const Field& field) { return field.or_file().named_formulas(); }

void supply_data(models::ModelDefinition& model, const formula::NamedFormulas& data) {
  for (const auto& item : data) {
    std::erase_if(model.let, [&](const auto& each) { return each.name == item.name; });
    model.let.push_back(item);
  }
  refuse_repeated_names(model);
}

formula::NamedFormulas read_records(const Field& owner) {
  const auto record = owner.find("record");
  if (!record) return {};
  if (record->is_object()) return record->named_formulas();
  formula::NamedFormulas records;
  for (const Field& item : record->items()) {
    if (!formula::is_plain_name(item.text()))
      item.fail(R"(a list holds names; to record a formula, write {"name": "formula"})");
    records.push_back({item.text(), item.formula()});
  }
  return records;
}

}  // namespace mixwell
