// An experiment's file, which is compiled but not run.

#include "verification/experiment/experiment.h"
#include "verification/fuzz/json_input.h"
#include "verification/testing.h"

void mixwell::fuzz::try_input(const std::string& bytes) {
  if (may_name_other_folder(bytes) || has_middling_number(bytes)) return;
  static const testing::Scratch empty;
  static const Registry registry;
  const Field file = Field::parse(bytes, empty.path("input.json"));
  Experiment experiment(read_definition(file, "input", registry), registry, {});
  std::ignore = experiment.requests();
  std::ignore = experiment.work();
}
