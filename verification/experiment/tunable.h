#pragma once

// The keys that all samplers with a step share: `step`, `target_acceptance`, `metric`, `inverse_metric` and
// `adaptation`.

#include "mixwell/samplers/nuts.h"
#include "verification/experiment/registry.h"

namespace mixwell {

/// A kind of kernel that is written for unit mass and takes a step.
struct Tunable {
  using Maker = std::function<std::unique_ptr<Kernel>(Target& target, double* position, Setting step,
                                                      models::Batch& batch)>;

  Maker make;
  /// The mean `accept_prob` that suits it in this many dimensions. Empty if its step cannot be tuned.
  std::function<double(std::size_t dimension)> acceptance;
  models::Gradient gradient = models::Gradient::used;
  std::vector<std::string> own_keys;
  /// With no `step` and no `metric`, it learns a metric as well as a step.
  bool learns_metric = false;
  /// A step found by a short search, with no warm-up, is good enough for it.
  bool works_without_warmup = false;
  /// Its `accept_prob` is a mean over a trajectory, so that a very low one is a sign of trouble and not
  /// chance.
  bool heeds_failures = false;
  /// The step that it takes if none is given, where it cannot be tuned.
  std::optional<double> usual_step;
  bool one_chain_only = false;
};

/// Reads the shared keys, and refuses any but those and the kind's own.
[[nodiscard]] models::Sampler with_tuning(const SamplerRequest& request, const Tunable& kind);

/// Whether the keys leave such a kind with a metric other than the unit one.
[[nodiscard]] bool has_metric(const Field& keys, const Tunable& kind);

using NutsMaker = std::unique_ptr<Kernel> (*)(Target& target, double* position, Setting step,
                                              unsigned max_depth);

[[nodiscard]] models::Sampler with_nuts_keys(const SamplerRequest& request, NutsMaker make);

/// The factory of `nuts`, or of a kind like it whose kernel is a subclass of Nuts.
template <class Kind>
[[nodiscard]] models::Sampler nuts_kind(const SamplerRequest& request) {
  return with_nuts_keys(
      request,
      [](Target& target, double* position, Setting step, unsigned max_depth) -> std::unique_ptr<Kernel> {
        return std::make_unique<Kind>(target, position, std::move(step), max_depth);
      });
}

}  // namespace mixwell
