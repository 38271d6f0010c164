#include "mixwell/formula/tape/subprogram.h"

#include <map>

#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/arrays.h"
#include "mixwell/formula/operations/gradient.h"
#include "mixwell/formula/tape/program.h"

namespace mixwell::formula {
namespace {

/// An input or an output of one iteration.
struct Port {
  enum Role {
    own,      // each iteration has a row of it
    shared,   // all iterations read such an input, and add up such an output
    carried,  // the state of a scan, or its adjoint, which passes from one iteration to the next
  };
  Value value;
  Role role;
};
using Ports = std::vector<Port>;

/// What one iteration does. A carried port is the first of its list.
struct Body {
  Ports inputs, outputs;
  std::size_t count;
  bool backward = false;  // it works out a gradient, and its last input is the adjoint of the forward result

  [[nodiscard]] bool carries() const { return !inputs.empty() && inputs[0].role == Port::carried; }
  [[nodiscard]] std::size_t size_of(const Port& port) const {
    return port.value->size * (port.role == Port::own ? count : 1);
  }
};

std::vector<Values> each_alone(const Ports& ports) {
  std::vector<Values> arrays;
  for (const Port& port : ports) arrays.push_back({port.value});
  return arrays;
}

/// Its frame has an argument for each input. The gradient of a scan has one more, the forward result: it goes
/// through the iterations from last to first, and works out each again from the state that went into it.
class Runner {
 public:
  Runner(const Body& body, const Program& program, std::size_t chains)
      : body_(body), chains_(chains), tape_(program, chains) {
    for (const Port& port : body.inputs)
      in_.push_back(given_.emplace_back(is_read_in_place(port) ? 0 : port.value->size * chains).data());
    for (const Port& port : body.outputs)
      out_.push_back(results_.emplace_back(port.value->size * chains).data());
  }

  void run(const Frame& frame) {
    std::fill_n(frame.out, frame.grid.size(), 0);
    for (std::size_t i = 0; i < in_.size(); ++i) {
      if (is_read_in_place(body_.inputs[i])) in_[i] = frame.in[i].data;
      if (body_.inputs[i].role == Port::shared) load(i, frame.in[i], 0, 1);
    }
    const bool carries = body_.carries();
    for (std::size_t done = 0; done < body_.count; ++done) {
      const std::size_t iteration = carries && body_.backward ? body_.count - 1 - done : done;
      for (std::size_t i = 0; i < in_.size(); ++i) {
        if (body_.inputs[i].role == Port::own) load(i, frame.in[i], iteration, body_.count);
      }
      if (carries) carry(frame, iteration);
      if (body_.backward && std::ranges::all_of(given_.back(), [](double x) { return x == 0; })) {
        std::ranges::fill(results_[0], 0);  // this iteration has no bearing, and hands none on
        continue;
      }
      tape_.run(in_, out_);
      store(iteration, frame.out);
    }
  }

 private:
  /// In a batch the argument may be a constant, of which the program expects a copy for each chain.
  [[nodiscard]] bool is_read_in_place(const Port& port) const {
    return port.role == Port::shared && chains_ == 1;
  }

  void load(std::size_t input, const Argument& from, std::size_t first, std::size_t stride) {
    simd::Buffer& to = given_[input];
    for (std::size_t j = 0, element = first; j < to.size(); j += chains_, element += stride) {
      for (std::size_t chain = 0; chain < chains_; ++chain) to[j + chain] = from(element, chain);
    }
  }

  void carry(const Frame& frame, std::size_t iteration) {
    const Argument series =
        body_.backward ? frame.in.back() : Argument{frame.out, frame.grid.elements, chains_, 1};
    iteration == 0 ? load(0, frame.in[0], 0, 1) : load(0, series, iteration - 1, body_.count);
    // A state bears on the result both directly and through the next iteration.
    if (body_.backward && iteration + 1 < body_.count) add(results_[0], given_.back().data());
  }

  static void add(const simd::Buffer& terms, double* totals) {
    for (std::size_t j = 0; j < terms.size(); ++j) totals[j] += terms[j];
  }

  void store(std::size_t iteration, double* out) const {
    for (std::size_t i = 0; i < results_.size(); out += body_.size_of(body_.outputs[i++]) * chains_) {
      const simd::Buffer& result = results_[i];
      const Port::Role role = body_.outputs[i].role;
      if (role == Port::shared || (role == Port::carried && iteration == 0)) add(result, out);
      for (std::size_t j = 0; role == Port::own && j < result.size(); j += chains_) {
        double* to = out + iteration * chains_ + j * body_.count;
        for (std::size_t chain = 0; chain < chains_; ++chain) to[chain] = result[j + chain];
      }
    }
  }

