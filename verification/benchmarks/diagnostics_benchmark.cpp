// The library's side of diagnostics_jobs.py. The input is a file of draws.

#include <tbb/task_arena.h>

#include <numeric>

#include "mixwell/diagnostics/diagnostics.h"
#include "mixwell/diagnostics/findings/diagnose.h"
#include "verification/benchmarks/checked.h"
#include "verification/formats/draws/files.h"
#include "verification/parallel.h"

namespace mixwell::diagnostics {
namespace {

using Values = std::vector<double>;

Draws load(const char* path) { return read_draws(read_file(path)); }

void add(const std::string& name, Values (*work)(Chains)) {
  const auto of_first = [work](const Draws& draws) { return work(draws.view(draws.variables[0].values)); };
  benchmarks::add_checked("diagnostics/" + name, load, of_first, benchmarks::sum_of_squares<Values>);
}

Values summary(const Draws& draws) {
  const DiagnoseOptions on_threads{
      .spread = for_each_index, .threads = static_cast<std::size_t>(tbb::this_task_arena::max_concurrency())};
  Values values;
  for (const Summary& each : diagnose(draws, on_threads).variables) values.push_back(each.ess_bulk);
  return values;
}

[[maybe_unused]] const bool added = [] {
  add("rhat", [](Chains x) { return Values{rhat(x)}; });
  add("ess_bulk", [](Chains x) { return Values{ess_bulk(x)}; });
  add("ess_tail", [](Chains x) { return Values{ess_tail(x)}; });
  add("mcse", [](Chains x) { return Values{mcse_mean(x), mcse_sd(x)}; });
  add("quantile", [](Chains x) { return Values{quantile(x.draws, 0.9)}; });
  add("autocorrelation", [](Chains x) {
    std::vector<std::size_t> lags(x.length());
    std::iota(lags.begin(), lags.end(), 0);
    return autocorrelation(x, lags);
  });
  add("ebfmi", [](Chains x) { return Values{ebfmi(x[0]), ebfmi(x[1]), ebfmi(x[2]), ebfmi(x[3])}; });
  benchmarks::add_checked("diagnostics/summary", load, summary, benchmarks::sum_of_squares<Values>);
  return true;
}();

}  // namespace
}  // namespace mixwell::diagnostics
