#include "verification/audit/audit.h"

#include "verification/cli/commands.h"
#include "verification/cli/output.h"
#include "verification/report/jobs/audit_report.h"
#include "verification/report/text/progress.h"

namespace mixwell::cli {
namespace {

Audit audit_showing_progress(const Invocation& call) {
  report::ProgressLine progress(call.err, 0, "trials");
  return audit({.paths = call.operands,
                .seed = call.whole_number("seed").value_or(1),
                .only = call.text("only").value_or("*"),
                .exhaustive = call.has("exhaustive"),
                .on_note = [&](const std::string& note) { progress.say("Note: " + note); }},
               call.registry, progress.monitor());
}

Status run_audit(const Invocation& call) {
  const Audit found = audit_showing_progress(call);
  write_and_print([] {}, call, report::summary_of(found), [&] { return report::json_of(found); });
  return found.passed() ? holds : does_not_hold;
}

}  // namespace

Command audit_command() {
  return {.name = "audit",
          .operands = "PATH...",
          .summary = "Show that the claims can fail: move what each expects, and swap in flawed samplers.",
          .example = "mixwell audit experiments",
          .options = {{"only", "GLOB", "audit only the claims whose ids match"},
                      {"exhaustive", "", "try each flaw on every experiment, even once it is caught"},
                      {"seed", "N", "derive all random streams from N (default: 1)"}},
          .run = run_audit};
}

}  // namespace mixwell::cli
