#include "mixwell/models/model.h"

#include <cmath>
#include <numeric>

#include "mixwell/formula/compiler/compiler.h"
#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/spelling.h"

namespace mixwell::models {

std::vector<std::string> ModelDefinition::derived_names() const {
  std::vector<std::string> names = external ? external->names : std::vector<std::string>{};
  for (const auto& each : let) names.push_back(each.name);
  return names;
}

/// The state and the model's `let`, each bound only when it is asked for, as a block needs few of them.
class Model::LazyScope final : public Scope {
 public:
  explicit LazyScope(const Model& model) : Scope(&model.constants_), model_(model) {
    define_functions(model.definition_.functions);
    if (model.definition_.external) model.definition_.external->bind(*this);
  }

  void move(const std::string& name, std::function<Value()> make) {
    met_.insert(name);
    bind(name, std::move(make));
  }

  Value find(std::string_view name) override {
    if (met_.emplace(name).second) {
      const auto variable = model_.by_name_.find(name);
      if (variable != model_.by_name_.end() && model_.variables_[variable->second].type) {
        bind(variable->first, model_.variables_[variable->second].input);
      } else if (const auto let = model_.lets_.find(name); let != model_.lets_.end()) {
        define({model_.definition_.let[let->second]});
      }
    }
    return Scope::find(name);
  }

  [[nodiscard]] std::vector<std::string> names() const override {
    return model_.scope_at(model_.inputs(), model_.constants_)->names();
  }

