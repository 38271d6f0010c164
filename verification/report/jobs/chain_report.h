#pragma once

#include <iosfwd>
#include <optional>

#include "mixwell/finite/analysis.h"
#include "verification/formats/chains/chain_file.h"

namespace mixwell::report {

struct ChainReport {
  const ChainFile& file;
  const finite::Analysis& analysis;
  std::optional<double> damping;
};

/// For a terminal. Long lists are cut short.
void print_chain(const ChainReport& report, std::ostream& out);

void print_chain_json(const ChainReport& report, std::ostream& out);

}  // namespace mixwell::report
