#pragma once

#include "mixwell/formula/compiler/scope.h"
#include "mixwell/formula/operations/arrays.h"

namespace mixwell::formula {

/// Adds a formula to the scope's graph.
Value compile(const Formula& formula, Scope& scope);

/// The same for a part of it.
Value compile(const Formula& formula, const Syntax& part, Scope& scope);

/// The same for a formula whose value must be known before anything runs.
Value compile_constant(const Formula& formula, Scope& scope);
std::size_t compile_count(const Formula& formula, Scope& scope, std::size_t least);

/// One term of a log density, an expression or `y ~ distribution(...)`, summed over its elements.
Value compile_term(const Formula& formula, Scope& scope);

/// `value` as the next value of a variable of this shape. Throws if one variate would move all its elements.
Value fit_move(Value value, const Shape& shape);

/// Compiles a built-in formula, with nothing in scope but its parameters.
Value expand(Graph& graph, const Formula& body, const std::vector<std::string>& parameters,
             const Values& arguments);

/// `name[subscripts] = formula`, or `name[subscripts] ~ distribution(...)`, which draws.
struct Update {
  std::string name;
  Value positions;    // the offsets in the variable that are written; empty if all of it is
  Value value;        // shaped as the positions, or as the variable
  Values parameters;  // of the distribution
};
Update compile_update(const Formula& formula, Scope& scope);

/// The log density of `drawn` under the distribution on the right of a `~`, with these parameters, summed.
Value compile_density_of(Value drawn, const Formula& formula, const Values& parameters);

/// Runs `work`; an Error without a place gets the formula's.
template <class Work>
decltype(auto) blame(const Formula& formula, Work&& work) {
  try {
    return std::forward<Work>(work)();
  } catch (const FormulaError&) {
    throw;
  } catch (const Error& error) {
    formula.fail(error.what());
  }
}

}  // namespace mixwell::formula