  const Body& body_;
  std::size_t chains_;
  Tape tape_;
  std::vector<simd::Buffer> given_, results_;
  std::vector<const double*> in_;
  std::vector<double*> out_;
};

/// Its result holds the outputs one after another.
Operation operation_of(const Body& body) {
  constexpr double most_work = 1e11;
  Graph& graph = *body.outputs[0].value->graph;
  Values outputs;
  for (const Port& port : body.outputs) outputs.push_back(port.value);
  double work = 0;
  for (const Value node : dependencies(outputs)) {
    if (node->operation != nullptr && !node->is(operations::view))
      work +=
          std::max(static_cast<double>(node->size), node->operation->work) * static_cast<double>(body.count);
  }
  if (work > most_work && !body.backward) throw TooMuchWork{work, most_work};
  const Program& program = graph.keep(Program(graph, each_alone(body.inputs), each_alone(body.outputs)));
  return {.name = body.carries() ? "scan" : "a loop",
          .prepare = [&body, &program](const Node&) -> Step {
            return [&body, &program, runner = std::shared_ptr<Runner>()](const Frame& frame) mutable {
              if (!runner) runner = std::make_shared<Runner>(body, program, frame.grid.chains);
              runner->run(frame);
            };
          },
          // The arrays in a scan's body are usually too short to fill the vectors without a batch.
          .batched = body.carries(),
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
    if (forward_.carries()) arguments.push_back(at.result);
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

  void add_pass(std::vector<std::size_t> wanted) {
    // Every other adjoint of a scan comes by way of the state's.
    if (forward_.carries() && (wanted.empty() || wanted[0] != 0)) wanted.insert(wanted.begin(), 0);
    const Value result = forward_.outputs[0].value;
    Graph& graph = *result->graph;
    const Value adjoint = graph.input(result->shape);
    Values inputs;
    for (const std::size_t i : wanted) inputs.push_back(forward_.inputs[i].value);
    // The choice keeps out of the gradient any NaN in an element that has no bearing.
    // An iteration whose whole adjoint is 0 is skipped, which for one chain's scalar does the same.
    const Value bearing =
        result->scalar() && !forward_.carries() ? result : select(adjoint, result, graph.constant(0.0));
    const Values slopes = gradient(sum(adjoint * bearing), inputs);

    Body backward{forward_.inputs, {}, forward_.count, true};
    backward.inputs.push_back({adjoint, Port::own});
    std::map<std::size_t, std::size_t> offsets;
    std::size_t size = 0;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      passes_[wanted[i]] = {};
      const Port::Role role = forward_.inputs[wanted[i]].role;
      if (role != Port::carried && slopes[i] == zeros(graph, slopes[i]->shape)) continue;
      offsets[wanted[i]] = size;
      size += backward.size_of(backward.outputs.emplace_back(Port{slopes[i], role}));
    }
    if (offsets.empty()) return;
    const Operation& operation = graph.keep(operation_of(graph.keep(std::move(backward))));
    for (const auto& [i, offset] : offsets) passes_[i] = {&operation, size, offset};
  }

  const Body& forward_;
  std::map<std::size_t, Pass> passes_;  // by argument
};

}  // namespace

Value at_each_iteration(const Values& nodes, Value result, std::size_t iterations,
                        const std::function<Value(Value)>& all_iterations, Carried carried) {
  Graph& graph = *result->graph;
  Body body{.count = iterations};
  Values arguments;
  // The nodes are copied onto inputs of their own, at which a program stops.
  std::unordered_map<std::size_t, Value> copies;
  if (carried.state) {
    arguments.push_back(carried.first);
    body.inputs.push_back({copies[carried.state->id] = graph.input(carried.state->shape), Port::carried});
  }
  const auto copy_of = [&](Value argument) {
    if (argument->constant) return argument;
    Value& copy = copies[argument->id];
    if (copy) return copy;
    const Value all = all_iterations(argument);
    arguments.push_back(all ? all : argument);
    copy = graph.input(argument->shape, {.logical = argument->logical});
    body.inputs.push_back({copy, all ? Port::own : Port::shared});
    return copy;
  };
  for (const Value node : nodes) {
    const Scoped origin(graph.origin, node->origin);
    Values own;
    for (const Value argument : node->arguments) own.push_back(copy_of(argument));
    copies[node->id] = graph.add(*node->operation, node->shape, std::move(own));
  }
  body.outputs = {{copy_of(result), Port::own}};

  const Body& kept = graph.keep(std::move(body));
  Operation operation = operation_of(kept);
  operation.adjoint = Adjoints(kept);
  if (result->logical) operation.truth = Operation::Truth::always;
  Shape shape = result->shape;
  shape.insert(shape.begin(), iterations);
  return graph.add(graph.keep(std::move(operation)), shape, arguments);
}

}  // namespace mixwell::formula
