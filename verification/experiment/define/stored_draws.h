#pragma once

#include "verification/experiment/define/definition.h"
#include "verification/experiment/inspect/draws_of_run.h"

namespace mixwell {

/// What the rule must know of the array that the run offers under this name. `functions` are the
/// experiment's.
[[nodiscard]] DrawsOfRun describe_draws(models::Run& run, const RunDefinition& definition,
                                        std::string_view name, const formula::UserFunctions& functions);

}  // namespace mixwell
