#include "mixwell/finite/laws/pagerank.h"
#include "mixwell/finite/structure/matrices.h"
#include "verification/cli/commands.h"
#include "verification/report/jobs/chain_report.h"
#include "verification/report/text/progress.h"
#include "verification/report/text/text.h"

namespace mixwell::cli {
namespace {

Status chain(const Invocation& call) {
  const std::optional<double> damping = call.number("damping");
  if (damping) at_place("--damping", [&] { finite::check_damping(*damping); });
  finite::Effort effort{finite::Budget(static_cast<double>(call.whole_number("effort", 1).value_or(1))),
                        !call.has("no-spectrum")};
  std::optional<report::ProgressLine> progress(std::in_place, call.err, "reading the chain");
  ChainFile file =
      read_chain(read_input(call.operands.front(), call.in), {.graph = call.has("graph"),
                                                              .transpose = call.has("transpose"),
                                                              .undirected = call.has("undirected"),
                                                              .dead_ends = damping.has_value()});
  if (const finite::Index dead_ends = finite::count_empty_rows(file.walk); dead_ends > 0) {
    file.notes.push_back(fmt::format("The walk {} {} with no link out.",
                                     damping ? "restarts from" : "stays for good at",
                                     report::counted(dead_ends, "node")));
  }
  effort.on_question = [&](const char* question) { progress->note(std::string("finding ") + question); };
  const finite::Analysis analysis = damping ? finite::analyse_surfer(std::move(file.walk), *damping, effort)
                                            : finite::analyse(std::move(file.walk), effort);
  progress.reset();
  (call.has("json") ? report::print_chain_json : report::print_chain)({file, analysis, damping}, call.out);
  return analysis.stationary.value ? holds : does_not_hold;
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
