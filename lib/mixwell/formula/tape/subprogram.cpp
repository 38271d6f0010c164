#include "mixwell/formula/tape/subprogram.h"

#include <map>

#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/arrays.h"
#include "mixwell/formula/operations/gradient.h"
#include "mixwell/formula/tape/program.h"

namespace mixwell::formula {
namespace {

/// An input or an output of one iteration. The iterations share an input that is not their own, and add up
/// such an output.
struct Port {
  Value value;
  bool own;
};
using Ports = std::vector<Port>;

struct Body {
  Ports inputs, outputs;
  std::size_t count;
  bool backward = false;  // the last input is an adjoint, so an iteration at which it is 0 has no bearing

  [[nodiscard]] std::size_t size_of(const Port& port) const {
    return port.value->size * (port.own ? count : 1);
  }
};

std::vector<Values> each_alone(const Ports& ports) {
  std::vector<Values> arrays;
  for (const Port& port : ports) arrays.push_back({port.value});
  return arrays;
}

class Runner {
 public:
  Runner(const Body& iteration, const Program& program) : iteration_(iteration), tape_(program, 1) {
    for (const auto& [value, own] : iteration.inputs)
      in_.push_back(given_.emplace_back(own ? value->size : 0).data());
    for (const Port& port : iteration.outputs) out_.push_back(results_.emplace_back(port.value->size).data());
  }

  void run(const Frame& frame) {
    std::fill_n(frame.out, frame.grid.elements, 0);
    for (std::size_t i = 0; i < in_.size(); ++i) {
      if (!iteration_.inputs[i].own) in_[i] = frame.in[i].data;
    }
    for (std::size_t iteration = 0; iteration < iteration_.count; ++iteration) {
      for (std::size_t i = 0; i < given_.size(); ++i) {
        for (std::size_t j = 0; j < given_[i].size(); ++j)
          given_[i][j] = frame.in[i].data[iteration + j * iteration_.count];
      }
      if (iteration_.backward && std::ranges::all_of(given_.back(), [](double x) { return x == 0; }))
        continue;
      tape_.run(in_, out_);
      store(iteration, frame.out);
    }
  }

 private:
  void store(std::size_t iteration, double* out) const {
    for (std::size_t i = 0; i < results_.size(); out += iteration_.size_of(iteration_.outputs[i++])) {
      const simd::Buffer& result = results_[i];
      if (iteration_.outputs[i].own) {
        for (std::size_t j = 0; j < result.size(); ++j) out[iteration + j * iteration_.count] = result[j];
      } else {
        simd::Loop(simd::Op::add, {result.size(), 1}, out, simd::each(out), simd::each(result.data()))();
      }
    }
  }

  const Body& iteration_;
  Tape tape_;
  std::vector<simd::Buffer> given_, results_;
  std::vector<const double*> in_;
  std::vector<double*> out_;
};

/// Its result holds the outputs one after another.
Operation operation_of(const Body& iteration) {
  constexpr double most_work = 1e11;
  Graph& graph = *iteration.outputs[0].value->graph;
  Values outputs;
  for (const Port& port : iteration.outputs) outputs.push_back(port.value);
  double work = 0;
  for (const Value node : dependencies(outputs)) {
    if (node->operation != nullptr && !node->is(operations::view))
      work += std::max(static_cast<double>(node->size), node->operation->work) *
              static_cast<double>(iteration.count);
  }
  if (work > most_work && !iteration.backward) throw TooMuchWork{work, most_work};
  const Program& program =
      graph.keep(Program(graph, each_alone(iteration.inputs), each_alone(iteration.outputs)));
  return {.name = "a loop",
          .prepare = [&iteration, &program](const Node&) -> Step {
            return [runner = std::make_shared<Runner>(iteration, program)](const Frame& frame) {
              runner->run(frame);
            };
          },
          .work = work,
          .gates = true};
}

/// Gives the adjoints of a loop's arguments.
class Adjoints {
 public:
  explicit Adjoints(const Body& forward) : forward_(forward) {}

