#include "verification/formats/draws/stan_csv_output.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

namespace mixwell {
namespace {

/// `b[1,2]` as `b.1.2`.
std::string dotted_name(std::string name) {
  std::erase(name, ']');
  std::ranges::replace_if(
      name, [](char c) { return c == '[' || c == ','; }, '.');
  return name;
}

/// Readers split these lines at = and take digits for a number, so a model gets a name such as Stan's have.
std::string model_name(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name.ends_with("_model") ? name : name + "_model";
}

/// CmdStanR opens no file without these columns, so a sampler that lacks one gets zeros.
std::vector<Variable> placeholders(const StanRecord& record) {
  std::vector<Variable> columns;
  for (const char* name : {"treedepth__", "divergent__"}) {
    if (std::ranges::count(record.statistics, name, &Variable::name) == 0) columns.push_back({name, {}});
  }
  return columns;
}

std::string opening(const Draws& draws, const StanRecord& record, std::size_t chain) {
  // Readers insist on a version of Stan: this is the one whose format the file follows. RStan takes
  // save_warmup only as a number.
  std::string text = fmt::format(
      "# mixwell_version = {}\n# stan_version_major = 2\n# stan_version_minor = 36\n# stan_version_patch = "
      "0\n"
      "# model = {}\n# method = sample\n# num_samples = {}\n# save_warmup = 0\n# thin = 1\n# metric = "
      "{}\n# id = {}\n",
      MIXWELL_VERSION, model_name(record.model), draws.length,
      record.inverse_metrics.empty() ? "unit_e" : "diag_e", chain + 1);
  for (const auto& [key, value] : record.settings) text += fmt::format("# {} = {}\n", key, value);
  return text;
}

std::string adaptation(const Draws& draws, const StanRecord& record, std::size_t chain) {
  const auto step = std::ranges::find(record.statistics, "stepsize__", &Variable::name);
  if (step == record.statistics.end()) return "";
  const std::string text =
      fmt::format("# Adaptation terminated\n# Step size = {}\n", step->values[chain * draws.length]);
  if (record.inverse_metrics.empty()) return text + "# No free parameters for unit metric\n";
  return text + fmt::format("# Diagonal elements of inverse mass matrix:\n# {}\n",
                            fmt::join(record.inverse_metrics[chain], ", "));
}

}  // namespace

std::string stan_csv(const Draws& draws, const StanRecord& record, std::size_t chain) {
  std::vector<const Variable*> columns{&draws.variables.front()};
  for (const Variable& statistic : record.statistics) columns.push_back(&statistic);
  const std::vector<Variable> zeros = placeholders(record);
  for (const Variable& placeholder : zeros) columns.push_back(&placeholder);
  for (const Variable& variable : std::span(draws.variables).subspan(1)) columns.push_back(&variable);
  std::string text = opening(draws, record, chain);
  for (const Variable& placeholder : zeros) text += fmt::format("# has_{} = 0\n", placeholder.name);
  // CmdStanPy wants a limit for the tree depths.
  if (std::ranges::count(zeros, "treedepth__", &Variable::name) > 0) text += "# max_depth = 10\n";
  for (const Variable* column : columns) text += dotted_name(column->name) + ',';
  text.back() = '\n';
  text += adaptation(draws, record, chain);

  constexpr std::size_t usual_width = 21;
  text.reserve(text.size() + draws.length * columns.size() * usual_width);
  std::array<char, 32> digits{};
  for (std::size_t draw = chain * draws.length; draw < (chain + 1) * draws.length; ++draw) {
    for (const Variable* column : columns) {
      const double value = column->values.empty() ? 0 : column->values[draw];
      text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr) += ',';
    }
    text.back() = '\n';
  }
  // CmdStanPy needs these lines. Real times would keep two runs from giving the same bytes.
  return text +
         "# \n#  Elapsed Time: nan seconds (Warm-up)\n#                nan seconds (Sampling)\n"
         "#                nan seconds (Total)\n# \n";
}

}  // namespace mixwell
