#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <ostream>

#include "mixwell/error.h"
#include "verification/cli/commands.h"
#include "verification/cli/output.h"
#include "verification/formats/draws/files.h"
#include "verification/formats/text/delimited.h"
#include "verification/report/jobs/diagnosis_data.h"
#include "verification/report/jobs/diagnosis_report.h"
#include "verification/report/text/progress.h"
#include "verification/report/text/text.h"

namespace mixwell::cli {
namespace {

constexpr std::size_t usual_max_depth = 10;  // of Stan, PyMC and NumPyro alike

ArrayLayout axes_of(const Invocation& invocation) {
  const std::optional<std::string> axes = invocation.text("axes");
  if (!axes) return ArrayLayout::by_shape;
  if (axes == "chain,draw") return ArrayLayout::chain_draw;
  if (axes == "draw,chain") return ArrayLayout::draw_chain;
  if (axes != "draw") fail("--axes takes chain,draw or draw,chain or draw, not '{}'", *axes);
  return ArrayLayout::draw;
}

BurnIn burn_in_of(const Invocation& invocation) {
  const std::string text = invocation.text("warmup").value_or("0");
  const bool in_percent = text.ends_with('%');
  const double size =
      plain_number(std::string_view(text).substr(0, text.size() - (in_percent ? 1 : 0))).value_or(-1);
  constexpr double most_draws = 1e15;
  if (in_percent && size >= 0 && size < 100) return {.percent = size};
  if (in_percent || !(size >= 0 && size < most_draws) || size != std::floor(size))
    fail("--warmup takes a number of draws, such as 500, or a share below 100%, such as 25%; not {}",
         excerpt(text));
  return {.draws = static_cast<std::size_t>(size)};
}

DrawsOptions options_of(const Invocation& invocation) {
  return {.axes = axes_of(invocation),
          .burn_in = burn_in_of(invocation),
          .weights = invocation.text("weights"),
          .walkers = invocation.whole_number("walkers", 1)};
}

void set_max_depth(Draws& draws, std::optional<std::uint64_t> given) {
  if (draws.tree_depth.empty() || (!given && !draws.max_depths.empty())) return;
  // A deeper tree shows that the limit was not the usual one.
  if (!given && std::ranges::max(draws.tree_depth) > usual_max_depth) return;
  draws.max_depths.assign(draws.chains, given.value_or(usual_max_depth));
  if (!given) {
    draws.notes.push_back(
        fmt::format("took the maximum tree depth to be {}; --max-depth changes that", usual_max_depth));
  }
}

report::Reference read_reference(const Invocation& invocation, const std::vector<std::string>& patterns) {
  const std::vector<std::string> paths = invocation.texts("reference");
  refuse_repeats(paths, invocation.operands);
  report::Reference reference;
  if (paths.size() > 1) {
    reference.draws = read_draws(paths, invocation.in, {.axes = axes_of(invocation)});
  } else if (const Input input = read_input(paths.front(), invocation.in); is_json_object(input)) {
    reference.answers = read_answers(input);
  } else {
    reference.draws = read_draws(input, {.axes = axes_of(invocation)});
  }
  if (!patterns.empty()) {
    const auto unselected = [&](const auto& each) { return !report::selects(patterns, each.name); };
    std::erase_if(reference.answers, unselected);
    std::erase_if(reference.draws.variables, unselected);
  }
  return reference;
}

void print(const report::Diagnosis& diagnosis, const Invocation& invocation) {
  if (invocation.has("json")) {
    invocation.out << report::json_of(diagnosis).dump(2) << '\n';
  } else if (invocation.has("csv")) {
    invocation.out << report::csv_of(diagnosis);
    for (const std::string& warning : diagnosis.warnings) invocation.err << "Warning: " << warning << '\n';
    if (diagnosis.agreement) invocation.err << diagnosis.agreement->explanation << '\n';
  } else {
    invocation.out << report::terminal_text(diagnosis, invocation.has("all"));
  }
}

Status diagnose(const Invocation& invocation) {
  if (invocation.has("json") && invocation.has("csv"))
    fail("--json and --csv both write to standard output; keep one");
  const std::size_t superchains = invocation.whole_number("superchains", 2).value_or(0);
  const std::optional<std::uint64_t> max_depth = invocation.whole_number("max-depth", 1);
  const std::vector<std::string> patterns = invocation.texts("variables");
  const std::optional<std::string> out = invocation.text("out");
  if (out) require_report(*out);
  const auto reference =
      invocation.has("reference") ? std::optional(read_reference(invocation, patterns)) : std::nullopt;

  Draws draws = report::showing(invocation.err, "reading the draws", [&] {
    return read_draws(invocation.operands, invocation.in, options_of(invocation));
  });
  set_max_depth(draws, max_depth);
  if (!patterns.empty()) report::keep_selected(draws, patterns);
  if (reference) {
    draws.notes.insert(draws.notes.end(), reference->draws.notes.begin(), reference->draws.notes.end());
    draws.warnings.insert(draws.warnings.end(), reference->draws.warnings.begin(),
                          reference->draws.warnings.end());
  }
  for (const std::string& note : draws.notes)
    invocation.err << "mixwell: " << report::printable(note) << '\n';

  const report::Diagnosis diagnosis = report::showing(invocation.err, "diagnosing the draws", [&] {
    return report::diagnose(draws, superchains, reference ? &*reference : nullptr);
  });
  const auto write = [&] {
    if (out)
      report::showing(invocation.err, "writing the report",
                      [&] { report::diagnosis_report(diagnosis).publish(*out); });
  };
  write_and_print(write, [&] { print(diagnosis, invocation); });
  const bool unconfirmed =
      diagnosis.agreement && diagnosis.agreement->verdict != report::Agreement::Verdict::agrees;
  return unconfirmed || (invocation.has("strict") && !diagnosis.warnings.empty()) ? does_not_hold : holds;
}

}  // namespace

Command diagnose_command() {
  return {
      .name = "diagnose",
      .operands = "FILE...",
      .summary = "Summarise draws from any tool, and say whether to trust them.",
      .example = "mixwell diagnose chain-*.csv --out diagnosis",
      .options = {{"variables", "PATTERN", "only these, as in theta or 'b[*,1]'; may repeat", true},
                  {"warmup", "N", "leave out the first N draws of each chain, or N% of them"},
                  {"all", "", "list every variable, not only the worst 30"},
                  {"csv", "", "print the summary as CSV"},
                  {"strict", "", "exit with 1 if there is a warning"},
                  {"out", "DIR", "write a report with figures"},
                  {"reference", "FILE", "compare with known answers (JSON) or other draws; may repeat", true},
                  {"superchains", "K", "nested R-hat, for K groups of chains that share a start"},
                  {"max-depth", "N", "the limit of tree depth (default: the file's, or 10)"},
                  {"weights", "COLUMN", "the column that says how many draws a row stands for, or none"},
                  {"walkers", "K", "K chains take turns in the rows, as in emcee's flat chain"},
                  {"axes", "AXES", "the first axes of a .npy array: chain,draw or draw,chain or draw"}},
      .run = diagnose};
}

}  // namespace mixwell::cli
