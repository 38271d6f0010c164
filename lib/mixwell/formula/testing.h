#pragma once

#include <gmock/gmock.h>

#include "mixwell/formula/compiler/compiler.h"
#include "mixwell/formula/tape/program.h"

namespace mixwell::testing {

using Numbers = std::vector<double>;

/// A graph with a scope, for compiling text.
struct Bench {
  explicit Bench(const formula::Functions& functions = formula::standard_functions())
      : scope(graph, functions) {}

  formula::Value operator()(const std::string& source) {
    return compile(formula::Formula(source, "here"), scope);
  }

  /// The elements of a constant, as nested lists would write them.
  Numbers numbers(const std::string& source) {
    const formula::Value value = (*this)(source);
    Numbers result;
    for (const std::size_t offset : formula::reading_order(value->shape))
      result.push_back(value->values.at(offset));
    return result;
  }

  /// Runs a batch, whose arrays are indexed [element][chain].
  Numbers run(const formula::Values& inputs, const formula::Values& outputs, const Numbers& given,
              std::size_t chains = 1) {
    std::size_t size = 0;
    for (const formula::Value output : outputs) size += output->size;
    Numbers result(size * chains);
    formula::Tape(formula::Program(graph, {inputs}, {outputs}), chains)
        .run({given.data()}, {result.data()}, &stream);
    return result;
  }

  formula::Graph graph;
  formula::Scope scope;
  Stream stream{Seed(1)};
};

/// The message of the Error that `work` throws.
template <class Work>
std::string error_of(Work work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

inline auto Near(const Numbers& expected, double tolerance = 1e-13) {
  return ::testing::Pointwise(::testing::NanSensitiveDoubleNear(tolerance), expected);
}

}  // namespace mixwell::testing
