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

[[nodiscard]] bool is_json_object(const Input& input);

[[nodiscard]] Field parse_reference(const Input& input);

/// Reads {"parameters": {"mu": {"mean": 4.4, "mcse_mean": 0.03, ...}}}. A value with no error is exact.
[[nodiscard]] std::vector<Answer> read_answers(const Input& input);

}  // namespace mixwell
