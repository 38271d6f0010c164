#include "verification/report/jobs/diagnosis_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "verification/report/text/numbers.h"
#include "verification/report/text/text.h"

namespace mixwell::report {
namespace {

constexpr const char* no_value = "-";

/// Down to the first digit of the error, or its second if the first is a 1.
std::string estimate(double value, double error) {
  if (std::isnan(value)) return no_value;
  return error > 0 ? rounded(value, 5 * error) : number(value, 6);
}

std::string fixed(double value, int decimals) {
  if (std::isnan(value)) return no_value;
  return std::abs(value) < 1e9 ? fmt::format("{:.{}f}", value, decimals) : number(value, 3);
}

std::string count_text(const std::optional<std::size_t>& count) {
  return count ? fmt::to_string(*count) : no_value;
}

}  // namespace

TextTable variables_grid(const diagnosis::Result& diagnosis, const std::vector<std::size_t>& places,
                         bool all_errors) {
  TextTable grid(1);
  for (const std::size_t v : places) {
    const diagnostics::Summary& summary = diagnosis.variables[v];
    TextRow headings{"variable"};
    TextRow row{diagnosis.draws.variables[v].name};
    const auto add = [&](const std::string& heading, const std::string& cell) {
      headings.push_back(heading);
      row.push_back(cell);
    };
    const auto add_estimate = [&](const std::string& heading, double value, double error) {
      add(heading, estimate(value, error));
      if (all_errors || heading == "mean")
        add(all_errors ? "mcse_" + heading : "mcse", estimate(error, error));
    };
    add_estimate("mean", summary.mean, summary.mcse_mean);
    add_estimate("sd", summary.sd, summary.mcse_sd);
    add_estimate("q5", summary.q5.value, summary.q5.mcse);
    add_estimate("q50", summary.q50.value, summary.q50.mcse);
    add_estimate("q95", summary.q95.value, summary.q95.mcse);
    add("rhat", summary.constant ? "constant" : fixed(summary.rhat, summary.rhat < 10 ? 3 : 1));
    if (diagnosis.superchains > 0) add("nested", fixed(summary.rhat_nested, 3));
    add("ess_bulk", fixed(std::floor(summary.ess_bulk), 0));
    add("ess_tail", fixed(std::floor(summary.ess_tail), 0));
    for (const auto& [diagnostic, value] : summary.further) {
      if (diagnostic->shown == diagnostics::Shown::in_table) add(diagnostic->name, fixed(value, 3));
    }
    grid.front() = headings;
    grid.push_back(row);
  }
  return grid;
}

TextTable chains_grid(const diagnosis::Result& diagnosis, std::size_t most) {
  std::vector<std::size_t> order(diagnosis.chains.size());
  std::iota(order.begin(), order.end(), 0);
  if (order.size() > most) {
    std::stable_partition(order.begin(), order.end(),
                          [&](std::size_t c) { return diagnosis.chains[c].has_fault(); });
    order.resize(most);
  }
  TextTable grid{{"chain", "divergences", "depth hits", "E-BFMI"}};
  for (const std::size_t c : order) {
    const ChainHealth& chain = diagnosis.chains[c];
    grid.push_back({fmt::to_string(c + 1), count_text(chain.divergences), count_text(chain.depth_hits),
                    fixed(chain.ebfmi, 2)});
  }
  return grid;
}

TextTable comparisons_grid(const diagnosis::Agreement& agreement, std::size_t most) {
  TextTable grid{{"variable", "statistic", "draws", "reference", "error", "z"}};
  for (const diagnosis::Comparison& each :
       std::span(agreement.comparisons).first(std::min(most, agreement.comparisons.size()))) {
    grid.push_back({each.variable, each.statistic, estimate(each.estimate, each.error),
                    estimate(each.expected, each.error), estimate(each.error, each.error), fixed(each.z, 1)});
  }
  return grid;
}

std::string size_of(const Draws& draws) {
  return fmt::format("{} of {}, {}", counted(draws.chains, "chain"), counted(draws.length, "draw"),
                     counted(draws.variables.size(), "variable"));
}

std::string terminal_text(const diagnosis::Result& diagnosis, bool every_variable) {
  constexpr std::size_t most_variables = 30;
  constexpr std::size_t most_chains = 8;
  constexpr std::size_t most_comparisons = 5;
  const std::size_t count = diagnosis.variables.size();
  const std::vector<std::size_t> places = diagnosis.listed(every_variable ? count : most_variables);
  std::string text = size_of(diagnosis.draws);
  if (places.size() < count) text += fmt::format("; the worst {} (--all shows all)", places.size());
  text += "\n\n" + aligned_numbers(variables_grid(diagnosis, places, false));
  if (!diagnosis.chains.empty()) text += '\n' + aligned_numbers(chains_grid(diagnosis, most_chains));
  if (diagnosis.chains.size() > most_chains)
    text += fmt::format("and {} more\n", diagnosis.chains.size() - most_chains);
  text += '\n';
  for (const std::string& note : diagnosis.notes) text += wrapped("Note: " + note);
  for (const std::string& warning : diagnosis.warnings) text += wrapped("Warning: " + warning);
  if (diagnosis.warnings.empty()) text += "No warnings.\n";
  if (diagnosis.agreement) {
    text += "\nThe largest differences from the reference:\n\n" +
            aligned_numbers(comparisons_grid(*diagnosis.agreement, most_comparisons)) + '\n' +
            wrapped(diagnosis.agreement->explanation);
  }
  return text;
}

}  // namespace mixwell::report
