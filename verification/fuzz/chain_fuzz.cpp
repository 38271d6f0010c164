// Matrices, Matrix Market and edge lists. The first byte holds the options.

#include <sstream>

#include "verification/formats/chains/chain_file.h"
#include "verification/fuzz/fuzz.h"
#include "verification/report/jobs/chain_report.h"

void mixwell::fuzz::try_input(const std::string& bytes) {
  if (bytes.empty()) return;
  const auto option = [&](unsigned bit) { return (static_cast<unsigned char>(bytes[0]) & bit) != 0; };
  const ChainFile file = read_chain({"input", bytes.substr(1)},
                                    {.graph = option(1), .transpose = option(2), .undirected = option(4)});
  // A few bytes can name millions of states, whose analysis would only slow the search.
  if (file.walk.rows() > 100) return;
  const chain_analysis::Result result{file, finite::analyse(finite::SparseMatrix(file.walk), {})};
  std::ostringstream out;
  report::print_chain(result, out);
  report::print_chain_json(result, out);
}
