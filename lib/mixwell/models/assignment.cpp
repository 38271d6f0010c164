#include "mixwell/formula/compiler/compiler.h"
#include "mixwell/models/sampler.h"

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
    blame(plan_.formula, [&] {
      for (std::size_t first = 0; first < values_.size(); first += chains) {
        for (std::size_t chain = 0; chain < chains; ++chain) {
          variable[formula::checked_position(positions_[first + chain]) * chains + chain] =
              values_[first + chain];
        }
      }
    });
  }

 private:
  const Plan& plan_;
  Batch& batch_;
  formula::Tape tape_;
  simd::Buffer values_, positions_;
};

}  // namespace

Sampler assignment(SamplerScope& scope, const Formula& update) {
  const Model& model = scope.model();
  const formula::Update compiled = compile_update(update, scope.with_state());
  const std::size_t index = blame(update, [&] { return model.variable_index(compiled.name); });
  // Later updates may scale a direction that was drawn afresh by one variate.
  const StateVariable& variable = model.variables()[index];
  if (!variable.type && !compiled.positions && compiled.value->random && !compiled.value->scalar()) {
    const Values needs = formula::dependencies({compiled.value});
    if (std::ranges::find(needs, variable.input) == needs.end())
      scope.with_state().bind(variable.name, variable.input.with({.own_variates = true}));
  }
  const Values positions = compiled.positions ? Values{compiled.positions} : Values{};
  const auto plan = std::make_shared<const Plan>(Plan{update, scope.program({{compiled.value}, positions}),
                                                      model.variables()[index].offset, compiled.value->size,
                                                      !positions.empty()});
  return {.make = [plan](Batch& batch) { return std::make_unique<Assignment>(*plan, batch); },
          .widest = std::max(plan->program.widest(), plan->size),
          .random = compiled.value->random || (compiled.positions && compiled.positions->random)};
}

}  // namespace mixwell::models
