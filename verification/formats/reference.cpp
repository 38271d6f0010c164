#include "verification/formats/reference.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "mixwell/error.h"
#include "mixwell/spelling.h"
#include "verification/formats/delimited.h"

namespace mixwell {
namespace {

using Json = nlohmann::json;

std::optional<double> number_at(const Json& fields, const std::string& key) {
  const auto field = fields.find(key);
  if (field == fields.end() || field->is_null()) return std::nullopt;
  if (!field->is_number()) fail("{} must be a number, with no quotes", key);
  return field->get<double>();
}

/// Other keys are allowed, but one that differs from ours by a slip would leave a statistic unchecked.
void refuse_slips(const Json& fields) {
  std::vector<std::string> absent;
  for (const std::string statistic : compared_statistics) {
    for (const std::string& key : {statistic, "mcse_" + statistic}) {
      if (!fields.contains(key)) absent.push_back(key);
    }
  }
  for (const auto& field : fields.items()) {
    std::string key = field.key();
    std::ranges::transform(key, key.begin(), [](unsigned char c) { return std::tolower(c); });
    if ((key == "variance" || key == "var" || key == "std") && !fields.contains("sd"))
      fail("{} would go unchecked; give the standard deviation as \"sd\"", excerpt(field.key()));
    if (std::ranges::count(absent, key) > 0)
      fail("there is no key {}; {}", excerpt(field.key()), suggestion(key, absent));
  }
}

Answer answer_of(const std::string& name, const Json& fields) {
  if (!fields.is_object()) fail(R"(write its statistics as in {{"mean": 0, "sd": 1}})");
  refuse_slips(fields);
  Answer answer{name, {}, number_at(fields, "kurtosis")};
  if (answer.kurtosis && *answer.kurtosis <= 1) fail("kurtosis must be above 1; a normal's is 3");
  for (std::size_t s = 0; s < compared_statistics.size(); ++s) {
    const std::string key = compared_statistics.at(s);
    const double error = number_at(fields, "mcse_" + key).value_or(0);
    if (error < 0) fail("mcse_{} cannot be negative", key);
    if (const auto value = number_at(fields, key)) answer.statistics.at(s) = {*value, error, error};
  }
  if (std::ranges::count(answer.statistics, false, &std::optional<Measured>::has_value) ==
      std::ssize(answer.statistics)) {
    fail("give at least one of {}", fmt::join(compared_statistics, ", "));
  }
  return answer;
}

}  // namespace

bool is_json_object(const Input& input) {
  const std::size_t first = input.bytes.find_first_not_of(" \t\r\n\uFEFF");
  return input.name.ends_with(".json") || (first != std::string::npos && input.bytes[first] == '{');
}

std::vector<Answer> read_answers(const Input& input) {
  return at_place(input.name, [&] {
    Json document;
    try {
      document = Json::parse(input.bytes, nullptr, true, true);
    } catch (const Json::exception& error) {
      const std::string_view message = error.what();
      fail("this is not valid JSON:{}", message.substr(message.find(']') + 1));
    }
    const auto parameters = document.find("parameters");
    if (parameters == document.end() || !parameters->is_object() || parameters->empty()) {
      fail(R"(it has no parameters; write them as in {{"parameters": {{"mu": {{"mean": 0, "sd": 1}}}}}})");
    }
    std::vector<Answer> answers;
    for (const auto& parameter : parameters->items()) {
      answers.push_back(
          at_place(excerpt(parameter.key()), [&] { return answer_of(parameter.key(), parameter.value()); }));
    }
    return answers;
  });
}

}  // namespace mixwell