 private:
  const Model& model_;
  std::set<std::string> met_;
};

Model::Model(ModelDefinition definition, Scope& constants)
    : definition_(std::move(definition)), constants_(constants) {
  Scope scope(&constants);
  scope.define_functions(definition_.functions);
  scope.define(definition_.let);
  for (const auto& [name, type] : definition_.parameters) {
    scope.bind(name, [&, &type = type] { return graph().input(Constraint::shape_of(type, scope)); });
  }
  for (const auto& [name, type] : definition_.parameters) {
    const Value input = blame(type, [&, &name = name] { return scope.find(name); });
    add_variable({name, input, state_size(), type});
  }
  for (std::size_t i = 0; i < definition_.let.size(); ++i) lets_[definition_.let[i].name] = i;
  // Whatever is written is checked, even if no run will use it.
  for (const auto& each : definition_.let) std::ignore = scope.find(each.name);
  std::ignore = density(parameter_indices(), Scale::declared);
}

void Model::add_variable(StateVariable variable) {
  by_name_.emplace(variable.name, variables_.size());
  by_input_.emplace(variable.input->id, variables_.size());
  variables_.push_back(std::move(variable));
}

std::size_t Model::state_size() const {
  return variables_.empty() ? 0 : variables_.back().offset + variables_.back().input->size;
}

Values Model::inputs() const {
  Values inputs;
  for (const StateVariable& variable : variables_) inputs.push_back(variable.input);
  return inputs;
}

std::vector<std::size_t> Model::variables_behind(const Values& values) const {
  std::vector<std::size_t> indices;
  for (const Value node : formula::dependencies(values)) {
    if (const auto found = by_input_.find(node->id); found != by_input_.end())
      indices.push_back(found->second);
  }
  std::ranges::sort(indices);
  return indices;
}

Values Model::inputs_for(const Values& outputs, const Values& given) const {
  std::set<std::size_t> elsewhere;
  for (const Value input : given) elsewhere.insert(input->id);
  Values inputs;
  std::size_t end = 0;
  for (const std::size_t i : variables_behind(outputs)) {
    const StateVariable& variable = variables_[i];
    if (elsewhere.contains(variable.input->id)) continue;
    if (variable.offset > end) inputs.push_back(graph().input({variable.offset - end}));
    inputs.push_back(variable.input);
    end = variable.offset + variable.input->size;
  }
  return inputs;
}

std::size_t Model::variable_index(std::string_view name) const {
  if (const auto found = by_name_.find(name); found != by_name_.end()) return found->second;
  std::vector<std::string> known;
  for (const StateVariable& variable : variables_) known.push_back(variable.name);
  fail("'{}' is not part of the state; {}", name,
       known.empty() ? "declare it in the run's 'start'" : suggestion(name, known));
}

std::vector<std::size_t> Model::parameter_indices() const {
  std::vector<std::size_t> indices(definition_.parameters.size());
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

void Model::declare(const std::string& name, const Shape& shape) {
  add_variable({name, graph().input(shape), state_size()});
}

std::unique_ptr<Scope> Model::scope_at(const Values& state, Scope& parent) const {
  auto scope = std::make_unique<Scope>(&parent);
  scope->define_functions(definition_.functions);
  scope->define(definition_.let);
  if (definition_.external) definition_.external->bind(*scope);
  for (std::size_t i = 0; i < state.size(); ++i) scope->bind(variables_[i].name, state[i]);
  return scope;
}

Model::Factors Model::all_factors() const {
  Factors all;
  for (std::size_t i = 0; i < definition_.log_density.size(); ++i) all.terms.insert(all.terms.end(), i);
  for (std::size_t i = 0; i < definition_.parameters.size(); ++i) all.types.insert(all.types.end(), i);
  return all;
}

Model::Factors Model::factors_of(const std::vector<std::size_t>& moved) const {
  const std::size_t count = definition_.parameters.size();
  if (count == 0 || (moved.size() >= count && moved[count - 1] == count - 1)) return all_factors();
  if (factors_.empty()) {
    factors_.resize(count);
    LazyScope scope(*this);
    for (std::size_t term = 0; term < definition_.log_density.size(); ++term) {
      for (const std::size_t i : variables_behind({compile_term(definition_.log_density[term], scope)}))
        factors_[i].terms.insert(term);
    }
    for (std::size_t type = 0; type < count; ++type) {
      const Constraint constraint(definition_.parameters[type].formula, scope);
      for (const std::size_t i :
           variables_behind({constraint.contains(variables_[type].input), variables_[type].input}))
        factors_[i].types.insert(type);
    }
  }
  Factors own;
  for (const std::size_t i : moved) {
    if (i >= count) break;
    own.terms.insert(factors_[i].terms.begin(), factors_[i].terms.end());
    own.types.insert(factors_[i].types.begin(), factors_[i].types.end());
  }
  return own;
}

Value Model::sum_terms(const std::set<std::size_t>& terms, Scope& scope) const {
  Value total = graph().constant(0.0);
  for (const std::size_t i : terms) {
    const Formula& formula = definition_.log_density[i];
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
  Value total = sum_terms(all_factors().terms, *scope);
  for (const StateVariable& variable : variables_) {
    if (!variable.type) continue;
    const Constraint constraint(*variable.type, *scope);
    total = total + constraint.log_jacobian(constraint.unconstrain(variable.input));
  }
  return total;
}

Model::Density Model::density(const std::vector<std::size_t>& moved, Scale scale) const {
  LazyScope declared(*this);
  LazyScope scope(*this);
  Density result;
  std::map<std::size_t, Value> transformed;  // the free values of each parameter that has them
  for (const std::size_t i : moved) {
    if (scale == Scale::declared) {
      result.unconstrained.push_back(result.free.emplace_back(variables_[i].input));
      continue;
    }
    const Formula& type = definition_.parameters.at(i).formula;
    const Constraint constraint(type, declared);
    if (constraint.is_integer()) {
      type.fail(
          fmt::format("'{}' is an integer, which this sampler cannot move; use metropolis_hastings or gibbs, "
                      "or sum it out of the density",
                      variables_[i].name));
    }
    const Value free = transformed[i] = result.free.emplace_back(graph().input(constraint.free_shape()));
    result.unconstrained.push_back(constraint.unconstrain(variables_[i].input));
    result.identity = result.identity && constraint.is_identity();
    scope.move(variables_[i].name, [&type, free, &scope] { return Constraint(type, scope).constrain(free); });
  }

  const Factors factors = factors_of(moved);
  result.log_density = sum_terms(factors.terms, scope);
  for (const std::size_t i : factors.types) {
    const Constraint constraint(definition_.parameters[i].formula, scope);
    if (const auto free = transformed.find(i); free != transformed.end()) {
      result.log_density = result.log_density + constraint.log_jacobian(free->second);
    } else {
      result.log_density = where_supported(constraint.contains(variables_[i].input), result.log_density);
    }
  }
  for (const std::size_t i : moved) {
    result.declared.push_back(
        transformed.contains(i)
            ? Constraint(definition_.parameters[i].formula, scope).interior(scope.find(variables_[i].name))
            : variables_[i].input);
  }
  return result;
}

}  // namespace mixwell::models
