#pragma once

#include <memory>
#include <set>

#include "mixwell/models/constraints.h"

namespace mixwell::models {

using formula::NamedFormulas;

/// Code outside the formula language that a model's formulas rest on.
struct External {
  std::vector<std::string> names;  // that it offers, as a model does its `let`
  /// Adds those, and any others, to a scope that has the parameters.
  std::function<void(Scope&)> bind;
  /// Why it last refused a point.
  std::function<std::string()> last_error;
  bool concurrent = true;  // else threads take turns in it, and more of them gain nothing
};

/// A target as it is written.
struct ModelDefinition {
  NamedFormulas parameters;  // each with its type
  NamedFormulas let;         // data too
  std::vector<Formula> log_density;
  NamedFormulas record;
  std::optional<External> external;
  formula::UserFunctions functions;

  /// The names that follow from the parameters: those of `let` and of `external`.
  [[nodiscard]] std::vector<std::string> derived_names() const;
};

/// Part of a chain's state. The state holds declared values, one variable after another.
struct StateVariable {
  std::string name;
  Value input;
  std::size_t offset = 0;
  std::optional<Formula> type;  // none for state that is not a parameter
};

/// A target added to a graph, and the layout of the state that samplers move. One chain's state is an input
/// of the graph; a Tape turns that into a batch.
class Model {
 public:
  /// `constants` must outlive the model.
  Model(ModelDefinition definition, Scope& constants);

  [[nodiscard]] formula::Graph& graph() const { return constants_.graph(); }
  [[nodiscard]] Scope& constants() const { return constants_; }
  [[nodiscard]] const ModelDefinition& definition() const { return definition_; }

  /// Parameters first, in the order written.
  [[nodiscard]] const std::vector<StateVariable>& variables() const { return variables_; }
  [[nodiscard]] std::size_t state_size() const;
  [[nodiscard]] Values inputs() const;
  /// The same layout for a program that computes `outputs`, but with one unused input in place of each
  /// stretch of variables that it does not read, or that are `given` in another array.
  [[nodiscard]] Values inputs_for(const Values& outputs, const Values& given = {}) const;
  /// Throws with a suggestion if there is none of this name.
  [[nodiscard]] std::size_t variable_index(std::string_view name) const;
  [[nodiscard]] std::vector<std::size_t> parameter_indices() const;

  /// Adds state that the density does not see.
  void declare(const std::string& name, const Shape& shape);

  /// A scope in which each variable has the value given for it, and the model's `let` follows from those.
  [[nodiscard]] std::unique_ptr<Scope> scope_at(const Values& state, Scope& parent) const;

  /// The density as a function of some variables, given the rest of the state.
  struct Density {
    Values free;           // inputs, one for each of those variables
    Values declared;       // the values that they stand for
    Value log_density;     // with any Jacobians; -infinity where a declared value is outside its type
    Values unconstrained;  // the inverse: `free` in terms of the state's inputs
    bool identity = true;  // `free` are the declared values themselves
  };
  enum class Scale { unconstrained, declared };
  /// The variables are in order. Unless they take in every parameter, the terms that do not depend on them
  /// are left out, so that a block costs only what its own terms do.
  [[nodiscard]] Density density(const std::vector<std::size_t>& moved,
                                Scale scale = Scale::unconstrained) const;
  /// What a sampler on the unconstrained scale sees, Stan's lp__, in terms of the state's inputs.
  [[nodiscard]] Value log_density_with_jacobians() const;

 private:
  class LazyScope;
  /// Indices of terms of the log density, and of parameters whose types must hold.
  struct Factors {
    std::set<std::size_t> terms, types;
  };

  void add_variable(StateVariable variable);
  /// The indices of the variables that these values depend on, in order.
  [[nodiscard]] std::vector<std::size_t> variables_behind(const Values& values) const;
  [[nodiscard]] Factors all_factors() const;
  [[nodiscard]] Factors factors_of(const std::vector<std::size_t>& moved) const;
  [[nodiscard]] Value sum_terms(const std::set<std::size_t>& terms, Scope& scope) const;

  ModelDefinition definition_;
  Scope& constants_;
  std::vector<StateVariable> variables_;
  std::map<std::string, std::size_t, std::less<>> by_name_, lets_;  // their indices
  std::map<std::size_t, std::size_t> by_input_;                     // by its id
  mutable std::vector<Factors> factors_;  // of each parameter; they are found for the first block
};

}  // namespace mixwell::models
