#pragma once

#include "verification/formats/json/field.h"
#include "verification/invariance/results.h"

namespace mixwell::report {

/// "skew/x.mean"
[[nodiscard]] std::string claim_id(const invariance::TargetResult& target,
                                   const invariance::Statistic& statistic);
/// "The sampler keeps the mean of x."
[[nodiscard]] std::string claim_words(const invariance::TargetResult& target,
                                      const invariance::Statistic& statistic);

/// An experiment for the user to edit and run, which names no other file. It claims that the sampler keeps
/// the statistics that failed, and the central ones of an even choice of the quantities.
[[nodiscard]] std::string experiment_of(const invariance::Result& result,
                                        const invariance::TargetResult& target, const Field& sampler);

}  // namespace mixwell::report
