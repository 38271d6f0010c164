// Draws and a reference for them, of either kind, with a bar between them.

#include "verification/formats/draws/files.h"
#include "verification/fuzz/fuzz.h"
#include "verification/report/jobs/diagnosis_tables.h"

void mixwell::fuzz::try_input(const std::string& bytes) {
  const std::size_t bar = bytes.find('|');
  const Input known{"reference", bytes.substr(bar + 1)};
  const auto reference = is_json_object(known) ? diagnosis::Reference{.answers = read_answers(known),
                                                                      .joint = read_joint_answers(known)}
                                               : diagnosis::Reference{.draws = read_draws(known)};
  const Draws draws = read_draws(Input{"draws", bytes.substr(0, bar)});
  std::ignore = report::terminal_text(diagnosis::diagnose_draws(draws, {.reference = reference}), false);
}
