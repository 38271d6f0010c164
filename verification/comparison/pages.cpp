#include <fmt/format.h>

#include <cmath>

#include "verification/comparison/outputs.h"
#include "verification/report/pages/table_files.h"
#include "verification/report/publish/gnuplot.h"
#include "verification/report/text/markdown.h"
#include "verification/report/text/numbers.h"
#include "verification/report/text/text.h"

namespace mixwell::comparison {
namespace {

using namespace report;
using markdown::escape;
using Row = std::vector<std::string>;

/// Plain text.
struct Sheet {
  std::string title;
  Row headings;
  std::vector<Row> rows;
  std::size_t text_columns = 1;  // the rest are numbers
  std::string note;              // what its brackets hold
};

constexpr const char* usual_brackets = "Brackets hold 95% intervals.";
constexpr const char* verdict_brackets = "Brackets hold the verdict's interval, far wider than 95%.";

std::string cell(const Estimate& estimate) {
  if (std::isnan(estimate.value)) return "–";
  // What nearly all replicates agree on, such as a fixed cost, has no interval that says anything.
  if (!std::isfinite(estimate.high) || estimate.low == estimate.high)
    return number(estimate.value, estimate.value < 1 ? 2 : 7);
  return numbers({estimate})[0] + " " + interval(estimate);
}

std::string cell(const Standing& standing, const std::string& key) {
  const auto found = standing.measures.find(key);
  if (found == standing.measures.end()) return "–";
  return key == "gradients_to_small_error" && std::isnan(found->second.value) ? "not reached"
                                                                              : cell(found->second);
}

/// A column for each of `keys` that some sampler has.
Sheet sheet_of(const Findings& findings, const std::string& title, const Row& keys, bool with_rank = false) {
  Sheet sheet{title, with_rank ? Row{"Rank", "Sampler", "Status"} : Row{"Sampler"}};
  sheet.text_columns = sheet.headings.size();
  sheet.note = usual_brackets;
  for (const Standing& each : findings.standings) {
    const std::string& label = each.entry.sampler->label;
    sheet.rows.push_back(
        with_rank ? Row{each.rank > 0 ? std::to_string(each.rank) : "–", label, each.status()} : Row{label});
  }
  for (const std::string& key : keys) {
    if (std::ranges::none_of(findings.standings,
                             [&](const Standing& each) { return each.measures.contains(key); }))
      continue;
    const auto* measure =
        std::ranges::find(measures, key, [](const Measure& each) { return std::string_view(each.key); });
    if (key == "bias") sheet.note += " That of the bias is the verdict's, which is far wider.";
    sheet.headings.emplace_back(measure == measures.end() ? "Largest bias, in sd" : measure->heading);
    for (std::size_t i = 0; i < sheet.rows.size(); ++i)
      sheet.rows[i].push_back(cell(findings.standings[i], key));
  }
  return sheet;
}

Sheet headline_of(const Findings& findings) {
  return sheet_of(findings, "Ranking", {"ess_per_gradient", "ess_per_second", "gradients_to_small_error"},
                  true);
}

std::vector<Sheet> sheets_of(const Findings& findings) {
  std::vector<Sheet> sheets{
      headline_of(findings),
      sheet_of(findings, "Effective draws",
               {"ess_bulk_per_gradient", "ess_tail_per_gradient", "ess_square_per_gradient"}),
      sheet_of(findings, "Warm-up",
               {"warmup_gradients", "sampling_gradients", "ess_per_gradient_after_warmup"}),
      sheet_of(findings, "Time",
               {"ess_bulk_per_second", "ess_tail_per_second", "ess_square_per_second", "warmup_seconds",
                "sampling_seconds"}),
      sheet_of(findings, "Convergence", {"rhat", "divergent", "bias", "final_error"})};
  std::erase_if(sheets, [](const Sheet& sheet) { return sheet.headings.size() == 1; });
  for (const Measure& measure : measures) {
    Sheet pairs{std::string("Pairs: ") + measure.heading,
                {"Sampler", "Against", "Verdict", "Ratio"},
                {},
                3,
                verdict_brackets};
    for (const Ratio& ratio : findings.ratios) {
      if (ratio.measure == &measure)
        pairs.rows.push_back(
            {ratio.first->label, ratio.second->label, name_of(ratio.outcome), cell(ratio.estimate)});
    }
    if (!pairs.rows.empty()) sheets.push_back(std::move(pairs));
  }
  return sheets;
}

Sheet overall_of(const std::vector<Findings>& findings) {
  Sheet sheet{"Ranking", {"Sampler", "First on", "Pairs won", "Sound on", "Failed on"}};
  for (const auto& [sampler, first, wins, sound, failed] : ranking_of(findings))
    sheet.rows.push_back({sampler->label, std::to_string(first), std::to_string(wins), std::to_string(sound),
                          std::to_string(failed)});
  return sheet;
}

Sheet grid_of(const std::vector<Findings>& findings) {
  Sheet sheet{.title = measures[0].heading, .headings = {"Target"}, .note = usual_brackets};
  const std::vector<Overall> ranking = ranking_of(findings);
  for (const Overall& record : ranking) sheet.headings.push_back(record.sampler->label);
  for (const Findings& each : findings) {
    Row& row = sheet.rows.emplace_back(Row{each.target->name});
    for (const Overall& record : ranking) {
      const Standing& own = *std::ranges::find(each.standings, record.sampler,
                                               [](const Standing& s) { return s.entry.sampler; });
      row.push_back(own.sound() ? cell(own, measures[0].key) : own.status());
    }
  }
  return sheet;
}

/// Plain text, one to a line.
Row notes_of(const Findings& findings) {
  Row notes;
  for (const Standing& each : findings.standings) {
    const std::string& label = each.entry.sampler->label;
    if (each.failed())
      notes.push_back(
          fmt::format("{} failed: {}", label, each.entry.error.substr(0, each.entry.error.find('\n'))));
    if (each.biased)
      notes.push_back(fmt::format("{} is off in {}, by {} sd (the verdict's interval).", label, each.moment,
                                  cell(each, "bias")));
    if (each.disputed)
      notes.push_back(label + " and another sampler disagree on a moment, so at least one is biased.");
  }
  if (std::ranges::count(findings.standings, 1, &Standing::rank) > 1)
    notes.emplace_back("No one sampler is shown to be first; more --replicates give narrower intervals.");
  if (findings.target->reference.empty())
    notes.emplace_back(
        "The true moments are not known, so bias and error are not measured; give --reference FILE.");
  return notes;
}

std::string aligned(Sheet sheet) {
  sheet.rows.insert(sheet.rows.begin(), sheet.headings);
  std::vector<std::size_t> widths(sheet.headings.size());
  for (Row& row : sheet.rows) {
    for (std::size_t j = 0; j < row.size(); ++j)
      widths[j] = std::max(widths[j], characters(row[j] = printable(row[j])));
  }
  std::string text;
  for (const Row& row : sheet.rows) {
    for (std::size_t j = 0; j < row.size(); ++j)
      text += "  " + row[j] + std::string(j + 1 < row.size() ? widths[j] - characters(row[j]) : 0, ' ');
    text += '\n';
  }
  return text;
}

/// Returns the table as markdown, with a link to its LaTeX in the folder `parent`.
std::string add_sheet(Folder& folder, Sheet sheet, const std::string& parent) {
  const std::string file = folder.unique_stem(sheet.title, parent) + ".tex";
  folder.add(file, latex_of(sheet.headings, sheet.rows, sheet.text_columns, sheet.note));
  std::vector<markdown::Column> columns;
  for (const std::string& heading : sheet.headings)
    columns.push_back({escape(heading), columns.size() >= sheet.text_columns});
  for (Row& row : sheet.rows) std::ranges::transform(row, row.begin(), escape);
  return fmt::format("## {}\n\n{}{}{}\n\n", escape(sheet.title), markdown::table(columns, sheet.rows),
                     sheet.note.empty() ? "" : sheet.note + ' ', markdown::link("LaTeX", file));
}

/// Returns the part of it that the index shows too.
std::string add_page(Folder& folder, const Findings& findings, const Settings& settings,
                     ExtraFormats formats) {
  const Problem& target = *findings.target;
  const std::string stem = folder.unique_stem("target " + target.name);
  std::string shown;
  for (const std::string& note : notes_of(findings)) shown += escape(note) + "\n\n";
  for (const Figure& figure : findings.figures)
    shown += markdown::figure(figure.title, add_figure(folder, figure, stem, formats));
  std::string page = fmt::format(
      "# {}\n\n[All targets](README.md)\n\nAfter warm-up each chain has a budget of {} gradients.\n\n{}",
      escape(target.title), findings.budget, shown);
  for (const Sheet& sheet : sheets_of(findings)) page += add_sheet(folder, sheet, stem);
  if (!std::ranges::all_of(findings.standings, &Standing::failed)) {
    page += "## Replay\n\nIn this folder:\n\n" +
            markdown::fenced(fmt::format("mixwell run experiments/{}.json --seed {} --out replay",
                                         target.name, settings.seed),
                             "sh");
  }
  page.pop_back();
  folder.add(stem + ".md", std::move(page));
  return fmt::format("## {}\n\n{}", markdown::link(escape(target.name), stem + ".md"),
                     target.title == target.name ? shown : escape(target.title) + ".\n\n" + shown);
}

std::string csv_of(const std::vector<Findings>& findings) {
  std::string text = "target,sampler,status,measure,estimate,low,high\n";
  const auto field = [](double value) { return std::isfinite(value) ? fmt::to_string(value) : ""; };
  for (const Findings& each : findings) {
    for (const Standing& standing : each.standings) {
      for (const auto& [key, estimate] : standing.measures) {
        text += fmt::format("{},{},{},{},{},{},{}\n", csv_text(each.target->name),
                            csv_text(standing.entry.sampler->label), csv_text(standing.status()), key,
                            field(estimate.value), field(estimate.low), field(estimate.high));
      }
    }
  }
  return text;
}

}  // namespace

std::string summary_of(const std::vector<Findings>& findings) {
  std::string text;
  for (const Findings& each : findings) {
    text += each.target->name + '\n' + aligned(headline_of(each));
    for (const std::string& note : notes_of(each)) text += "  " + printable(note) + '\n';
    text += '\n';
  }
  text += fmt::format("{}\n", usual_brackets);
  if (findings.size() > 1)
    text += fmt::format("\nAll {} targets\n{}", findings.size(), aligned(overall_of(findings)));
  return text;
}

Folder report_of(const std::vector<Findings>& findings, const Settings& settings, ExtraFormats formats) {
  Folder folder;
  std::string index = fmt::format(
      "# Samplers compared\n\nEach sampler ran {} replicates of {} on {}, from the same starts, with {} "
      "iterations of warm-up and then the same budget of gradients. Costs include warm-up, and a density "
      "without its gradient counts as one. ESS is the least over the variables, and over its bulk, tail and "
      "squared-deviation forms. Brackets hold 95% intervals over the replicates. Those of ratios and of "
      "bias, on which the verdicts rest, are far wider.\n\nA sampler is sound on a "
      "target if it has converged and shows no bias. Only then can it win on ESS. It is first if no other is "
      "shown to be better. An error is small below {}.\n\nEvery figure is in [measures.csv](measures.csv) "
      "and [results.json](results.json).\n\n",
      settings.replicates, counted(settings.chains, "chain"), counted(findings.size(), "target"),
      settings.warmup, small_error);
  for (const Sheet& sheet : {overall_of(findings), grid_of(findings)})
    index += add_sheet(folder, sheet, "tables");
  for (const Findings& each : findings) index += add_page(folder, each, settings, formats);
  index.pop_back();
  folder.add("README.md", std::move(index));
  folder.add("measures.csv", csv_of(findings));
  folder.add("results.json", json_of(findings, settings));
  return folder;
}

}  // namespace mixwell::comparison
