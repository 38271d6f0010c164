#pragma once

#include <iosfwd>

#include "verification/chain_analysis/chain_analysis.h"

namespace mixwell::report {

/// For a terminal. Long lists are cut short.
void print_chain(const chain_analysis::Result& report, std::ostream& out);

void print_chain_json(const chain_analysis::Result& report, std::ostream& out);

}  // namespace mixwell::report
