#include "verification/cli/commands.h"
#include "verification/report/jobs/chain_report.h"
#include "verification/report/text/progress.h"

namespace mixwell::cli {
namespace {

Status chain(const Invocation& call) {
  const chain_analysis::Options options{
      .reading = {.graph = call.has("graph"),
                  .transpose = call.has("transpose"),
                  .undirected = call.has("undirected")},
      .damping = call.number("damping"),
      .spectrum = !call.has("no-spectrum"),
      .effort = static_cast<double>(call.whole_number("effort", 1).value_or(1))};
  const chain_analysis::Result result = report::following(call.err, [&](const Monitor& monitor) {
    return chain_analysis::analyse(read_input(call.operands.front(), call.in), options, monitor);
  });
  (call.has("json") ? report::print_chain_json : report::print_chain)(result, call.out);
  return result.analysis.stationary.value ? holds : does_not_hold;
}

}  // namespace

Command chain_command() {
  return {
      .name = "chain",
      .operands = "FILE",
      .summary = "Analyse a transition matrix or a graph, from CSV or Matrix Market.",
      .example = "mixwell chain links.mtx --damping 0.85",
      .options = {{"damping", "D", "find PageRank: follow a link with probability D, and otherwise restart"},
                  {"graph", "", "read the entries as the weights of links, whatever they sum to"},
                  {"undirected", "", "let every link run backwards too"},
                  {"transpose", "", "read a column, not a row, as the moves out of a state"},
                  {"no-spectrum", "",
                   "skip the second eigenvalue, which is most of the work on a large chain"},
                  {"effort", "N", "let iterations on a large chain run N times as long"}},
      .run = chain};
}

}  // namespace mixwell::cli
