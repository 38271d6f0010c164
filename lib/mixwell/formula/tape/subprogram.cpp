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
    plan_loads(frame);
    plan_stores(frame.out);
    if (chains_ == 1) {
      iterate(frame, std::integral_constant<std::size_t, 1>());
    } else {
      iterate(frame, chains_);
    }
  }

 private:
  /// An element of an input or an output, for all the chains, and where it is in the first iteration.
  struct Load {
    double* to;
    Argument from;
  };
  struct Store {
    const double* from;
    double* to;
  };

  /// In a batch the argument may be a constant, of which the program expects a copy for each chain.
  [[nodiscard]] bool is_read_in_place(const Port& port) const {
    return port.role == Port::shared && chains_ == 1;
  }

  void load_whole(std::size_t input, const Argument& from) {
    simd::Buffer& to = given_[input];
    for (std::size_t j = 0, element = 0; j < to.size(); j += chains_, ++element) {
      for (std::size_t chain = 0; chain < chains_; ++chain) to[j + chain] = from(element, chain);
    }
  }

  void add_loads(std::vector<Load>& loads, simd::Buffer& to, Argument from) const {
    for (std::size_t j = 0; j < to.size(); j += chains_, from.data += body_.count * from.element_step)
      loads.push_back({&to[j], from});
  }

  void plan_loads(const Frame& frame) {
    rows_.clear();
    states_.clear();
    for (std::size_t i = 0; i < in_.size(); ++i) {
      const Port& port = body_.inputs[i];
      in_[i] = is_read_in_place(port) ? frame.in[i].data : given_[i].data();
      port.role == Port::own ? add_loads(rows_, given_[i], frame.in[i]) : load_whole(i, frame.in[i]);
    }
    if (body_.carries() && body_.backward) add_loads(states_, given_[0], frame.in.back());
  }

  void plan_stores(double* out) {
    stores_.clear();
    sums_.clear();
    for (std::size_t i = 0; i < results_.size(); out += body_.size_of(body_.outputs[i++]) * chains_) {
      const Port::Role role = body_.outputs[i].role;
      for (std::size_t j = 0; j < results_[i].size(); j += chains_) {
        if (role == Port::own) stores_.push_back({&results_[i][j], out + j * body_.count});
        if (role == Port::shared) sums_.push_back({&results_[i][j], out + j});
      }
    }
  }

  /// `Count` is a constant for one chain, which takes the innermost loops away.
  template <class Count>
  static void load(const std::vector<Load>& loads, std::size_t iteration, Count chains) {
    for (const auto& [to, from] : loads) {
      for (std::size_t chain = 0; chain < chains; ++chain) to[chain] = from(iteration, chain);
    }
  }

  static void add(const double* terms, std::size_t count, double* totals) {
    for (std::size_t j = 0; j < count; ++j) totals[j] += terms[j];
  }

  template <class Count>
  [[gnu::flatten]] void iterate(const Frame& frame, Count chains) {
    const bool carries_back = body_.carries() && body_.backward;
    const bool carries_on = body_.carries() && !body_.backward;
    simd::Buffer& first = results_[0];
    for (std::size_t done = 0; done < body_.count; ++done) {
      const std::size_t iteration = carries_back ? body_.count - 1 - done : done;
      load(rows_, iteration, chains);
      if (carries_back) {
        iteration == 0 ? load_whole(0, frame.in[0]) : load(states_, iteration - 1, chains);
        // A state bears on the result both directly and through the next iteration.
        if (done > 0) add(first.data(), first.size(), given_.back().data());
      }
      if (body_.backward && std::ranges::all_of(given_.back(), [](double x) { return x == 0; })) {
        std::ranges::fill(first, 0);  // this iteration has no bearing, and hands none on
        continue;
      }
      tape_.run(in_, out_);
      for (const auto& [from, to] : stores_) {
        for (std::size_t chain = 0; chain < chains; ++chain) {
          to[iteration * chains + chain] = from[chain];
          if (carries_on) given_[0][from - first.data() + chain] = from[chain];
        }
      }
      for (const auto& [from, to] : sums_) add(from, chains, to);
    }
    if (carries_back) add(first.data(), first.size(), frame.out);
  }

  const Body& body_;
  std::size_t chains_;
  Tape tape_;
  std::vector<simd::Buffer> given_, results_;
  std::vector<const double*> in_;
  std::vector<double*> out_;
  std::vector<Load> rows_, states_;
  std::vector<Store> stores_, sums_;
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
