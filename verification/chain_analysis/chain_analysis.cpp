#include "verification/chain_analysis/chain_analysis.h"

#include "mixwell/finite/laws/pagerank.h"
#include "mixwell/finite/structure/matrices.h"
#include "mixwell/words.h"

namespace mixwell::chain_analysis {

Result analyse(Input input, const Options& options, const Monitor& monitor) {
  const std::optional<double> damping = options.damping;
  if (damping) at_place("--damping", [&] { finite::check_damping(*damping); });
  ChainOptions reading = options.reading;
  reading.dead_ends = reading.dead_ends || damping;
  monitor.report({"reading the chain"});
  Result result{.file = read_chain(std::move(input), reading), .damping = damping};
  finite::SparseMatrix& walk = result.file.walk;
  if (const finite::Index dead_ends = finite::count_empty_rows(walk); dead_ends > 0) {
    result.file.notes.push_back(fmt::format("The walk {} {} with no link out.",
                                            damping ? "restarts from" : "stays for good at",
                                            counted(dead_ends, "node")));
  }
  const finite::Effort effort{finite::Budget(options.effort), options.spectrum, [&](const char* question) {
                                monitor.report({std::string("finding ") + question});
                              }};
  result.analysis = damping ? finite::analyse_surfer(std::move(walk), *damping, effort)
                            : finite::analyse(std::move(walk), effort);
  return result;
}

}  // namespace mixwell::chain_analysis
