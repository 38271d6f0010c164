#include "verification/comparison/problems.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "mixwell/formula/compiler/compiler.h"
#include "mixwell/models/library.h"
#include "mixwell/spelling.h"
#include "verification/formats/json/json_text.h"
#include "verification/formats/models/model_file.h"
#include "verification/formats/models/stan_library.h"
#include "verification/formats/text/stems.h"
#include "verification/formats/text/words.h"

namespace mixwell::comparison {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

/// A compiled model cannot be copied in, and reads its data itself.
Json with_absolute_paths(const Field& written, std::optional<DataSource> data) {
  Json json = written.json();
  if (!data && written.find("data")) data.emplace(written["data"]);
  json["library"] = fs::absolute(written["library"].named_file().name).string();
  if (data)
    json["data"] =
        data->in_place() ? Json::parse(data->json().bytes) : Json(fs::absolute(data->json().name).string());
  return json;
}

std::vector<Answer> read_reference(const Input& file, const models::Model& model) {
  const auto scope = model.scope_at(model.inputs(), model.constants());
  for (const formula::NamedFormula& record : model.definition().record) {
    if (record.formula.text() != record.name) scope->define({record});
  }
  std::vector<Answer> answers = read_answers(file);
  for (const Answer& answer : answers) {
    const std::string place = fmt::format("{}: parameters.{}", file.name, answer.name);
    const auto& [mean, sd] = std::pair(answer.statistics[0], answer.statistics[1]);
    if (!mean || !sd || !(sd->value > 0))
      fail("{}: a comparison needs its 'mean', and an 'sd' above 0", place);
    if (const formula::Value value = compile({answer.name, place}, *scope); !value->scalar())
      fail("{}: this is {}; name its elements, as in {}[1]", place, formula::describe(value->shape),
           answer.name);
  }
  return answers;
}

Problem read_problem(const Input& target, std::optional<Input> reference, const std::string& data) {
  const Field written = Field::parse(target.bytes, target.name);
  ModelOptions options;
  if (!data.empty()) {
    options.data.emplace(read_file(data));
  } else if (const auto own = reference ? parse_reference(*reference).find("data") : std::nullopt) {
    options.data.emplace(*own);
  }
  const models::ModelDefinition model = read_model(written, options);
  // A fault of the target or of its reference must not be laid at the samplers' door.
  formula::Graph graph;
  formula::Scope constants(graph, models::library_functions());
  const models::Model checked(model, constants);
  const Json json = model.external ? with_absolute_paths(written, options.data) : mixwell::json_of(model);
  Problem problem{.name = fs::path(target.name).stem(), .json = json.dump()};
  problem.title = written.text("title", printable(problem.name));
  if (data.empty() && options.data && options.data->in_place())
    problem.title += ": " + options.data->json().bytes;
  for (const auto& parameter : model.parameters) problem.parameters.push_back(parameter.name);
  if (reference) problem.reference = read_reference(*reference, checked);
  return problem;
}

/// A target, and the reference that comes with it.
std::pair<Input, std::optional<Input>> find_target(const std::string& name) {
  if (!fs::is_regular_file(name) && name.find_first_of("./") == std::string::npos) {
    std::vector<std::string> known;
    for (const auto& [own, model, reference] : built_in_targets()) {
      if (name == own) return {{name, model}, Input{name, reference}};
      known.emplace_back(own);
    }
    fail("--target: '{}' is neither a file nor a built-in target; {}", name, suggestion(name, known));
  }
  const fs::path beside = fs::path(name).replace_extension(".reference.json");
  Input target = read_file(name);
  if (is_library(name)) target.bytes = Json{{"library", fs::path(name).filename().string()}}.dump();
  return {target, fs::exists(beside) ? std::optional(read_file(beside)) : std::nullopt};
}

}  // namespace

std::vector<Problem> read_problems(std::vector<std::string> targets, const std::vector<std::string>& data,
                                   const std::vector<std::string>& references) {
  // A pattern such as targets/*.json takes in the references as well.
  if (targets.size() > 1)
    std::erase_if(targets, [](const std::string& name) { return name.ends_with(".reference.json"); });
  for (const auto& [option, count] :
       {std::pair("data", data.size()), std::pair("reference", references.size())}) {
    if (count > 0 && count != targets.size())
      fail("give one --{} for each --target, in the same order", option);
  }
  std::vector<Problem> problems;
  for (const auto& [name, model, reference] :
       targets.empty() ? built_in_targets() : std::vector<BuiltInTarget>{})
    problems.push_back(read_problem({name, model}, Input{name, reference}, ""));
  for (std::size_t i = 0; i < targets.size(); ++i) {
    auto [target, reference] = find_target(targets[i]);
    if (!references.empty()) {
      reference = read_file(references[i]);
    } else if (!data.empty()) {
      reference.reset();  // it holds for other data
    }
    problems.push_back(read_problem(target, reference, data.empty() ? "" : data[i]));
  }
  Stems names;
  for (Problem& problem : problems) problem.name = names.unique(problem.name);
  return problems;
}

}  // namespace mixwell::comparison
