#include <nlohmann/json.hpp>
#include <ostream>

#include "mixwell/formula/syntax/parser.h"
#include "verification/cli/commands.h"
#include "verification/cli/host.h"
#include "verification/cli/output.h"
#include "verification/formats/models/compiled_target.h"
#include "verification/formats/models/model_file.h"
#include "verification/formats/text/stems.h"
#include "verification/invariance/invariance.h"
#include "verification/kinds/sampler_argument.h"
#include "verification/report/jobs/invariance_report.h"
#include "verification/report/site/site.h"
#include "verification/report/text/progress.h"
#include "verification/report/text/text.h"

namespace mixwell::cli {
namespace {

formula::NamedFormulas read_exact_draws(const Invocation& call) {
  if (call.has("exact") && call.texts("target").size() != 1)
    fail("--exact is for one model; give one --target");
  formula::NamedFormulas draws;
  for (const std::string& text : call.texts("exact")) {
    const std::size_t equals = text.find('=');
    const std::string name = text.substr(0, text.find_first_of(" ="));
    if (equals == std::string::npos || !formula::is_plain_name(name))
      fail("--exact takes NAME=FORMULA, as in 'x = normal_rng(0, 1)'");
    if (std::ranges::count(draws, name, &formula::NamedFormula::name) > 0)
      fail("--exact gives '{}' twice; keep one", name);
    draws.push_back({name, formula::Formula(text.substr(equals + 1), "--exact " + name)});
  }
  return draws;
}

invariance::Options read_test_options(const Invocation& call, const Field& sampler) {
  invariance::Options options{invariance::sampler_of(sampler, call.registry)};
  if (call.host != nullptr && call.host->interpreted) options.sampler.interpreted = true;
  options.tolerance = call.number("tolerance").value_or(options.tolerance);
  options.thin = call.whole_number("thin", 1).value_or(options.thin);
  options.warmup = call.whole_number("warmup").value_or(options.warmup);
  options.seed = call.whole_number("seed").value_or(options.seed);
  if (call.has("data") && !call.has("target")) fail("--data is for a model; give --target too");
  ModelOptions model;
  if (const auto data = call.text("data")) model.data = DataSource(read_input(*data, call.in));
  if (call.has("target")) options.targets.clear();
  const formula::NamedFormulas draws = read_exact_draws(call);
  Stems names;
  for (const std::string& file : call.texts("target")) {
    if (is_stan_model(file) && draws.empty())
      invariance::refuse_compiled_model(file);  // before it is compiled
    invariance::TestTarget& target = options.targets.emplace_back(
        invariance::TestTarget{names.unique(std::filesystem::path(file).stem().string()), file,
                               read_model_file(file, model), draws, !draws.empty()});
    if (!target.model.external) continue;
    const Field written =
        is_stan_model(file) ? Field::of({{"library", file}}, "--target") : Field::read(file);
    target.compiled = compiled_target(written, model.data).dump();
  }
  return options;
}

Status run_test_sampler(const Invocation& call) {
  using invariance::Conclusion;
  const Field sampler = read_sampler(call.operands[0], "SAMPLER");
  const invariance::Options options = read_test_options(call, sampler);
  const auto directory = call.text("out");
  const bool site = asks_for_site(call);
  if (directory) require_report(*directory);
  const invariance::Result result =
      following(call, [&](const Monitor& monitor) { return test_sampler(options, monitor); });
  const auto is_error = [](const auto& target) { return target.finding == invariance::Finding::error; };
  if (std::ranges::all_of(result.targets, is_error))
    fail("the sampler {} could not run: {}", report::printable(call.operands[0]), result.targets[0].error);

  const report::InvarianceReport found{call.operands[0], result, directory.value_or("")};
  std::string summary = found.summary();
  if (!directory && result.conclusion() == Conclusion::failed)
    summary += "For plots, and the experiments to edit and replay, add --out DIR.\n";
  const auto write = [&] {
    if (!directory) return;
    report::with_site(found.folder(&sampler), *directory, site).publish(*directory);
    summary += report_line(*directory);
  };
  write_and_print(write, call, summary, [&] { return found.json(); });
  hand_over(call, result);
  if (result.conclusion() == Conclusion::passed) return holds;
  return result.conclusion() == Conclusion::error ? cannot_run : does_not_hold;
}

}  // namespace

Command test_sampler_command() {
  return {.name = "test-sampler",
          .operands = "SAMPLER",
          .summary =
              "Test whether a sampler (a kind, a JSON file or JSON text) keeps its target, and reaches it.",
          .example = "mixwell test-sampler my-sampler.json --out sampler-test",
          .options = {{"target", "MODEL", "test on this model, not on the built-in targets; may be repeated",
                       true},
                      {"data", "FILE", "the model's data, in Stan's JSON format"},
                      {"exact", "NAME=FORMULA",
                       "an exact draw of a parameter, for a Stan model or one with no ~", true},
                      {"tolerance", "SD", "the change that fails, in standard deviations (default: 0.005)"},
                      {"thin", "N", "take N times as many transitions from each start, for a slow sampler"},
                      {"warmup", "N", "the transitions in which a sampler may tune itself (default: 200)"},
                      {"out", "DIR", "write a report with plots, and the experiments, here"},
                      site_option(),
                      {"seed", "N", "derive all random streams from N (default: 1)"}},
          .run = run_test_sampler};
}

}  // namespace mixwell::cli
