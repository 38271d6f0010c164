#pragma once

// The library's kinds in parts, for a kind that takes the same keys and differs in one of them.

#include "mixwell/samplers/hmc.h"
#include "verification/experiment/tunable.h"

namespace mixwell {

/// For a Tunable whose kernel takes a step and nothing else.
template <class Kind>
std::unique_ptr<Kernel> make_with_step(Target& target, double* position, Setting step,
                                       models::Batch& /*batch*/) {
  return std::make_unique<Kind>(target, position, std::move(step));
}

/// The factory of a kernel that is written for one chain and unit mass, and is made from a target, a position
/// and a step. It gets the keys `step` and `metric`; without `step`, warm-up tunes it to this mean
/// `accept_prob`.
template <class Kind>
[[nodiscard]] Registry::Factory one_chain_kind(double acceptance,
                                               models::Gradient gradient = models::Gradient::used) {
  return [=](const SamplerRequest& request) {
    return with_tuning(request, {.make = make_with_step<Kind>,
                                 .acceptance = [=](std::size_t) { return acceptance; },
                                 .gradient = gradient,
                                 .one_chain_only = true});
  };
}

[[nodiscard]] models::Sampler random_walk_kind(const SamplerRequest& request);

[[nodiscard]] models::Sampler with_mala_keys(const SamplerRequest& request, Tunable::Maker make);

using HmcMaker = std::unique_ptr<Kernel> (*)(Target& target, double* position, Setting step,
                                             Setting leapfrogs);

[[nodiscard]] models::Sampler with_hmc_keys(const SamplerRequest& request, HmcMaker make,
                                            Tunable::Maker make_of_random_length);

/// The factory of `hmc`, or of a kind like it whose kernel is a subclass of Hmc.
template <class Kind>
[[nodiscard]] models::Sampler hmc_kind(const SamplerRequest& request) {
  return with_hmc_keys(
      request,
      [](Target& target, double* position, Setting step, Setting leapfrogs) -> std::unique_ptr<Kernel> {
        return std::make_unique<Kind>(target, position, std::move(step), std::move(leapfrogs));
      },
      make_with_step<OfRandomLength<Kind>>);
}

/// From the keys of `metropolis_hastings`.
[[nodiscard]] models::Proposal read_proposal(const SamplerRequest& request);

/// From the keys of `gibbs`, or of `steps` if they may assign.
[[nodiscard]] std::vector<models::Sampler> read_updates(const SamplerRequest& request, bool may_assign);

}  // namespace mixwell
