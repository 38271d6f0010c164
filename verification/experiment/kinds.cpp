// The library's samplers, as files write them.

#include "mixwell/samplers/hmc.h"
#include "mixwell/samplers/metropolis.h"
#include "verification/experiment/registry.h"

namespace mixwell {
namespace {

using models::Batch;
using models::Gradient;
using models::Sampler;

template <class Kind, Gradient gradient>
Sampler with_step(const SamplerRequest& request) {
  request.expect_keys({"step"});
  return request.generic(gradient,
                         [step = request.setting("step")](Target& target, double* position, Batch& batch) {
                           return std::make_unique<Kind>(target, position, step(batch));
                         });
}

Sampler hmc(const SamplerRequest& request) {
  request.expect_keys({"step", "leapfrogs", "metric"});
  if (request.keys.text("metric", "unit") != "unit") request.keys["metric"].fail("the only metric is 'unit'");
  const auto step = request.setting("step");
  const auto leapfrogs = request.setting("leapfrogs", models::positive_count);
  return request.generic(Gradient::used, [=](Target& target, double* position, Batch& batch) {
    return std::make_unique<Hmc>(target, position, step(batch), leapfrogs(batch));
  });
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
  registry.add("random_walk", with_step<RandomWalk, Gradient::unused>);
  registry.add("mala", with_step<Mala, Gradient::used>);
  registry.add("ula", with_step<Ula, Gradient::used>);
  registry.add("hmc", hmc);
  registry.add("metropolis_hastings", metropolis_hastings);
  registry.add("gibbs", updates_in_turn<false>);
  registry.add("steps", updates_in_turn<true>);
}

}  // namespace mixwell
