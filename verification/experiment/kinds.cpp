// The library's samplers, as files write them.

#include "mixwell/samplers/hmc.h"
#include "mixwell/samplers/metropolis.h"
#include "verification/experiment/tunable.h"

namespace mixwell {
namespace {

using models::Batch;
using models::Gradient;
using models::Sampler;

template <class Kind>
std::unique_ptr<Kernel> make(Target& target, double* position, Setting step, Batch& /*batch*/) {
  return std::make_unique<Kind>(target, position, std::move(step));
}

Sampler random_walk(const SamplerRequest& request) {
  // On a normal the best rate is 0.44 in one dimension, and falls to 0.234 (Gelman, Roberts and Gilks, 1996).
  const auto acceptance = [](std::size_t dimension) {
    return 0.234 + 0.206 / static_cast<double>(dimension);
  };
  return with_tuning(request,
                     {.make = make<RandomWalk>, .acceptance = acceptance, .gradient = Gradient::unused});
}

Sampler mala(const SamplerRequest& request) {
  return with_tuning(request, {.make = make<Mala>, .acceptance = [](std::size_t) { return 0.574; }});
}

Sampler ula(const SamplerRequest& request) {
  if (!request.keys.find("step"))
    request.keys.fail("'ula' rejects nothing, so it has no acceptance to tune its step by; give 'step'");
  return with_tuning(request, {.make = make<Ula>});
}

Sampler hmc(const SamplerRequest& request) {
  Tunable kind{
      .acceptance = [](std::size_t) { return 0.75; }, .own_keys = {"leapfrogs"}, .learns_metric = true};
  if (has_metric(request.keys, kind) && !request.keys.find("leapfrogs")) {
    kind.make = make<HmcOfRandomLength>;
    return with_tuning(request, kind);
  }
  kind.make = [leapfrogs = request.setting("leapfrogs", models::positive_count),
               tuned = !request.keys.find("step")](Target& target, double* position, Setting step,
                                                   Batch& batch) {
    return std::make_unique<Hmc>(target, position, tuned ? jittered(std::move(step)) : std::move(step),
                                 leapfrogs(batch));
  };
  return with_tuning(request, kind);
}

Sampler metropolis_hastings(const SamplerRequest& request) {
  request.expect_keys({"proposal", "propose", "log_correction"});
  const Field& keys = request.keys;
  const auto proposal = keys.find("proposal");
  if (proposal.has_value() == keys.find("propose").has_value()) {
    keys.fail("give either 'proposal', such as \"x ~ normal(x, 1)\", or 'propose' with 'log_correction'");
  }
  if (proposal ? proposal->items().empty() : keys["propose"].members().empty())
    keys.fail("propose at least one variable");
  if (proposal) {
    if (keys.find("log_correction"))
      keys["log_correction"].fail("a 'proposal' is corrected for you; remove this key");
    return hastings_from_laws(request.scope, proposal->formulas());
  }
  if (!keys.find("log_correction")) {
    keys.fail(
        "'propose' needs 'log_correction', which is log q(x | proposed) - log q(proposed | x); give 0 if the "
        "proposal is symmetric");
  }
  return hastings_from_moves(request.scope, keys["propose"].named_formulas(),
                             keys["log_correction"].formula());
}

template <bool may_assign>
Sampler updates_in_turn(const SamplerRequest& request) {
  request.keys.expect_keys({"kind", "updates"});
  std::vector<Sampler> updates;
  for (const Field& update : request.keys["updates"].items()) {
    if (update.is_object()) {
      updates.push_back(request.registry.build(update, request.scope, request.lengths));
      continue;
    }
    const formula::Formula formula = update.formula();
    if (!may_assign && formula.root().kind == formula::Syntax::Kind::assignment) {
      update.fail("a Gibbs update draws from a distribution with ~; to assign with =, use the kind 'steps'");
    }
    updates.push_back(assignment(request.scope, formula));
  }
  if (updates.empty()) request.keys["updates"].fail("list at least one update");
  return in_turn(std::move(updates));
}

}  // namespace

void add_library_kinds(Registry& registry) {
  registry.add("random_walk", random_walk);
  registry.add("mala", mala);
  registry.add("ula", ula);
  registry.add("hmc", hmc);
  registry.add("nuts", nuts_kind<Nuts>);
  registry.add("metropolis_hastings", metropolis_hastings);
  registry.add("gibbs", updates_in_turn<false>);
  registry.add("steps", updates_in_turn<true>);
}

}  // namespace mixwell
