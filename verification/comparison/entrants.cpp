#include "verification/comparison/entrants.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "mixwell/formula/parser.h"
#include "mixwell/models/library.h"
#include "mixwell/spelling.h"
#include "verification/formats/array_json.h"
#include "verification/formats/model_file.h"
#include "verification/formats/stan_library.h"
#include "verification/report/folder.h"
#include "verification/report/text.h"

namespace mixwell::comparison {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char letter : text) {
    depth +=
        static_cast<int>(letter == '(' || letter == '[') - static_cast<int>(letter == ')' || letter == ']');
    if (letter == separator && depth == 0) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  return parts;
}

/// Replaces each of `variants` with one for each value of `setting`, which reads "key=a,b".
void vary(std::vector<std::pair<std::string, Json>>& variants, const std::string& setting) {
  const std::string key = setting.substr(0, setting.find('='));
  if (key == setting) fail("'{}' has no value; write settings as in hmc:leapfrogs=5,10", setting);
  for (const auto& [label, keys] : std::exchange(variants, {})) {
    for (const std::string& value : split(setting.substr(key.size() + 1), ',')) {
      const Json parsed = Json::parse(value, nullptr, /*allow_exceptions=*/false);
      variants.emplace_back(fmt::format("{} {}={}", label, key, value), keys);
      variants.back().second[key] = parsed.is_discarded() ? Json(value) : parsed;
      if (variants.size() > most_samplers) fail("these are more than {} settings; list fewer", most_samplers);
    }
  }
}

void add_entrants(std::vector<Entrant>& entrants, const std::string& argument) {
  const auto parts = fs::exists(argument) ? std::vector{argument} : split(argument, ':');
  Json keys{{"kind", parts[0]}};
  if (!formula::is_plain_name(parts[0])) {
    const Field file = Field::read(parts[0]);
    std::ignore = file["kind"];
    keys = file.json();
  }
  std::vector<std::pair<std::string, Json>> variants{{fs::path(parts[0]).stem(), keys}};
  for (const std::string& setting : std::span(parts).subspan(1)) vary(variants, setting);
  for (const auto& [label, json] : variants) entrants.push_back({.label = label, .json = json.dump()});
}

/// The model as `written`, with the data of every file put in its place.
std::string self_contained(const Field& written, const models::ModelDefinition& model,
                           const ModelOptions& options) {
  Json json = written.json();
  if (const auto library = written.find("library")) {
    // A compiled model cannot be copied in, and reads its data itself.
    std::optional<DataSource> data = options.data;
    if (!data && written.find("data")) data.emplace(written["data"]);
    json["library"] = fs::absolute(library->named_file().name).string();
    if (data)
      json["data"] =
          data->in_place() ? Json::parse(data->json().bytes) : Json(fs::absolute(data->json().name).string());
    return json.dump();
  }
  const Json data = json.value("data", Json());
  for (const char* key : {"data", "$schema"}) json.erase(key);
  for (const auto& [name, formula] : model.let) {
    if (formula.root().kind == formula::Syntax::Kind::array) {
      json["let"][name] = nested_lists(formula.literal());
    } else if (data.contains(name)) {
      json["let"][name] = data[name];
    }
  }
  return json.dump();
}

std::vector<Answer> read_reference(const Input& file) {
  std::vector<Answer> answers = read_answers(file);
  for (const Answer& answer : answers) {
    const auto& [mean, sd] = std::pair(answer.statistics[0], answer.statistics[1]);
    if (!mean || !sd || !(sd->value > 0))
      fail("{}: {}: a comparison needs its 'mean', and an 'sd' above 0", file.name, answer.name);
    std::ignore = formula::Formula(answer.name, file.name);
  }
  return answers;
}

Problem read_problem(const Input& target, std::optional<Input> reference, const std::string& data) {
  const Field written = Field::parse(target.bytes, target.name);
  ModelOptions options;
  if (!data.empty()) {
    options.data.emplace(read_file(data));
  } else if (const auto own =
                 reference ? Field::parse(reference->bytes, reference->name).find("data") : std::nullopt) {
    options.data.emplace(*own);
  }
  const models::ModelDefinition model = read_model(written, options);
  // A fault of the target must not be laid at the samplers' door.
  formula::Graph graph;
  formula::Scope constants(graph, models::library_functions());
  const models::Model checked(model, constants);
  Problem problem{.name = fs::path(target.name).stem(), .json = self_contained(written, model, options)};
  problem.title = written.text("title", report::printable(problem.name));
  if (data.empty() && options.data && options.data->in_place())
    problem.title += ": " + options.data->json().bytes;
  for (const auto& parameter : model.parameters) problem.parameters.push_back(parameter.name);
  if (reference) problem.reference = read_reference(*reference);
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

std::vector<Entrant> read_entrants(const std::vector<std::string>& arguments) {
  std::vector<Entrant> entrants;
  for (const std::string& argument : arguments) {
    try {
      add_entrants(entrants, argument);
    } catch (const std::exception& error) {
      entrants.push_back({.label = argument, .error = error.what()});
    }
  }
  if (entrants.size() > most_samplers)
    fail("--sampler: a comparison may have {} samplers, settings included; split it", most_samplers);
  report::Folder names;  // for its plain, unique names
  std::map<std::string, int> labels;
  for (Entrant& entrant : entrants) {
    entrant.run = names.unique_stem(entrant.label);
    if (const int count = ++labels[entrant.label]; count > 1) entrant.label += fmt::format(" ({})", count);
    std::ranges::replace(entrant.run, '-', '_');
    while (!formula::is_plain_name(entrant.run) ||
           std::ranges::count(entrants, entrant.run, &Entrant::run) > 1)
      entrant.run = fmt::format("s{}", entrant.run);
  }
  return entrants;
}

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
  report::Folder names;
  for (Problem& problem : problems) problem.name = names.unique_stem(problem.name);
  return problems;
}

}  // namespace mixwell::comparison
