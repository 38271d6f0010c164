// Tables of draws in every dialect, posteriordb's JSON and .npy, and every output made from them.

#include <array>
#include <nlohmann/json.hpp>

#include "verification/formats/draws/files.h"
#include "verification/fuzz/fuzz.h"
#include "verification/report/jobs/diagnosis_data.h"
#include "verification/report/jobs/diagnosis_report.h"

namespace mixwell::fuzz {
namespace {

Draws checked_draws(const std::string& bytes, const DrawsOptions& options) {
  Draws draws = read_draws(Input{"input", bytes}, options);
  for (const Variable& variable : draws.variables)
    require(variable.values.size() == draws.chains * draws.length, "ragged draws");
  return draws;
}

}  // namespace

void try_input(const std::string& bytes) {
  // The length chooses among them, so that every input is a file as a user would have it.
  const std::array<DrawsOptions, 5> options{{{.axes = ArrayLayout::draw_chain, .burn_in = {.draws = 2}},
                                             {.burn_in = {.percent = 50}, .weights = "1"},
                                             {.axes = ArrayLayout::chain_draw, .weights = "none"},
                                             {.axes = ArrayLayout::draw, .walkers = 3},
                                             {.weights = "weight", .walkers = 2}}};
  may_refuse([&] { checked_draws(bytes, options.at(bytes.size() % options.size())); });
  const Draws draws = checked_draws(bytes, {});
  // A few weights can stand for millions of draws.
  if (draws.chains * draws.length > 10'000) return;
  const diagnosis::Result diagnosis =
      diagnosis::diagnose_draws(draws, {.superchains = draws.chains % 2 == 0 ? 2U : 0U});
  std::ignore = report::terminal_text(diagnosis, false);
  std::ignore = report::json_of(diagnosis).dump();
  std::ignore = report::diagnosis_report(diagnosis);
}

}  // namespace mixwell::fuzz
