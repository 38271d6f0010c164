#include "mixwell/models/model.h"

#include <cmath>
#include <numeric>

#include "mixwell/formula/arithmetic.h"
#include "mixwell/formula/compiler.h"
#include "mixwell/spelling.h"

namespace mixwell::models {

std::vector<std::string> ModelDefinition::derived_names() const {
  std::vector<std::string> names = external ? external->names : std::vector<std::string>{};
  for (const auto& each : let) names.push_back(each.name);
  return names;
}

Model::Model(ModelDefinition definition, Scope& constants)
    : definition_(std::move(definition)), constants_(constants) {
  Scope scope(&constants);
  scope.define(definition_.let);
  for (const auto& [name, type] : definition_.parameters) {
    scope.bind(name, [&, &type = type] { return graph().input(Constraint::shape_of(type, scope)); });
  }
  for (const auto& [name, type] : definition_.parameters) {
    const Value input = blame(type, [&, &name = name] { return scope.find(name); });
    variables_.push_back({name, input, state_size(), type});
  }
  // Whatever is written is checked, even if no run will use it.
  for (const auto& each : definition_.let) std::ignore = scope.find(each.name);
  std::ignore = density({});
}

std::size_t Model::state_size() const {
  return variables_.empty() ? 0 : variables_.back().offset + variables_.back().input->size;
}

Values Model::inputs() const {
  Values inputs;
  for (const Variable& variable : variables_) inputs.push_back(variable.input);
  return inputs;
}

std::size_t Model::variable_index(std::string_view name) const {
  std::vector<std::string> known;
  for (const Variable& variable : variables_) {
    if (variable.name == name) return known.size();
    known.push_back(variable.name);
  }
  fail("'{}' is not part of the state; {}", name,
       known.empty() ? "declare it in the run's 'start'" : suggestion(name, known));
}

std::vector<std::size_t> Model::parameter_indices() const {
  std::vector<std::size_t> indices(definition_.parameters.size());
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

void Model::declare(const std::string& name, const Shape& shape) {
  variables_.push_back({name, graph().input(shape), state_size()});
}

std::unique_ptr<Scope> Model::scope_at(const Values& state, Scope& parent) const {
  auto scope = std::make_unique<Scope>(&parent);
  scope->define(definition_.let);
  if (definition_.external) definition_.external->bind(*scope);
  for (std::size_t i = 0; i < state.size(); ++i) scope->bind(variables_[i].name, state[i]);
  return scope;
}

Value Model::sum_terms(Scope& scope) const {
  Value total = graph().constant(0.0);
  for (const Formula& formula : definition_.log_density) {
    const Value term = compile_term(formula, scope);
    if (term->random) formula.fail("a log density cannot be random; remove the _rng call");
    if (term->constant && !std::isfinite(term->values[0])) {
      formula.fail(fmt::format("this term is {} whatever the parameters; check its data", term->values[0]));
    }
    total = total + term;
  }
  return total;
}

Value Model::log_density_with_jacobians() const {
  const auto scope = scope_at(inputs(), constants_);
  Value total = sum_terms(*scope);
  for (const Variable& variable : variables_) {
    if (!variable.type) continue;
    const Constraint constraint(*variable.type, *scope);
    total = total + constraint.log_jacobian(constraint.unconstrain(variable.input));
  }
  return total;
}

Model::Density Model::density(const std::vector<std::size_t>& free_parameters) const {
  Values parameters = inputs();
  parameters.resize(definition_.parameters.size());
  const auto declared = scope_at(parameters, constants_);
  const auto scope = scope_at(parameters, constants_);

  Density result{.state = inputs()};
  for (const std::size_t i : free_parameters) {
    const Formula& type = definition_.parameters.at(i).formula;
    const Constraint constraint(type, *declared);
    if (constraint.is_integer()) {
      type.fail(
          fmt::format("'{}' is an integer, which this sampler cannot move; use metropolis_hastings or gibbs, "
                      "or sum it out of the density",
                      variables_[i].name));
    }
    const Value free = result.free.emplace_back(graph().input(constraint.free_shape()));
    result.unconstrained.push_back(constraint.unconstrain(variables_[i].input));
    result.identity = result.identity && constraint.is_identity();
    scope->bind(variables_[i].name,
                [&type, free, &scope] { return Constraint(type, *scope).constrain(free); });
  }

  result.log_density = sum_terms(*scope);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Constraint constraint(definition_.parameters[i].formula, *scope);
    result.state[i] = scope->find(variables_[i].name);
    if (const auto free = std::ranges::find(free_parameters, i); free != free_parameters.end()) {
      result.log_density =
          result.log_density + constraint.log_jacobian(result.free[free - free_parameters.begin()]);
      result.state[i] = constraint.interior(result.state[i]);
    } else {
      result.log_density = where_supported(constraint.contains(result.state[i]), result.log_density);
    }
  }
  return result;
}

}  // namespace mixwell::models
