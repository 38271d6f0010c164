#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "verification/formats/json/field.h"

namespace mixwell {

/// The statistics by which draws are compared with a known answer.
constexpr std::array<const char*, 5> compared_statistics{"mean", "sd", "q5", "q50", "q95"};

/// A value and its Monte Carlo standard errors, which differ by direction in a skewed tail.
struct Measured {
  double value = 0;
  double error_down = 0;
  double error_up = 0;
};

/// What is known of one variable.
struct Answer {
  std::string name;
  std::array<std::optional<Measured>, compared_statistics.size()> statistics;
  std::optional<double> kurtosis;  // the fourth central moment over sd⁴
};

/// What is known of the variables together.
struct JointAnswers {
  std::vector<std::vector<double>> correlations;  // in the order of the answers; empty if not known
  double correlation_error = 0;                   // the Monte Carlo standard error of each
  std::optional<Answer> log_density;              // as in lp__, with its Jacobians and constants
};

/// The pairs whose cross-moments are compared: all of up to 64 variables, and of more the nearest neighbours.
[[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> compared_pairs(std::size_t variables);

[[nodiscard]] bool is_json_object(const Input& input);

[[nodiscard]] Field parse_reference(const Input& input);

/// Reads {"parameters": {"mu": {"mean": 4.4, "mcse_mean": 0.03, ...}}}. A value with no error is exact.
[[nodiscard]] std::vector<Answer> read_answers(const Input& input);

/// Reads "correlations", "mcse_correlations" and "log_density" from the same file. Each may be left out.
[[nodiscard]] JointAnswers read_joint_answers(const Input& input);

}  // namespace mixwell
