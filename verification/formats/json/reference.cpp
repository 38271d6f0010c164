#include "verification/formats/json/reference.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>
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

std::vector<std::vector<double>> read_correlations(const Field& written, std::size_t size) {
  constexpr double rounding = 1e-4;
  const auto items_of = [&](const Field& list) {
    if (!list.is_list() || list.json().size() != size)
      list.fail(fmt::format("give {0} rows of {0} numbers, in the order of 'parameters'", size));
    return list.items();
  };
  std::vector<std::vector<double>> matrix;
  for (const Field& row : items_of(written)) {
    const std::size_t i = matrix.size();
    matrix.emplace_back();
    for (const Field& item : items_of(row)) {
      if (!item.json().is_number() || std::abs(item.json().get<double>()) > 1 + rounding)
        item.fail("a correlation is a number from -1 to 1");
      const std::size_t j = matrix[i].size();
      const double value = matrix[i].emplace_back(item.json().get<double>());
      if (j <= i && std::abs(value - (j == i ? 1 : matrix[j][i])) > rounding)
        item.fail("a correlation matrix is symmetric, with ones on its diagonal");
    }
  }
  return matrix;
}

}  // namespace

std::vector<std::pair<std::size_t, std::size_t>> compared_pairs(std::size_t variables) {
  constexpr std::size_t most_pairs = 4096;
  const std::size_t reach = std::max<std::size_t>(most_pairs / std::max<std::size_t>(variables, 1), 1);
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t i = 0; i < variables; ++i) {
    for (std::size_t j = i + 1; j < variables && j <= i + reach; ++j) pairs.emplace_back(i, j);
  }
  return pairs;
}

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

JointAnswers read_joint_answers(const Input& input) {
  const Field document = parse_reference(input);
  for (const char* slip : {"correlation", "covariance", "covariances"}) {
    if (const auto field = document.find(slip); field && field->is_list() && !document.find("correlations"))
      field->fail(R"(this would go unchecked; give the correlation matrix as "correlations")");
  }
  JointAnswers joint{.correlation_error = number_at(document, "mcse_correlations").value_or(0)};
  if (joint.correlation_error < 0) document["mcse_correlations"].fail("this cannot be negative");
  if (const auto matrix = document.find("correlations"))
    joint.correlations = read_correlations(*matrix, document["parameters"].json().size());
  if (const auto density = document.find("log_density"); density && density->is_object()) {
    joint.log_density = answer_of("lp__", *density);
    const auto& statistics = joint.log_density->statistics;
    if (!statistics[0] || !(statistics[1].value_or(Measured()).value > 0))
      density->fail("give its 'mean', and an 'sd' above 0");
  }
  return joint;
}

}  // namespace mixwell
