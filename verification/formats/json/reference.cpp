#include "verification/formats/json/reference.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <nlohmann/json.hpp>

#include "mixwell/spelling.h"

namespace mixwell {
namespace {

std::optional<double> number_at(const Field& fields, const std::string& key) {
  const auto field = fields.find(key);
  if (!field || field->json().is_null()) return std::nullopt;
  if (!field->json().is_number()) field->fail("this must be a number, with no quotes");
  return field->json().get<double>();
}

/// Other keys are allowed, but one that differs from ours by a slip would leave a statistic unchecked.
void refuse_slips(const Field& fields) {
  std::vector<std::string> absent;
  for (const std::string statistic : compared_statistics) {
    for (const std::string& key : {statistic, "mcse_" + statistic}) {
      if (!fields.find(key)) absent.push_back(key);
    }
  }
  for (const auto& [written, field] : fields.members()) {
    const std::string key = boost::to_lower_copy(written);
    if ((key == "variance" || key == "var" || key == "std") && !fields.find("sd"))
      field.fail("this would go unchecked; give the standard deviation as \"sd\"");
    if (std::ranges::count(absent, key) > 0) field.fail("there is no such key; " + suggestion(key, absent));
  }
}

Answer answer_of(const std::string& name, const Field& fields) {
  if (!fields.is_object()) fields.fail(R"(write its statistics as in {"mean": 0, "sd": 1})");
  refuse_slips(fields);
  Answer answer{name, {}, number_at(fields, "kurtosis")};
  if (answer.kurtosis && *answer.kurtosis <= 1)
    fields["kurtosis"].fail("this must be above 1; a normal's is 3");
  for (std::size_t s = 0; s < compared_statistics.size(); ++s) {
    const std::string key = compared_statistics.at(s);
    const double error = number_at(fields, "mcse_" + key).value_or(0);
    if (error < 0) fields["mcse_" + key].fail("this cannot be negative");
    if (const auto value = number_at(fields, key)) answer.statistics.at(s) = {*value, error, error};
  }
  if (std::ranges::none_of(answer.statistics, &std::optional<Measured>::has_value))
    fields.fail(fmt::format("give at least one of {}", fmt::join(compared_statistics, ", ")));
  return answer;
}

}  // namespace

bool is_json_object(const Input& input) {
  const std::size_t first = input.bytes.find_first_not_of(" \t\r\n\uFEFF");
  return input.name.ends_with(".json") || (first != std::string::npos && input.bytes[first] == '{');
}

Field parse_reference(const Input& input) {
  // It has a key for each element of each variable.
  return Field::parse(input.bytes, input.name, std::numeric_limits<std::size_t>::max());
}

std::vector<Answer> read_answers(const Input& input) {
  const Field document = parse_reference(input);
  const auto parameters = document.find("parameters");
  if (!parameters || !parameters->is_object() || parameters->json().empty())
    document.fail(R"(it has no parameters; write them as in {"parameters": {"mu": {"mean": 0, "sd": 1}}})");
  std::vector<Answer> answers;
  for (const auto& [name, fields] : parameters->members()) answers.push_back(answer_of(name, fields));
  return answers;
}

}  // namespace mixwell
