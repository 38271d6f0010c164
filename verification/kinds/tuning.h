#pragma once

// Reads the keys of a sampler with a step into its options.

#include "mixwell/samplers/methods/options.h"
#include "verification/kinds/registry.h"

namespace mixwell {

/// Refuses any key but those of tuning and the kind's own.
[[nodiscard]] models::Sampler with_options(const SamplerRequest& request, const Method& method);

/// The same for a kind that is the same whatever its options.
[[nodiscard]] models::Sampler with_tuning(const SamplerRequest& request, const Tunable& kind);

[[nodiscard]] Registry::Factory factory_of(Method method);

/// The factory of `nuts`, or of a kind like it whose kernel is a subclass of Nuts.
template <class Kind>
[[nodiscard]] models::Sampler nuts_kind(const SamplerRequest& request) {
  return with_options(request, nuts_of<Kind>);
}

}  // namespace mixwell
