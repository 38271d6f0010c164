// A formula of a scalar x, a vector v and a matrix M. It is parsed, compiled, differentiated and run.

#include <algorithm>

#include "mixwell/formula/compiler/compiler.h"
#include "mixwell/formula/operations/gradient.h"
#include "mixwell/formula/tape/program.h"
#include "mixwell/models/library.h"
#include "mixwell/random/stream.h"
#include "verification/fuzz/fuzz.h"

namespace mixwell::fuzz {
namespace {

using namespace formula;

/// Middling numbers make arrays that are allowed, but so large that they would only slow the search.
bool may_be_slow(const Syntax& syntax) {
  return (syntax.number > 40 && syntax.number < 1e12) || std::ranges::any_of(syntax.children, may_be_slow);
}

void run(Graph& graph, const Values& inputs, const Values& outputs) {
  constexpr std::size_t chains = 3;
  const auto room_for = [](const Values& values) {
    std::size_t size = 0;
    for (const Value value : values) size += value->size;
    return std::vector<double>(size * chains, 0.5);
  };
  const std::vector<double> in = room_for(inputs);
  std::vector<double> out = room_for(outputs);
  const Program program(graph, {inputs}, {outputs});
  Stream stream(Seed(1));
  Tape(program, chains).run({in.data()}, {out.data()}, &stream);
}

}  // namespace

void try_input(const std::string& bytes) {
  const Formula formula(bytes, "input");
  if (may_be_slow(formula.root())) return;
  Graph graph;
  Scope scope(graph, models::library_functions());
  const Values inputs{graph.input({}), graph.input({3}), graph.input({2, 2})};
  scope.bind("x", inputs[0]);
  scope.bind("v", inputs[1]);
  scope.bind("M", inputs[2]);
  const Value value = compile_term(formula, scope);
  run(graph, inputs, {value});
  run(graph, inputs, gradient(value, inputs));
}

}  // namespace mixwell::fuzz
