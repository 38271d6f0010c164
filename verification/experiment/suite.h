#pragma once

// Several experiments, compiled and run side by side.

#include "verification/experiment/experiment.h"

namespace mixwell {

using Experiments = std::vector<std::unique_ptr<Experiment>>;

/// Those in which `options` leave a claim to check; there may be none.
[[nodiscard]] Experiments compile_all(const std::vector<Definition>& definitions, const Registry& registry,
                                      const Experiment::Options& options);

/// The same, but fails with a suggestion if `options.only` matches no claim.
[[nodiscard]] Experiments compile_chosen(const std::vector<Definition>& definitions, const Registry& registry,
                                         const Experiment::Options& options);

/// Is told, from any thread, of an experiment that threw.
using ErrorTaker = std::function<void(std::size_t index, std::string message)>;

/// Runs as many replicates at once as the threads and the memory allow. Progress is in experiments. With
/// `on_error`, an experiment that throws has no claims in its result, and the others carry on.
[[nodiscard]] std::vector<ExperimentResult> run_all(Experiments experiments, const Monitor& monitor = {},
                                                    const ErrorTaker& on_error = {});

}  // namespace mixwell
