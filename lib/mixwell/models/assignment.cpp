#include "mixwell/models/assignment.h"

namespace mixwell::models {
namespace {

struct Plan {
  Formula formula;
  formula::Program
      program;  // gives the new values, and their positions if only part of the variable is written
  std::size_t offset, size;
  bool partial;
};

/// Writes in place, so that updating one element does not cost a copy of its array.
class Assignment final : public Kernel {
 public:
  Assignment(const Plan& plan, Batch& batch)
      : plan_(plan),
        batch_(batch),
        tape_(plan.program, batch.chains),
        values_(plan.size * batch.chains),
        positions_(plan.partial ? values_.size() : 0) {}

  void step(Stream& stream) override {
    tape_.run({batch_.state.data(), batch_.iteration.data()}, {values_.data(), positions_.data()}, &stream);
    const std::size_t chains = batch_.chains;
    double* variable = batch_.state.data() + plan_.offset * chains;
    if (!plan_.partial) {
      std::ranges::copy(values_, variable);
      return;
    }
    blame(plan_.formula, [&] { write_elements(values_, positions_, chains, nullptr, variable); });
  }

 private:
  const Plan& plan_;
  Batch& batch_;
  formula::Tape tape_;
  simd::Buffer values_, positions_;
};

}  // namespace

const StateVariable& updated_variable(SamplerScope& scope, const Formula& formula,
                                      const formula::Update& update) {
  const Model& model = scope.model();
  const StateVariable& variable =
      model.variables()[blame(formula, [&] { return model.variable_index(update.name); })];
  // Later updates may scale a direction that was drawn afresh by one variate.
  if (!variable.type && !update.positions && update.value->random && !update.value->scalar()) {
    const Values needs = formula::dependencies({update.value});
    if (std::ranges::find(needs, variable.input) == needs.end())
      scope.with_state().bind(variable.name, variable.input.with({.own_variates = true}));
  }
  return variable;
}

void write_elements(const simd::Buffer& values, const simd::Buffer& positions, std::size_t chains,
                    const double* reached, double* variable) {
  for (std::size_t first = 0; first < values.size(); first += chains) {
    for (std::size_t chain = 0; chain < chains; ++chain) {
      if (reached != nullptr && reached[chain] == 0) continue;
      variable[formula::checked_position(positions[first + chain]) * chains + chain] = values[first + chain];
    }
  }
}

Sampler assignment(SamplerScope& scope, const Formula& update) {
  const formula::Update compiled = compile_update(update, scope.with_state());
  const StateVariable& variable = updated_variable(scope, update, compiled);
  const Values positions = compiled.positions ? Values{compiled.positions} : Values{};
  const auto plan =
      std::make_shared<const Plan>(Plan{update, scope.program({{compiled.value}, positions}), variable.offset,
                                        compiled.value->size, !positions.empty()});
  return {.make = [plan](Batch& batch) { return std::make_unique<Assignment>(*plan, batch); },
          .widest = std::max(plan->program.widest(), plan->size),
          .random = compiled.value->random || (compiled.positions && compiled.positions->random)};
}

}  // namespace mixwell::models
