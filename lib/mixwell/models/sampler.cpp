#include "mixwell/models/sampler.h"

#include <cmath>

#include "mixwell/formula/compiler/compiler.h"
#include "mixwell/samplers/sweep.h"

namespace mixwell::models {
namespace {

/// A call of a named target with constant arguments is evaluated as it is compiled, and must be charged then.
formula::Functions charging(const formula::Functions& functions, Charges& charges) {
  formula::Functions table(&functions);
  for (const std::string& name : functions.names_with_subject()) {
    formula::Function function = functions.find(name);
    function.build = [build = function.build, &charges](const formula::Call& call) {
      const formula::Scoped charged(current_charges, &charges);
      return build(call);
    };
    table.add(name, std::move(function));
  }
  return table;
}

/// Passes on its first argument, and charges its second as a share of one density.
const formula::Operation charging_a_term{.name = "a term of the log density",
                                         .prepare = formula::stateless([](const formula::Frame& frame) {
                                           std::copy_n(frame.in[0].data, frame.grid.size(), frame.out);
                                           if (current_charges == nullptr) return;
                                           for (std::size_t chain = 0;
                                                chain < current_charges->densities.size(); ++chain) {
                                             if (current_charges->reaches(chain))
                                               current_charges->densities[chain] += frame.in[1](0);
                                           }
                                         }),
                                         .batched = true};

/// A term of the density that has a name, as a Stan program's has, would give the density for nothing.
void charge_named_terms(const Model& model, Scope& with_state) {
  const std::vector<Formula>& terms = model.definition().log_density;
  for (const Formula& term : terms) {
    if (term.root().kind != formula::Syntax::Kind::name) continue;
    const std::string& name = term.root().text;
    const Value value = with_state.find(name);
    if (!value || value->operation == nullptr) continue;
    const Value share = model.graph().constant(1 / static_cast<double>(terms.size()));
    with_state.bind(name,
                    model.graph().add(charging_a_term, value->shape, {value, share}).with(value.meaning()));
  }
}

}  // namespace

const Requirement positive_number{[](double x) { return x > 0 && std::isfinite(x); }, "a positive number"};
const Requirement positive_count{[](double x) { return x >= 1 && x <= 1e9 && x == std::floor(x); },
                                 "a whole number from 1 to 10^9"};

SamplerScope::SamplerScope(const Model& model)
    : model_(model),
      iteration_(model.graph().input({})),
      with_iteration_(&model.constants(),
                      model.graph().keep(charging(model.constants().functions(), preparation_))) {
  with_iteration_.bind("t", [this] {
    // As with pi and e, a name of the user's comes first.
    const Value own = model_.constants().find("t");
    return own ? own : iteration_;
  });
  with_state_ = model.scope_at(model.inputs(), with_iteration_);
  charge_named_terms(model, *with_state_);
}

formula::Program SamplerScope::program(const std::vector<Values>& outputs) const {
  Values all;
  for (const Values& parts : outputs) all.insert(all.end(), parts.begin(), parts.end());
  return {model_.graph(), {model_.inputs_for(all), {iteration_}}, outputs};
}

SettingMaker compile_setting(const Formula& formula, SamplerScope& scope, Requirement requirement) {
  const Value value = compile(formula, scope.with_state());
  if (!value->scalar())
    formula.fail(fmt::format("this must be a single number, not {}", formula::describe(value->shape)));
  const auto check = [formula, requirement](double number) {
    if (!requirement.holds(number))
      formula.fail(fmt::format("this must be {}, not {}", requirement.description, number));
  };
  if (value->constant) {
    check(value->values[0]);
    return value->values[0];
  }
  const Values needs = formula::dependencies({value});
  for (const StateVariable& variable : scope.model().variables()) {
    if (std::ranges::find(needs, variable.input) == needs.end()) continue;
    formula.fail(
        fmt::format("this depends on '{}', so the sampler would not keep its target; to show that mistake, "
                    "use the kind 'steps'",
                    variable.name));
  }
  return [program = scope.program({{value}}), check](Batch& batch) {
    const auto tape = std::make_shared<formula::Tape>(program, batch.chains);
    return Setting(batch.chains, [tape, check, &batch](Stream& stream, double* values) {
      tape->run({batch.state.data(), batch.iteration.data()}, {values}, &stream);
      std::for_each_n(values, batch.chains, check);
    });
  };
}

Sampler in_turn(std::vector<Sampler> updates) {
  Sampler all{.random = false};
  for (const Sampler& update : updates) {
    all.widest = std::max(all.widest, update.widest);
    all.random = all.random || update.random;
    all.foreign = all.foreign || update.foreign;
    all.one_chain_only = all.one_chain_only || update.one_chain_only;
    all.population = all.population || update.population;
    all.uses_gradients = all.uses_gradients || update.uses_gradients;
    all.branches = all.branches || update.branches;
    all.has_tuned = all.has_tuned || update.has_tuned;
    all.least_chains = std::max(all.least_chains, update.least_chains);
    if (update.has_state) {
      fail(
          "an update that is a sampler starts afresh in each iteration, and so cannot keep a 'state'; move "
          "that to the outermost 'steps'");
    }
  }
  if (all.population && all.one_chain_only) {
    fail(
        "one update moves all the chains as a population, and another one chain at a time, as NUTS and any "
        "that "
        "tunes itself do; give that one a 'step', or choose another kind");
  }
  all.make = [updates = std::move(updates)](Batch& batch) {
    std::vector<std::unique_ptr<Kernel>> kernels;
    kernels.reserve(updates.size());
    for (const Sampler& update : updates) kernels.push_back(update.make(batch));
    return std::make_unique<Sweep>(batch.chains, std::move(kernels));
  };
  return all;
}

}  // namespace mixwell::models
