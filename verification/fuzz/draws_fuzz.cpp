// Tables of draws, Stan CSV and .npy, and every output made from them.

#include <nlohmann/json.hpp>

#include "verification/formats/draws/files.h"
#include "verification/fuzz/fuzz.h"
#include "verification/report/jobs/diagnosis_data.h"
#include "verification/report/jobs/diagnosis_report.h"

void mixwell::fuzz::try_input(const std::string& bytes) {
  const Draws draws = read_draws(Input{"input", bytes});
  for (const Variable& variable : draws.variables) {
    if (variable.values.size() != draws.chains * draws.length) throw std::logic_error("ragged draws");
  }
  const diagnosis::Result diagnosis =
      diagnosis::diagnose_draws(draws, {.superchains = draws.chains % 2 == 0 ? 2U : 0U});
  std::ignore = report::terminal_text(diagnosis, false);
  std::ignore = report::json_of(diagnosis).dump();
  std::ignore = report::diagnosis_report(diagnosis);
}
