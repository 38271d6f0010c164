#pragma once

// The kinds of sampler that take a step, their options and their defaults. The command line, experiments, the
// browser and `sample` all build their kernels here.

#include <map>

#include "mixwell/error.h"
#include "mixwell/samplers/batch.h"
#include "mixwell/samplers/hmc.h"
#include "mixwell/samplers/nuts.h"
#include "mixwell/samplers/tuning/warmup.h"
#include "mixwell/samplers/two_stage.h"

namespace mixwell {

/// What is left out takes the kind's default, as in docs/samplers.md.
struct SamplerOptions {
  SettingMaker step;
  std::optional<double> target_acceptance;
  std::optional<MetricKind> metric;
  std::optional<Metric> inverse_metric;
  std::optional<Adaptation> adaptation;
  SettingMaker leapfrogs;                     // of HMC
  std::size_t max_depth = Nuts::usual_depth;  // of NUTS
  IntegratorMaker integrator;                 // of both; MAMS and MCLMC take only `two_stage`
  std::optional<double> length;               // of MAMS and MCLMC
  std::optional<double> energy_variance;      // of MCLMC
  std::optional<double> max_error;            // of WALNUTS
};

/// Options that cannot be used. `key` names the one at fault, if there is one.
class OptionError : public Error {
 public:
  OptionError(std::string option, const std::string& message) : Error(message), key(std::move(option)) {}
  std::string key;
};

/// A kind of kernel that is written for unit mass and takes a step.
struct Tunable {
  using Maker = MakerOf<Target&, double* /*position*/, Setting /*step*/, Batch&>;

  Maker make;
  /// The mean `accept_prob` that suits it in this many dimensions. Empty if its step cannot be tuned.
  std::function<double(std::size_t dimension)> acceptance;
  Gradient gradient = Gradient::used;
  /// The options that it takes besides those of tuning.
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
  /// For a kernel class that does not declare this itself.
  bool one_chain_only = false;
  /// In place of `make`, for a kernel that learns something of its own in this many transitions.
  std::function<Maker(std::size_t warmup)> make_for;
  /// Without any, it decides everything itself, and takes no option.
  bool has_settings = true;
  /// For a kind with a warm-up of its own in place of the shared one. `tuned` then returns what this does.
  std::function<KernelMaker(std::size_t warmup)> own_tuning;
  /// False if it fits itself to the target's shape in a way of its own.
  bool takes_metric = true;
  /// Of a population, in this many dimensions.
  std::function<std::size_t(std::size_t dimension)> fewest_chains;
  /// Its kernel reports `accept_prob`, and takes a batch with a step for each chain.
  bool tunes_abreast = false;
};

/// What its warm-up learns, with the defaults filled in. Throws OptionError.
[[nodiscard]] WarmupPlan plan_for(const Tunable& kind, const SamplerOptions& options, std::size_t warmup);

/// The kind's kernel, with a metric and a step that are as given or else learnt in the first `warmup`
/// transitions. It and its result throw OptionError.
[[nodiscard]] KernelMaker tuned(const Tunable& kind, const SamplerOptions& options, std::size_t warmup);

/// For a Tunable whose kernel takes a step and nothing else.
template <class Kind>
std::unique_ptr<Kind> make_with_step(Target& target, double* position, Setting step, Batch& /*batch*/) {
  return std::make_unique<Kind>(target, position, std::move(step));
}

/// A kind of sampler, such as those below.
using Method = std::function<Tunable(const SamplerOptions&)>;

[[nodiscard]] Tunable random_walk(const SamplerOptions& options);
[[nodiscard]] Tunable slice(const SamplerOptions& options);
[[nodiscard]] Tunable mala(const SamplerOptions& options);
[[nodiscard]] Tunable ula(const SamplerOptions& options);
[[nodiscard]] Tunable hmc(const SamplerOptions& options);
[[nodiscard]] Tunable nuts(const SamplerOptions& options);
[[nodiscard]] Tunable mams(const SamplerOptions& options);
[[nodiscard]] Tunable mclmc(const SamplerOptions& options);
[[nodiscard]] Tunable automatic(const SamplerOptions& options);
[[nodiscard]] Tunable walnuts(const SamplerOptions& options);
[[nodiscard]] Tunable chees(const SamplerOptions& options);
[[nodiscard]] Tunable barker(const SamplerOptions& options);
[[nodiscard]] Tunable adaptive_metropolis(const SamplerOptions& options);
[[nodiscard]] Tunable stretch(const SamplerOptions& options);

/// Those, by the names that files give them.
[[nodiscard]] const std::map<std::string, Method>& methods();

using HmcMaker = std::unique_ptr<Hmc> (*)(Target&, double* position, Setting step, Setting leapfrogs);
[[nodiscard]] Tunable hmc_made_by(HmcMaker make, const SamplerOptions& options);

/// `hmc`, with a subclass of Hmc as its kernel.
template <class Kind>
[[nodiscard]] Tunable hmc_of(const SamplerOptions& options) {
  return hmc_made_by(
      [](Target& target, double* position, Setting step, Setting leapfrogs) -> std::unique_ptr<Hmc> {
        return std::make_unique<Kind>(target, position, std::move(step), std::move(leapfrogs));
      },
      options);
}

using NutsMaker =
    std::function<std::unique_ptr<Nuts>(Target&, double* position, Setting step, unsigned max_depth)>;
[[nodiscard]] Tunable nuts_made_by(const NutsMaker& make, const SamplerOptions& options);

/// `nuts`, with a subclass of Nuts as its kernel.
template <class Kind>
[[nodiscard]] Tunable nuts_of(const SamplerOptions& options) {
  return nuts_made_by(
      [](Target& target, double* position, Setting step, unsigned max_depth) -> std::unique_ptr<Nuts> {
        return std::make_unique<Kind>(target, position, std::move(step), max_depth);
      },
      options);
}

}  // namespace mixwell
