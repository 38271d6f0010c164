#include "mixwell/formula/compiler/compiler.h"
#include "mixwell/formula/compiler/slips.h"
#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/models/sampler.h"
#include "mixwell/samplers/metropolis.h"

namespace mixwell::models {
namespace {

class WrittenProposal final : public Metropolis {
 public:
  WrittenProposal(Target& target, double* position, const formula::Program& program, Batch& batch)
      : Metropolis(target, position),
        batch_(batch),
        tape_(program, batch.chains),
        correction_(batch.chains) {}

 private:
  const double* propose(Stream& stream) override {
    tape_.run({batch_.state.data(), batch_.iteration.data()}, {proposal().data(), correction_.data()},
              &stream);
    return correction_.data();
  }

  Batch& batch_;
  formula::Tape tape_;
  simd::Buffer correction_;
};

/// Two draws into one element would make the correction wrong.
void claim_elements(std::vector<bool>& taken, const StateVariable& variable, Value positions) {
  for (std::size_t i = 0; i < (positions ? positions : variable.input)->size; ++i) {
    const std::size_t element =
        variable.offset + (positions ? formula::checked_position(positions->values[i]) : i);
    if (taken[element]) fail("part of '{}' is proposed twice; propose each element once", variable.name);
    taken[element] = true;
  }
}

std::vector<std::size_t> changed_variables(const Model& model, const Values& state) {
  std::vector<std::size_t> changed;
  for (std::size_t i = 0; i < state.size(); ++i) {
    if (state[i] != model.variables()[i].input) changed.push_back(i);
  }
  return changed;
}

}  // namespace

Sampler hastings(SamplerScope& scope, const Proposal& proposal) {
  const Model& model = scope.model();
  std::vector<std::size_t> moved = changed_variables(model, proposal.state);
  if (moved.empty()) moved = {0};
  Values proposed;
  for (const std::size_t i : moved) proposed.push_back(proposal.state[i]);
  const formula::Program program = scope.program({proposed, {proposal.log_correction}});
  Sampler sampler = on_block(model, moved, Model::Scale::declared, Gradient::unused,
                             [program](Target& target, double* position, Batch& batch) {
                               return std::make_unique<WrittenProposal>(target, position, program, batch);
                             });
  sampler.widest = std::max({sampler.widest, program.widest(), model.state_size()});
  return sampler;
}

Proposal proposal_from_laws(SamplerScope& scope, const std::vector<Formula>& proposals) {
  const Model& model = scope.model();
  Values proposed = model.inputs();
  std::vector<bool> taken(model.state_size());
  std::vector<std::pair<Value, Value>> before_and_after;
  std::vector<Values> parameters;
  for (const Formula& proposal : proposals) {
    if (proposal.root().kind != formula::Syntax::Kind::draw) {
      proposal.fail("a proposal has the form 'x ~ distribution(...)'; for any other move, use 'propose'");
    }
    blame(proposal, [&] {
      const auto [name, positions, drawn, given] = compile_update(proposal, scope.with_state());
      const std::size_t i = model.variable_index(name);
      if (positions && !positions->constant)
        fail("the index must be a constant; for any other move, use 'propose'");
      claim_elements(taken, model.variables()[i], positions);
      const Value current = model.variables()[i].input;
      parameters.push_back(given);
      before_and_after.emplace_back(positions ? gather(current, positions) : current, drawn);
      proposed[i] = positions ? replace(proposed[i], positions, drawn) : drawn;
    });
  }
  Values inputs;
  Values replacements;
  for (const std::size_t i : changed_variables(model, proposed)) {
    inputs.push_back(model.variables()[i].input);
    replacements.push_back(proposed[i]);
  }
  Value correction = model.graph().constant(0.0);
  for (std::size_t i = 0; i < proposals.size(); ++i) {
    const auto [before, after] = before_and_after[i];
    // A random parameter, such as a jittered scale, takes the same draw there and back.
    const Values backwards = substitute(parameters[i], inputs, replacements);
    correction = correction + (compile_density_of(before, proposals[i], backwards) -
                               compile_density_of(after, proposals[i], parameters[i]));
  }
  return {proposed, correction};
}

Proposal proposal_from_moves(SamplerScope& scope, const NamedFormulas& moves, const Formula& log_correction) {
  const Model& model = scope.model();
  Values proposed = model.inputs();
  for (const auto& move : moves) {
    blame(move.formula, [&] {
      Value& variable = proposed[model.variable_index(move.name)];
      variable = fit_move(compile(move.formula, scope.with_state()), variable->shape);
    });
  }
  Scope with_proposal(&scope.with_state());
  // Most corrections are 0, and a model may have many variables.
  for (std::size_t i = 0; !log_correction.free_names().empty() && i < proposed.size(); ++i)
    with_proposal.bind("proposed." + model.variables()[i].name, proposed[i]);
  const Value correction = compile(log_correction, with_proposal);
  blame(log_correction, [&] { check_sum(correction); });
  return {proposed, sum(correction)};
}

}  // namespace mixwell::models