  Value operator()(const Backward& at) {
    if (!passes_.contains(at.index)) add_pass_for(at);
    const auto [operation, size, offset] = passes_.at(at.index);
    if (operation == nullptr) return {};
    Values arguments = at.result->arguments;
    arguments.push_back(at.adjoint);
    return view(at.result->graph->add(*operation, {size}, arguments), offset, at[at.index]->shape);
  }

 private:
  struct Pass {
    const Operation* operation = nullptr;  // null if the adjoint is 0
    std::size_t size = 0, offset = 0;
  };

  /// One pass serves all the arguments, unless one that may not be wanted has no gradient.
  void add_pass_for(const Backward& at) {
    std::vector<std::size_t> all;
    for (std::size_t i = 0; i < forward_.inputs.size(); ++i) {
      if (!at[i]->constant) all.push_back(i);
    }
    try {
      add_pass(all);
    } catch (const Error&) {
      add_pass({at.index});
    }
  }

  void add_pass(const std::vector<std::size_t>& wanted) {
    const Value result = forward_.outputs[0].value;
    Graph& graph = *result->graph;
    const Value adjoint = graph.input(result->shape);
    Values inputs;
    for (const std::size_t i : wanted) inputs.push_back(forward_.inputs[i].value);
    // The choice keeps out of the gradient any NaN in an element that has no bearing.
    const Value bearing = result->scalar() ? result : select(adjoint, result, graph.constant(0.0));
    const Values slopes = gradient(sum(adjoint * bearing), inputs);

    Body backward{forward_.inputs, {}, forward_.count, true};
    backward.inputs.push_back({adjoint, true});
    std::map<std::size_t, std::size_t> offsets;
    std::size_t size = 0;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      passes_[wanted[i]] = {};
      if (slopes[i] == zeros(graph, slopes[i]->shape)) continue;
      offsets[wanted[i]] = size;
      size +=
          backward.size_of(backward.outputs.emplace_back(Port{slopes[i], forward_.inputs[wanted[i]].own}));
    }
    if (offsets.empty()) return;
    const Operation& operation = graph.keep(operation_of(graph.keep(std::move(backward))));
    for (const auto& [i, offset] : offsets) passes_[i] = {&operation, size, offset};
  }

  const Body& forward_;
  std::map<std::size_t, Pass> passes_;  // by argument
};

}  // namespace

Value at_each_iteration(const Values& nodes, std::size_t iterations,
                        const std::function<Value(Value)>& all_iterations) {
  Graph& graph = *nodes.back()->graph;
  Body iteration{.count = iterations};
  Values arguments;
  // The nodes are copied onto inputs of their own, at which a program stops.
  std::unordered_map<std::size_t, Value> copies;
  const auto copy_of = [&](Value argument) {
    if (argument->constant) return argument;
    Value& copy = copies[argument->id];
    if (copy) return copy;
    const Value all = all_iterations(argument);
    arguments.push_back(all ? all : argument);
    copy = graph.input(argument->shape, {.logical = argument->logical});
    iteration.inputs.push_back({copy, static_cast<bool>(all)});
    return copy;
  };
  for (const Value node : nodes) {
    const Scoped origin(graph.origin, node->origin);
    Values own;
    for (const Value argument : node->arguments) own.push_back(copy_of(argument));
    copies[node->id] = graph.add(*node->operation, node->shape, std::move(own));
  }
  const Value result = nodes.back();
  iteration.outputs = {{copies[result->id], true}};

  const Body& kept = graph.keep(std::move(iteration));
  Operation operation = operation_of(kept);
  operation.adjoint = Adjoints(kept);
  if (result->logical) operation.truth = Operation::Truth::always;
  Shape shape = result->shape;
  shape.insert(shape.begin(), iterations);
  return graph.add(graph.keep(std::move(operation)), shape, arguments);
}

}  // namespace mixwell::formula
