#include "verification/formats/models/model_file.h"

#include <filesystem>
#include <set>

#include "mixwell/formula/syntax/parser.h"
#include "verification/formats/models/stan_model.h"
#include "verification/formats/stan/compile.h"

namespace mixwell {
namespace {

using formula::NamedFormula;
using models::ModelDefinition;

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

std::set<std::string> names_used(const ModelDefinition& model) {
  std::vector<formula::Formula> formulas = model.log_density;
  for (const auto* group : {&model.parameters, &model.let, &model.record}) {
    for (const NamedFormula& each : *group) formulas.push_back(each.formula);
  }
  std::set<std::string> names;
  for (const auto& formula : formulas) {
    for (const std::string& name : model.functions.free_names(formula)) names.insert(name);
  }
  return names;
}

/// A data file often holds more than one model needs, such as the true values behind a simulation. So, as in
/// Stan, it never overrides a parameter or a formula.
void add_data(ModelDefinition& model, const DataSource& source, std::vector<std::string>* notes) {
  const auto is_models_own = [&](const std::string& name) {
    const auto let = std::ranges::find(model.let, name, &NamedFormula::name);
    const auto record = std::ranges::find(model.record, name, &NamedFormula::name);
    const bool own = (record != model.record.end() && record->formula.text() != name) ||
                     std::ranges::count(model.parameters, name, &NamedFormula::name) > 0 ||
                     (let != model.let.end() && let->formula.root().kind != formula::Syntax::Kind::array);
    if (source.in_place() || !own) return false;
    if (notes != nullptr)
      notes->push_back(
          fmt::format("{}: left out '{}', which the model defines itself", source.json().name, name));
    return true;
  };
  const Data data = source.read();
  const std::set<std::string> used = names_used(model);
  for (const auto& [name, complaint] : data.unusable) {
    if (used.contains(name) && !is_models_own(name)) throw Error(complaint);
  }
  formula::NamedFormulas taken;
  std::set<std::string> names;
  for (const NamedFormula& item : data.values) {
    if (is_models_own(item.name)) continue;
    taken.push_back(item);
    names.insert(item.name);
  }
  std::erase_if(model.let, [&](const NamedFormula& each) { return names.contains(each.name); });
  model.let.insert(model.let.end(), taken.begin(), taken.end());
  refuse_repeated_names(model);
}

/// `named_by` is the value that gave the path, if a file did. That file then depends on what the program
/// includes.
ModelDefinition read_stan_model(const std::string& path, const std::optional<DataSource>& data,
                                const ModelOptions& options, const Field* named_by = nullptr) {
  const Input* json = data ? &data->json() : nullptr;
  if (!stan::is_program(path)) return load_stan_model(path, path, json, options.seed);
  const stan::Compiled compiled = stan::compile(path, options.monitor);
  if (options.notes != nullptr) std::ranges::copy(compiled.warnings, std::back_inserter(*options.notes));
  if (named_by != nullptr) {
    named_by->note_product(compiled.library);
    for (const std::string& file : compiled.included)
      std::ignore = named_by->file_beside(std::filesystem::path(named_by->text()).parent_path() / file);
  }
  return load_stan_model(path, compiled.library, json, options.seed);
}

ModelDefinition read_object(const Field& target, const ModelOptions& options) {
  std::ignore = target.text("title", "");
  const auto own_data = [&] {
    const auto data = target.find("data");
    return data ? std::optional<DataSource>(*data) : std::nullopt;
  };
  if (const auto library = target.find("library")) {
    target.expect_keys({"title", "library", "data"});
    return read_stan_model(library->named_file().name, options.data ? options.data : own_data(), options,
                           &*library);
  }
  target.expect_keys({"title", "parameters", "functions", "let", "log_density", "record", "data", "library"});
  ModelDefinition model{.parameters = target["parameters"].named_formulas(),
                        .let = target.named_formulas("let"),
                        .log_density = target["log_density"].formulas(),
                        .record = read_records(target),
                        .functions = read_functions(target)};
  if (model.parameters.empty())
    target["parameters"].fail(R"(a target needs a parameter, as in {"x": "real"})");
  if (model.log_density.empty()) target["log_density"].fail("there is no term; for a flat density, write 0");
  refuse_repeated_names(model);
  if (const auto data = own_data()) add_data(model, *data, options.notes);
  return with_data(std::move(model), options);
}

}  // namespace

bool is_stan_model(const std::string& path) { return stan::is_program(path) || is_library(path); }

ModelDefinition read_model(const Field& field, const ModelOptions& options) {
  if (field.is_text() && is_stan_model(field.text())) {
    const std::string path = field.named_file().name;
    return at_place(field.place(), [&] { return read_stan_model(path, options.data, options, &field); });
  }
  return read_object(field.or_file(), options);
}

ModelDefinition read_model_file(const std::string& path, const ModelOptions& options) {
  return is_stan_model(path) ? read_stan_model(path, options.data, options)
                             : read_object(Field::read(path), options);
}

ModelDefinition with_data(ModelDefinition model, const ModelOptions& options) {
  if (!options.data) return model;
  if (model.external) {
    fail("{}: a Stan model takes its data as it is loaded; give it beside 'library' in the target",
         options.data->json().name);
  }
  add_data(model, *options.data, options.notes);
  return model;
}

formula::UserFunctions read_functions(const Field& owner) {
  formula::NamedFormulas written;
  if (const auto functions = owner.find("functions")) {
    for (const auto& [signature, body] : functions->members()) written.push_back({signature, body.formula()});
  }
  return formula::UserFunctions(written);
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
