#pragma once

// A sampler's settings as a report states them.

#include "mixwell/samplers/methods/options.h"
#include "verification/kinds/registry.h"

namespace mixwell::comparison {

using NamedTexts = std::vector<std::pair<std::string, std::string>>;

/// As files write it.
[[nodiscard]] const char* name_of(MetricKind metric);

/// Those of a sampler with a step, defaults included. The first is its metric.
[[nodiscard]] NamedTexts tuning_in_force(const SamplerRequest& request, const Tunable& kind,
                                         const SamplerOptions& options);

/// Adds the keys that are written and the settings of a file, unless `known` has them.
void add_written_settings(NamedTexts& known, const Field& keys, const models::Sampler& sampler);

}  // namespace mixwell::comparison
