#pragma once

#include "mixwell/formula/compiler/scope.h"

namespace mixwell::models {

using formula::Formula;
using formula::Scope;
using formula::Shape;
using formula::Value;
using formula::Values;

/// A parameter's type, such as `positive[n]` or `interval(0, 1 - a)`, and its map from unconstrained numbers.
class Constraint {
 public:
  /// The scope gives the names in the type their values.
  Constraint(const Formula& type, Scope& scope);

  /// Needs only the extents, so the ends of an interval may use parameters that are declared later.
  [[nodiscard]] static Shape shape_of(const Formula& type, Scope& scope);

  [[nodiscard]] bool is_integer() const;
  /// Whether the unconstrained and the declared values are the same.
  [[nodiscard]] bool is_identity() const;
  [[nodiscard]] const Shape& free_shape() const { return free_shape_; }

  [[nodiscard]] Value constrain(Value free) const;
  [[nodiscard]] Value log_jacobian(Value free) const;
  [[nodiscard]] Value unconstrain(Value declared) const;
  /// What `constrain` gave, moved just inside the range if it has rounded to an end. A state is kept so, that
  /// it can always be unconstrained again.
  [[nodiscard]] Value interior(Value declared) const;
  /// One truth value for the whole parameter.
  [[nodiscard]] Value contains(Value declared) const;

  struct Transform;

 private:
  [[nodiscard]] Value apply(const Formula& body, Value argument) const;

  const Transform* transform_;
  Values ends_;
  Shape free_shape_;
};

}  // namespace mixwell::models
