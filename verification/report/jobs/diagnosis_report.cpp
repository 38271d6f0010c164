#include "verification/report/jobs/diagnosis_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "verification/diagnosis/geometry_figures.h"
#include "verification/diagnosis/variable_figures.h"
#include "verification/report/jobs/diagnosis_data.h"
#include "verification/report/jobs/diagnosis_tables.h"
#include "verification/report/publish/gnuplot.h"
#include "verification/report/text/markdown.h"

namespace mixwell::report {
namespace {

constexpr std::size_t most_variable_rows = 100;
constexpr std::size_t most_variables_drawn = 4;

std::string table_of(const TextTable& grid, bool numeric = true) {
  std::vector<markdown::Column> columns;
  for (const std::string& heading : grid.front())
    columns.push_back({markdown::escape(heading), numeric && !columns.empty()});
  TextTable rows(grid.begin() + 1, grid.end());
  for (auto& row : rows) std::ranges::transform(row, row.begin(), markdown::escape);
  return markdown::table(columns, rows);
}

std::string bullets(const std::vector<std::string>& items) {
  std::string list;
  for (std::size_t i = 0; i < std::min(items.size(), most_variable_rows); ++i)
    list += "- " + markdown::escape(items[i]) + '\n';
  if (items.size() > most_variable_rows)
    list += fmt::format("- and {} more\n", items.size() - most_variable_rows);
  return list + '\n';
}

std::string findings(const diagnosis::Result& diagnosis) {
  std::string page = "## Warnings\n\n";
  page += diagnosis.warnings.empty()
              ? "None. These checks cannot show a region that no chain has visited.\n\n"
              : bullets(diagnosis.warnings);
  std::vector<std::string> notes = diagnosis.notes;
  notes.insert(notes.end(), diagnosis.draws.notes.begin(), diagnosis.draws.notes.end());
  if (!notes.empty()) page += "Notes:\n\n" + bullets(notes);
  if (diagnosis.agreement) {
    constexpr std::size_t most_comparisons = 20;
    page += "## Reference\n\n" + markdown::escape(diagnosis.agreement->explanation) +
            " The largest differences come first.\n\n" +
            table_of(comparisons_grid(*diagnosis.agreement, most_comparisons));
  }
  return page;
}

std::string run(const diagnosis::Result& diagnosis) {
  const Draws& draws = diagnosis.draws;
  TextTable grid{{"setting", "value"}};
  for (const auto& [label, value] : draws.settings) {
    const auto row =
        std::ranges::find_if(grid, [&label = label](const auto& cells) { return cells[0] == label; });
    constexpr std::size_t longest = 200;
    if (row == grid.end()) {
      grid.push_back({label, value});
    } else if ((*row)[1].size() < longest) {
      (*row)[1] += ", " + value + ((*row)[1].size() + value.size() + 2 < longest ? "" : ", ...");
    }
  }
  constexpr const char* unknown = "not recorded";
  for (const char* needed : {"sampler", "warm-up"}) {
    if (std::ranges::none_of(grid, [&](const auto& cells) { return cells[0] == needed; }))
      grid.push_back({needed, unknown});
  }
  const auto divergences = diagnosis.divergences();
  grid.push_back({"chains", fmt::to_string(draws.chains)});
  grid.push_back({"kept draws in each", fmt::to_string(draws.length)});
  grid.push_back({"divergences", divergences ? fmt::to_string(*divergences) : unknown});
  std::string page = "## The run\n\n" + table_of(grid, false);
  if (!diagnosis.chains.empty()) page += table_of(chains_grid(diagnosis, most_variable_rows));
  std::vector<std::string> origins;
  for (const std::string& origin : draws.origins)
    origins.push_back(fmt::format("Chain {}: {}", origins.size() + 1, origin));
  return origins.empty() ? page : page + markdown::folded("Where the chains came from", bullets(origins));
}

std::string estimates(const diagnosis::Result& diagnosis, Folder& folder) {
  const std::size_t count = diagnosis.variables.size();
  folder.add("summary.csv", csv_of(variables_grid(diagnosis, diagnosis.listed(count), true)));
  return fmt::format(
      "## Estimates\n\nEach estimate is followed by its Monte Carlo standard error (MCSE) and rounded to "
      "match. R-hat "
      "should be at most {} and each effective sample size (ESS) at least {}. {}\n\n{}",
      diagnostics::highest_rhat, diagnostics::lowest_ess,
      count > most_variable_rows
          ? fmt::format("These are the worst {} variables; [summary.csv](summary.csv) has all {}.",
                        most_variable_rows, count)
          : "The same table is in [summary.csv](summary.csv).",
      table_of(variables_grid(diagnosis, diagnosis.listed(most_variable_rows), true)));
}

std::string figures(const diagnosis::Result& diagnosis, Folder& folder) {
  const auto show = [&](const std::vector<Figure>& some) {
    std::string blocks;
    for (const Figure& figure : some)
      blocks += markdown::figure(figure.title, add_figure(folder, figure, "figures"));
    return blocks;
  };
  std::string page;
  std::vector<std::size_t> places = diagnosis.worst(diagnosis.variables.size());
  std::erase_if(places, [&](std::size_t v) { return diagnosis.variables[v].constant; });
  if (!places.empty()) {
    page +=
        "## Chains\n\nIn a healthy run the traces overlap, every chain's ranks are flat, and the "
        "autocorrelation "
        "dies out within a small part of the chain. The least trustworthy variables come first";
    page += places.size() > most_variables_drawn ? "; `--variables` picks others.\n\n" : ".\n\n";
  }
  for (const std::size_t v : std::span(places).first(std::min(places.size(), most_variables_drawn))) {
    page += "### " + markdown::escape(diagnosis.draws.variables[v].name) + "\n\n" +
            show(diagnosis::variable_figures(diagnosis, v));
  }
  if (const std::vector<Figure> pairs = diagnosis::pair_figures(diagnosis, places); !pairs.empty()) {
    page += "## Pairs\n\n";
    page += diagnosis.divergences().value_or(0) > 0
                ? "Divergences are most one-sided in these variables. Where they cluster, the step is too "
                  "large for the target.\n\n"
                : "A narrow ridge or a funnel here slows a sampler down.\n\n";
    page += show(pairs);
  }
  if (const auto energy = diagnosis::energy_figure(diagnosis.draws)) {
    page += "## Energy\n\nChanges that are much narrower than the energies mean a low E-BFMI.\n\n" +
            show({*energy});
  }
  return page;
}

}  // namespace

Folder diagnosis_report(const diagnosis::Result& diagnosis) {
  Folder folder;
  std::string page =
      "# Diagnosis of " + size_of(diagnosis.draws) + "\n\n" + findings(diagnosis) + run(diagnosis);
  page += estimates(diagnosis, folder);
  page += figures(diagnosis, folder);
  page.pop_back();
  folder.add("README.md", page);
  return folder;
}

}  // namespace mixwell::report
