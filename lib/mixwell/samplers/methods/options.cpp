#include "mixwell/samplers/methods/options.h"

#include <cmath>

#include "mixwell/samplers/metropolis.h"
#include "mixwell/samplers/slice.h"
#include "mixwell/samplers/tuning/abreast.h"

namespace mixwell {
namespace {

template <class... Args>
[[noreturn]] void refuse(const char* key, fmt::format_string<Args...> message, Args&&... args) {
  throw OptionError(key, fmt::format(message, std::forward<Args>(args)...));
}

MetricKind metric_to_learn(const Tunable& kind, const SamplerOptions& options) {
  const bool by_default = kind.learns_metric && !options.step && !options.inverse_metric;
  return options.metric.value_or(by_default ? MetricKind::automatic : MetricKind::unit);
}

bool has_metric(const Tunable& kind, const SamplerOptions& options) {
  return options.inverse_metric || metric_to_learn(kind, options) != MetricKind::unit;
}

void check_step(const Tunable& kind, const SamplerOptions& options, std::size_t warmup) {
  if (const auto step = options.step.fixed; step && !(*step > 0 && std::isfinite(*step)))
    refuse("step", "the step must be a positive number, not {}", *step);
  if (const auto acceptance = options.target_acceptance) {
    if (options.step || !kind.acceptance)
      refuse("target_acceptance", "a step that is given is not tuned; remove 'target_acceptance' or 'step'");
    if (!(*acceptance > 0 && *acceptance < 1))
      refuse("target_acceptance", "the target acceptance must be between 0 and 1, such as 0.9");
  }
  if (options.step || kind.usual_step) return;
  if (!kind.acceptance) refuse("", "this sampler has no acceptance to tune its step by; give 'step'");
  if (warmup == 0 && !kind.works_without_warmup)
    refuse("",
           "there is no warm-up to tune the step in; give the sampler a 'step', or the run a warm-up such as "
           "1000");
}

void check_dimension(const WarmupPlan& plan, std::size_t dimension) {
  if (plan.given_metric && plan.given_metric->dimension() != dimension) {
    refuse("inverse_metric",
           "this inverse metric is for {} dimensions, but the sampler moves in {}; give a row for each "
           "unconstrained "
           "coordinate",
           plan.given_metric->dimension(), dimension);
  }
  try {
    if (plan.metric == MetricKind::dense) Metric::require_room_for_dense(dimension);
  } catch (const Error& error) {
    throw OptionError("metric", error.what());
  }
}

// The mean `accept_prob` that a step is tuned for.
constexpr double walk_acceptance_in_one_dimension = 0.44;
constexpr double walk_acceptance_in_many =
    0.234;  // both are the best on a normal (Gelman, Roberts and Gilks, 1996)
constexpr double mala_acceptance = 0.574;
constexpr double hmc_acceptance = 0.75;
constexpr double nuts_acceptance = 0.8;

auto always(double acceptance) {
  return [acceptance](std::size_t /*dimension*/) { return acceptance; };
}

}  // namespace

WarmupPlan plan_for(const Tunable& kind, const SamplerOptions& options, std::size_t warmup) {
  const bool gradients = kind.gradient == Gradient::used;
  const Adaptation adaptation =
      options.adaptation.value_or(gradients ? Adaptation::fisher : Adaptation::stan);
  const MetricKind metric = metric_to_learn(kind, options);
  if (adaptation == Adaptation::fisher && !gradients)
    refuse("adaptation", "'fisher' needs gradients, which this sampler does not use; choose 'stan'");
  if (adaptation == Adaptation::stan && metric == MetricKind::low_rank)
    refuse("metric", "only the adaptation 'fisher' learns a low-rank metric; choose 'diagonal' or 'dense'");
  if (options.metric && options.inverse_metric)
    refuse("inverse_metric", "'metric' learns a metric and 'inverse_metric' gives one; keep one of the two");
  if (warmup == 0 && options.metric && metric != MetricKind::unit)
    refuse(
        "metric",
        "there is no warm-up to learn a metric in; give 'inverse_metric', or the run a warm-up such as 1000");
  return {
      .iterations = warmup,
      .target_acceptance = options.target_acceptance,
      .heeds_failures = kind.heeds_failures && adaptation == Adaptation::fisher && !options.target_acceptance,
      .metric = metric,
      .given_metric = options.inverse_metric,
      .adaptation = adaptation,
      .gradients = gradients};
}

KernelMaker tuned(const Tunable& kind, const SamplerOptions& options, std::size_t warmup) {
  if (kind.make_for) {
    Tunable ready = kind;
    ready.make = std::exchange(ready.make_for, nullptr)(warmup);
    return tuned(ready, options, warmup);
  }
  check_step(kind, options, warmup);
  if (!kind.takes_metric && (options.metric || options.inverse_metric || options.adaptation))
    refuse("metric", "this sampler fits itself to the target's shape, and takes no metric or adaptation");
  if (kind.own_tuning) return kind.own_tuning(warmup);
  const WarmupPlan plan = plan_for(kind, options, warmup);
  const SettingMaker step = !options.step && kind.usual_step ? *kind.usual_step : options.step;
  const Batching batching = kind.one_chain_only ? Batching::one_chain : kind.make.batching;
  if (step && !has_metric(kind, options)) {
    KernelMaker fixed = [=](Target& target, double* position, Batch& batch) {
      return kind.make(target, position, step(batch), batch);
    };
    fixed.batching = batching;
    return fixed;
  }
  const bool abreast =
      kind.tunes_abreast && batching == Batching::independent && TunedAbreast::can_follow(plan);
  KernelMaker adapting = [=](Target& target, double* position, Batch& batch) -> std::unique_ptr<Kernel> {
    const std::size_t dimension = target.grid().elements;
    check_dimension(plan, dimension);
    WarmupPlan own = plan;
    if (!step && !own.target_acceptance) own.target_acceptance = kind.acceptance(dimension);
    const auto make = [&](Target& whitened, double* whitened_position, Setting tuned_step) {
      return kind.make(whitened, whitened_position, step ? step(batch) : std::move(tuned_step), batch);
    };
    if (auto alone = abreast && target.grid().chains > 1 ? target.for_one_chain() : nullptr)
      return std::make_unique<TunedAbreast>(target, std::move(alone), position, own, make);
    return std::make_unique<Tuned>(target, position, std::move(own), make);
  };
  // Chains that are independent tune themselves apart, and so stay independent.
  adapting.batching = batching == Batching::population ? batching : Batching::one_chain;
  adapting.tunes_abreast = abreast;
  return adapting;
}

const std::map<std::string, Method>& methods() {
  static const std::map<std::string, Method> all{{"random_walk", random_walk},
                                                 {"slice", slice},
                                                 {"mala", mala},
                                                 {"ula", ula},
                                                 {"hmc", hmc},
                                                 {"auto", automatic},
                                                 {"mams", mams},
                                                 {"mclmc", mclmc},
                                                 {"nuts", nuts},
                                                 {"walnuts", walnuts},
                                                 {"chees", chees},
                                                 {"barker", barker},
                                                 {"adaptive_metropolis", adaptive_metropolis},
                                                 {"stretch", stretch}};
  return all;
}

Tunable random_walk(const SamplerOptions& /*options*/) {
  const auto acceptance = [](std::size_t dimension) {
    return walk_acceptance_in_many +
           (walk_acceptance_in_one_dimension - walk_acceptance_in_many) / static_cast<double>(dimension);
  };
  return {.make = make_with_step<RandomWalk>,
          .acceptance = acceptance,
          .gradient = Gradient::unused,
          .tunes_abreast = true};
}

Tunable slice(const SamplerOptions& /*options*/) {
  return {.make = make_with_step<Slice>, .gradient = Gradient::unused, .usual_step = 1};
}

Tunable mala(const SamplerOptions& /*options*/) {
  return {.make = make_with_step<Mala>, .acceptance = always(mala_acceptance), .tunes_abreast = true};
}

Tunable ula(const SamplerOptions& /*options*/) { return {.make = make_with_step<Ula>}; }

Tunable hmc(const SamplerOptions& options) {
  Tunable kind = hmc_of<Hmc>(options);
  kind.tunes_abreast = !options.integrator;
  return kind;
}

Tunable hmc_made_by(HmcMaker make, const SamplerOptions& options) {
  Tunable kind{
      .acceptance = always(hmc_acceptance), .own_keys = {"leapfrogs", "integrator"}, .learns_metric = true};
  if (!options.leapfrogs && !has_metric(kind, options))
    refuse("", "the key 'leapfrogs' is missing; with a unit metric, HMC needs the number of steps in a path");
  if (const auto count = options.leapfrogs.fixed; count && !(*count >= 1 && *count == std::floor(*count)))
    refuse("leapfrogs", "the number of leapfrog steps must be a whole number from 1 up, not {}", *count);
  kind.make = [make, options](Target& target, double* position, Setting step, Batch& batch) {
    const std::size_t chains = target.grid().chains;
    if ((options.leapfrogs || options.integrator) && !options.step) step = jittered(std::move(step), chains);
    // A setting's values stay at one address.
    Setting leapfrogs =
        options.leapfrogs ? options.leapfrogs(batch) : random_leapfrogs(step.values(), chains);
    auto kernel = make(target, position, std::move(step), std::move(leapfrogs));
    if (options.integrator) kernel->use(options.integrator(target));
    return kernel;
  };
  return kind;
}

Tunable nuts(const SamplerOptions& options) { return nuts_of<Nuts>(options); }

Tunable nuts_made_by(const NutsMaker& make, const SamplerOptions& options) {
  if (options.max_depth < 1 || options.max_depth > Nuts::deepest)
    refuse("max_depth", "the depth limit must be from 1 to {}, not {}", Nuts::deepest, options.max_depth);
  const auto make_kernel = [make, options](Target& target, double* position, Setting step, Batch& /*batch*/) {
    // An accurate integrator is tuned to so long a step that one may be half a period, and only mirror the
    // point.
    if (options.integrator && !options.step) step = jittered(std::move(step));
    auto kernel = make(target, position, std::move(step), static_cast<unsigned>(options.max_depth));
    if (options.integrator) kernel->use(options.integrator(target));
    return kernel;
  };
  return {.make = make_kernel,
          .acceptance = always(nuts_acceptance),
          .own_keys = {"max_depth", "integrator"},
          .learns_metric = true,
          .works_without_warmup = true,
          .heeds_failures = true};
}

}  // namespace mixwell
