// The library's samplers, as files write them.

#include "verification/experiment/kinds.h"

#include "mixwell/samplers/metropolis.h"
#include "mixwell/samplers/slice.h"

namespace mixwell {

using models::Batch;
using models::Gradient;
using models::Sampler;

namespace {

Sampler ula(const SamplerRequest& request) {
  if (!request.keys.find("step"))
    request.keys.fail("'ula' rejects nothing, so it has no acceptance to tune its step by; give 'step'");
  return with_tuning(request, {.make = make_with_step<Ula>});
}

Registry::Factory with_shared_keys(Tunable kind) {
  return [kind = std::move(kind)](const SamplerRequest& request) { return with_tuning(request, kind); };
}

}  // namespace

Sampler random_walk_kind(const SamplerRequest& request) {
  // On a normal the best rate is 0.44 in one dimension, and falls to 0.234 (Gelman, Roberts and Gilks, 1996).
  const auto acceptance = [](std::size_t dimension) {
    return 0.234 + 0.206 / static_cast<double>(dimension);
  };
  return with_tuning(
      request, {.make = make_with_step<RandomWalk>, .acceptance = acceptance, .gradient = Gradient::unused});
}

Sampler with_mala_keys(const SamplerRequest& request, Tunable::Maker make) {
  return with_tuning(request, {.make = std::move(make), .acceptance = [](std::size_t) { return 0.574; }});
}

Sampler with_hmc_keys(const SamplerRequest& request, HmcMaker make, Tunable::Maker make_of_random_length) {
  Tunable kind{
      .acceptance = [](std::size_t) { return 0.75; }, .own_keys = {"leapfrogs"}, .learns_metric = true};
  if (has_metric(request.keys, kind) && !request.keys.find("leapfrogs")) {
    kind.make = std::move(make_of_random_length);
    return with_tuning(request, kind);
  }
  kind.make = [make, leapfrogs = request.setting("leapfrogs", models::positive_count),
               tuned = !request.keys.find("step")](Target& target, double* position, Setting step,
                                                   Batch& batch) {
    return make(target, position, tuned ? jittered(std::move(step)) : std::move(step), leapfrogs(batch));
  };
  return with_tuning(request, kind);
}

models::Proposal read_proposal(const SamplerRequest& request) {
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
    return proposal_from_laws(request.scope, proposal->formulas());
  }
  if (!keys.find("log_correction")) {
    keys.fail(
        "'propose' needs 'log_correction', which is log q(x | proposed) - log q(proposed | x); give 0 if the "
        "proposal is symmetric");
  }
  for (const auto& [name, move] : keys["propose"].members()) {
    if (name.find('[') != std::string::npos)
      move.fail("propose the whole variable; a vector of indices, as in x[[2, 1, 3]], swaps elements");
  }
  return proposal_from_moves(request.scope, keys["propose"].named_formulas(),
                             keys["log_correction"].formula());
}

std::vector<Sampler> read_updates(const SamplerRequest& request, bool may_assign) {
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
  return updates;
}

void add_library_kinds(Registry& registry) {
  registry.add("random_walk", random_walk_kind);
  registry.add("mala",
               [](const SamplerRequest& request) { return with_mala_keys(request, make_with_step<Mala>); });
  registry.add("ula", ula);
  registry.add("hmc", hmc_kind<Hmc>);
  registry.add("nuts", nuts_kind<Nuts>);
  registry.add("slice", with_shared_keys({.make = make_with_step<Slice>,
                                          .gradient = Gradient::unused,
                                          .usual_step = 1,
                                          .one_chain_only = true}));
  registry.add("metropolis_hastings",
               [](const SamplerRequest& request) { return hastings(request.scope, read_proposal(request)); });
  registry.add("gibbs", [](const SamplerRequest& request) { return in_turn(read_updates(request, false)); });
  registry.add("steps", [](const SamplerRequest& request) { return in_turn(read_updates(request, true)); });
}

}  // namespace mixwell
