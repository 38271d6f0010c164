#include <fmt/format.h>

#include <ctime>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <ostream>

#include "mixwell/formula/syntax/parser.h"
#include "verification/cli/commands.h"
#include "verification/cli/output.h"
#include "verification/formats/models/model_file.h"
#include "verification/kinds/sampler_argument.h"
#include "verification/parallel.h"
#include "verification/report/jobs/diagnosis_data.h"
#include "verification/report/jobs/diagnosis_report.h"
#include "verification/report/text/progress.h"
#include "verification/report/text/text.h"
#include "verification/sampling/posterior.h"

namespace mixwell::cli {
namespace {

constexpr double csv_bytes_a_number = 24;

/// Each is NAME=FORMULA, or a file that holds an object of them.
formula::NamedFormulas read_starts(const Invocation& invocation) {
  formula::NamedFormulas starts;
  for (const std::string& text : invocation.texts("start")) {
    const std::size_t equals = text.find('=');
    const std::string name = text.substr(0, text.find_first_of(" ="));
    Data given;
    if (equals != std::string::npos && formula::is_plain_name(name)) {
      given.values.push_back({name, formula::Formula(text.substr(equals + 1), "--start " + name)});
    } else {
      given = DataSource(Field::read(text)).read();
    }
    for (const formula::NamedFormula& each : given.values) {
      if (std::ranges::count(starts, each.name, &formula::NamedFormula::name) > 0)
        fail("--start gives '{}' twice; keep one", each.name);
      starts.push_back(each);
    }
  }
  return starts;
}

PosteriorRequest read_request(const Invocation& invocation, std::vector<std::string>& notes) {
  const std::string& path = invocation.operands.front();
  ModelOptions options{.seed = invocation.whole_number("seed").value_or(1), .notes = &notes};
  const models::Lengths lengths{.chains = invocation.whole_number("chains", 1).value_or(4),
                                .warmup = invocation.whole_number("warmup").value_or(1000),
                                .draws = invocation.whole_number("draws", 1).value_or(1000)};
  if (const auto data = invocation.text("data")) options.data = DataSource(read_input(*data, invocation.in));
  // GCC 12 destroys a nested aggregate twice if a later initialiser throws, so this one stands alone.
  models::Run::Definition run{path, lengths, read_model_file(path, options), read_starts(invocation)};
  return {.run = std::move(run),
          .sampler = read_sampler(invocation.text("sampler").value_or("nuts"), "--sampler"),
          .seed = options.seed,
          .extra_bytes = invocation.has("out") ? csv_bytes_a_number : 0};
}

Posterior sample_showing_progress(PosteriorRequest request, const Invocation& invocation) {
  const models::Lengths& lengths = request.run.lengths;
  report::ProgressLine progress(invocation.err, lengths.chains * (lengths.warmup + lengths.draws),
                                "iterations");
  progress.note("compiling the model");
  request.on_iterations = [&](std::size_t count) {
    count == 0 ? progress.note("") : progress.advance(count);
  };
  return sample_posterior(request, invocation.registry);
}

Posterior draw(const Invocation& invocation) {
  std::vector<std::string> notes;
  try {
    Posterior posterior = sample_showing_progress(read_request(invocation, notes), invocation);
    posterior.draws.notes.insert(posterior.draws.notes.begin(), notes.begin(), notes.end());
    return posterior;
  } catch (const Error& error) {
    if (std::string_view(error.what()).find("unknown name") == std::string_view::npos) throw;
    fail(
        "{}\nIf it is data, it is missing: {}.", error.what(),
        invocation.has("data") ? "add it to " + invocation.texts("data").front() : "give a file with --data");
  }
}

void publish(const Posterior& posterior, const report::Diagnosis& diagnosis, const std::string& out) {
  report::Folder folder = report::diagnosis_report(diagnosis);
  std::vector<std::string> files(posterior.draws.chains);
  for_each_index(files.size(), [&](std::size_t chain) {
    files[chain] = stan_csv(posterior.draws, posterior.record, chain);
  });
  for (std::size_t chain = 0; chain < files.size(); ++chain)
    folder.add(posterior.draws.origins[chain], std::move(files[chain]));
  const std::string failure = std::move(folder).publish_despite_gnuplot(out);
  if (failure.empty()) return;
  fail(
      "{0}\nThe draws and the report's text are written. For its figures, mend Gnuplot and run: mixwell "
      "diagnose {1}/draws/*.csv --out {1}",
      failure, report::shell_word(out));
}

void print(const Posterior& posterior, const report::Diagnosis& diagnosis, double seconds,
           const Invocation& invocation) {
  if (invocation.has("json")) {
    auto json = report::json_of(diagnosis);
    json["gradients"] = static_cast<std::uint64_t>(posterior.gradients);
    json["seconds"] = seconds;
    invocation.out << json.dump(2) << '\n';
  } else {
    invocation.out << report::terminal_text(diagnosis, invocation.has("all"))
                   << fmt::format(
                          "\nSampling took {:.2g} s of CPU time and {:.0f} gradients, warm-up included.\n",
                          seconds, posterior.gradients);
  }
}

Status sample(const Invocation& invocation) {
  const std::clock_t started = std::clock();
  const std::optional<std::string> out = invocation.text("out");
  if (out) require_report(*out);
  Posterior posterior = draw(invocation);
  const double seconds = static_cast<double>(std::clock() - started) / CLOCKS_PER_SEC;

  Draws& draws = posterior.draws;
  for (const std::string& note : draws.notes)
    invocation.err << "mixwell: " << report::printable(note) << '\n';
  const std::string model =
      report::printable(std::filesystem::path(invocation.operands.front()).stem().string());
  draws.settings.emplace(draws.settings.begin(), "model", model);
  posterior.record.model = model;
  for (std::size_t chain = 1; out && chain <= draws.chains; ++chain)
    draws.origins.push_back(
        fmt::format("draws/chain-{:0{}}.csv", chain, fmt::to_string(draws.chains).size()));

  const report::Diagnosis diagnosis =
      report::showing(invocation.err, "diagnosing the draws", [&] { return report::diagnose(draws); });
  const auto write = [&] {
    if (out)
      report::showing(invocation.err, "writing the report", [&] { publish(posterior, diagnosis, *out); });
  };
  write_and_print(write, [&] { print(posterior, diagnosis, seconds, invocation); });
  return invocation.has("strict") && !diagnosis.warnings.empty() ? does_not_hold : holds;
}

}  // namespace

Command sample_command() {
  return {.name = "sample",
          .operands = "MODEL",
          .summary = "Draw from a model file or a compiled Stan model, and diagnose the draws.",
          .example = "mixwell sample experiments/targets/eight-schools.json --out schools",
          .options = {{"data", "FILE", "data in Stan's JSON format"},
                      {"sampler", "SAMPLER",
                       "a kind, a file or JSON text, perhaps with :KEY=VALUE (default: nuts)"},
                      {"chains", "N", "run N chains in parallel (default: 4)"},
                      {"warmup", "N", "tune for N iterations, and drop them (default: 1000)"},
                      {"draws", "N", "keep N draws of each chain (default: 1000)"},
                      {"start", "NAME=FORMULA|FILE", "start there, not at random; may repeat", true},
                      {"seed", "N", "derive all random streams from N (default: 1)"},
                      {"all", "", "list every variable, not only the worst 30"},
                      {"strict", "", "exit with 1 if there is a warning"},
                      {"out", "DIR", "write a report with figures, and the draws as Stan CSV"}},
          .run = sample};
}

}  // namespace mixwell::cli
