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

struct WrittenColumn {
  std::string name;
  std::span<const double> values;  // none stands for zeros
};

/// In CmdStan's order, and under its names.
std::vector<WrittenColumn> columns_to_write(const Draws& draws, const SamplerRecord& record) {
  std::vector<WrittenColumn> columns{{draws.variables.front().name, draws.variables.front().values},
                                     {"accept_stat__", record.accept_prob},
                                     {"stepsize__", record.step},
                                     {"treedepth__", draws.tree_depth},
                                     {"n_leapfrog__", record.leapfrogs},
                                     {"divergent__", draws.divergent},
                                     {"energy__", draws.energy}};
  for (const auto& [name, values] : record.own_statistics) {
    const bool taken = std::ranges::count(columns, name + "__", &WrittenColumn::name) > 0;
    columns.push_back({(taken ? "own_" : "") + name + "__", values});
  }
  std::erase_if(columns, [](const WrittenColumn& column) { return column.values.empty(); });
  // CmdStanR opens no file without these two.
  if (draws.tree_depth.empty()) columns.push_back({"treedepth__", {}});
  if (draws.divergent.empty()) columns.push_back({"divergent__", {}});
  for (const auto& [name, values] : std::span(draws.variables).subspan(1))
    columns.push_back({dotted_name(name), values});
  return columns;
}

std::string opening(const Draws& draws, const SamplerRecord& record, std::size_t chain) {
  // Readers insist on a version of Stan: this is the one whose format the file follows. RStan takes
  // save_warmup only as a number.
  std::string text = fmt::format(
      "# mixwell_version = {}\n# stan_version_major = 2\n# stan_version_minor = 36\n# stan_version_patch = "
      "0\n"
      "# model = {}\n# method = sample\n# num_samples = {}\n# save_warmup = 0\n# thin = 1\n# metric = "
      "{}\n# id = {}\n",
      MIXWELL_VERSION, model_name(record.model), draws.length,
      record.inverse_metrics.empty() ? "unit_e" : "diag_e", chain + 1);
  text += fmt::format("# algorithm = {}\n", record.kind == "nuts" ? "hmc" : record.kind);
  if (record.kind == "nuts" || record.kind == "hmc")
    text += fmt::format("# engine = {}\n", record.kind == "hmc" ? "static" : record.kind);
  text += fmt::format("# num_warmup = {}\n# seed = {}\n", record.warmup, record.seed);
  if (!draws.max_depths.empty()) text += fmt::format("# max_depth = {}\n", draws.max_depths[chain]);
  if (draws.tree_depth.empty()) text += "# has_treedepth__ = 0\n";
  if (draws.divergent.empty()) text += "# has_divergent__ = 0\n";
  // CmdStanPy wants a limit for the tree depths.
  if (draws.max_depths.empty()) text += "# max_depth = 10\n";
  return text;
}

std::string adaptation(const Draws& draws, const SamplerRecord& record, std::size_t chain) {
  if (record.step.empty()) return "";
  const std::string text =
      fmt::format("# Adaptation terminated\n# Step size = {}\n", record.step[chain * draws.length]);
  if (record.inverse_metrics.empty()) return text + "# No free parameters for unit metric\n";
  return text + fmt::format("# Diagonal elements of inverse mass matrix:\n# {}\n",
                            fmt::join(record.inverse_metrics[chain], ", "));
}

}  // namespace

std::string stan_csv(const Draws& draws, const SamplerRecord& record, std::size_t chain) {
  const std::vector<WrittenColumn> columns = columns_to_write(draws, record);
  std::string text = opening(draws, record, chain);
  for (const WrittenColumn& column : columns) text += column.name + ',';
  text.back() = '\n';
  text += adaptation(draws, record, chain);

  constexpr std::size_t usual_width = 21;
  text.reserve(text.size() + draws.length * columns.size() * usual_width);
  std::array<char, 32> digits{};
  for (std::size_t draw = chain * draws.length; draw < (chain + 1) * draws.length; ++draw) {
    for (const WrittenColumn& column : columns) {
      const double value = column.values.empty() ? 0 : column.values[draw];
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
