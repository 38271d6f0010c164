#include "verification/formats/models/data_file.h"
#include "verification/fuzz/fuzz.h"

void mixwell::fuzz::try_input(const std::string& bytes) {
  std::ignore = DataSource(Input{"data", bytes}).read();
}
