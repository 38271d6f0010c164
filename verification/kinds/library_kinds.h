#pragma once

// Factories for the kinds of sampler that files name.

#include "verification/kinds/tuning.h"

namespace mixwell {

/// The factory of a kernel that is written for one chain and unit mass, and is made from a target, a position
/// and a step. It gets the keys `step` and `metric`; without `step`, warm-up tunes it to this mean
/// `accept_prob`.
template <class Kind>
[[nodiscard]] Registry::Factory one_chain_kind(double acceptance,
                                               models::Gradient gradient = models::Gradient::used) {
  static_assert(Kind::batching != Batching::population, "a population needs with_tuning");
  return [=](const SamplerRequest& request) {
    return with_tuning(request, {.make = make_with_step<Kind>,
                                 .acceptance = [=](std::size_t) { return acceptance; },
                                 .gradient = gradient,
                                 .one_chain_only = true});
  };
}

/// From the keys of `metropolis_hastings`.
[[nodiscard]] models::Proposal read_proposal(const SamplerRequest& request);

/// From the keys of `gibbs`.
[[nodiscard]] std::vector<models::Sampler> read_updates(const SamplerRequest& request);

/// Adds the library's samplers.
void add_library_kinds(Registry& registry);

}  // namespace mixwell
