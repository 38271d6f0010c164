// A formula of a scalar x, a vector v and a matrix M, after any number of functions, each as `f(a): body;`.
// It is parsed, compiled, differentiated and run, and its machine code must give the interpreter's bytes.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "mixwell/formula/compiler/compiler.h"
#include "mixwell/formula/operations/gradient.h"
#include "mixwell/formula/tape/program.h"
#include "mixwell/models/library.h"
#include "mixwell/random/stream.h"
#include "verification/fuzz/fuzz.h"

namespace mixwell::fuzz {
namespace {

using namespace formula;

/// Which of two NaNs an operation hands on is the compiler's choice.
bool is_same(double a, double b) {
  return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b) ||
         (std::isnan(a) && std::isnan(b));
}

void run(Graph& graph, const Values& inputs, const Values& outputs, std::size_t chains) {
  constexpr std::array<double, 13> numbers{0.5, 2,      -1.25, 1,     0.1,      3,  0.75,
                                           0,   1e-200, -0.0,  1e300, HUGE_VAL, NAN};
  const auto room_for = [&](const Values& values) {
    std::size_t size = 0;
    for (const Value value : values) size += value->size;
    return std::vector<double>(size * chains);
  };
  std::vector<double> in = room_for(inputs);
  for (std::size_t i = 0; i < in.size(); ++i) in[i] = numbers.at((i / chains + i % chains) % numbers.size());
  const Program program(graph, {inputs}, {outputs});
  const auto result_of = [&](Tape& tape) {
    constexpr std::size_t margin = 8;  // no sanitizer sees machine code store too much
    std::vector<double> out = room_for(outputs);
    out.resize(out.size() + margin);
    Stream stream(Seed(1));
    tape.run({in.data()}, {out.data()}, &stream);
    return out;
  };
  Tape interpreted(program, chains);
  const std::vector<double> expected = result_of(interpreted);
  if (Tape native(program, chains); native.make_native())
    require(std::ranges::equal(result_of(native), expected, is_same), "machine code gives other bytes");
}

}  // namespace

void try_input(const std::string& bytes) {
  NamedFormulas functions;
  std::size_t start = 0;
  for (std::size_t end = 0; (end = bytes.find(';', start)) != std::string::npos; start = end + 1) {
    const std::string text = bytes.substr(start, end - start);
    const std::size_t colon = text.find(':');
    functions.push_back({text.substr(0, colon), Formula(text.substr(colon + 1), "function")});
  }
  const Formula formula(bytes.substr(start), "input");
  if (has_middling_number(bytes)) return;
  Graph graph;
  Scope scope(graph, models::library_functions());
  scope.define_functions(UserFunctions(functions));
  const Values inputs{graph.input({}), graph.input({3}), graph.input({2, 2})};
  scope.bind("x", inputs[0]);
  scope.bind("v", inputs[1]);
  scope.bind("M", inputs[2]);
  constexpr std::array<std::size_t, 5> widths{1, 1, 3, 8, 13};
  const std::size_t chains = widths.at(bytes.size() % widths.size());
  may_refuse([&] { run(graph, inputs, {compile(formula, scope)}, chains); });
  const Value term = compile_term(formula, scope);
  Values outputs = gradient(term, inputs);
  outputs.push_back(term);
  run(graph, inputs, outputs, chains);
}

}  // namespace mixwell::fuzz
