#include "mixwell/models/steps/step_functions.h"

#include "mixwell/formula/operations/arrays.h"
#include "mixwell/models/model.h"

namespace mixwell::models {
namespace {

using formula::Call;
using formula::Frame;
using formula::Operation;

/// Gives each chain its own copy of the arguments that all share.
class BatchArguments {
 public:
  const double* operator()(const Frame& frame, std::size_t i) {
    const formula::Argument& argument = frame.in[i];
    const std::size_t chains = frame.grid.chains;
    if (argument.chain_step != 0 || chains == 1) return argument.data;
    simd::Buffer& copy = copies_.at(i);
    // They are constants, so one copy serves every call.
    for (std::size_t j = copy.size() / chains; j < argument.size; ++j)
      copy.insert(copy.end(), chains, argument(j));
    return copy.data();
  }

 private:
  std::array<simd::Buffer, 4> copies_;
};

const Surroundings& surroundings_of(const Frame& frame) {
  if (current_surroundings == nullptr || current_surroundings->chains != frame.grid.chains)
    fail(
        "this function cannot be called in a loop [... for ...], or from within another; call it in a 'for' "
        "or a 'while' of the updates");
  return *current_surroundings;
}

Operation target_operation(std::string name,
                           void (*run)(OwnTarget&, const ChainSet&, const Frame&, BatchArguments&)) {
  return {.name = std::move(name),
          .prepare = formula::stateless([run, arguments = BatchArguments()](const Frame& frame) mutable {
            const Surroundings& here = surroundings_of(frame);
            run(*here.target, *here.reached, frame, arguments);
          }),
          .batched = true};
}

const Operation own_density =
    target_operation("the target's log density",
                     [](OwnTarget& target, const ChainSet& asking, const Frame& frame, BatchArguments& in) {
                       target.log_density(asking, in(frame, 0), frame.out);
                     });

const Operation own_gradient = target_operation(
    "the target's gradient", [](OwnTarget& target, const ChainSet& asking, const Frame& frame,
                                BatchArguments& in) { target.gradient(asking, in(frame, 0), frame.out); });

const Operation own_leapfrog = target_operation(
    "the target's leapfrog",
    [](OwnTarget& target, const ChainSet& asking, const Frame& frame, BatchArguments& in) {
      target.leapfrog(asking, in(frame, 0), in(frame, 1), in(frame, 2), in(frame, 3), frame.out);
    });

void read_other_chains(const Frame& frame) {
  const Surroundings& here = surroundings_of(frame);
  const std::size_t chains = frame.grid.chains;
  for (std::size_t chain = 0; chain < chains; ++chain) {
    const std::size_t source =
        here.reached->has(chain) ? here.halves->other(chain, frame.in[0](0, chain)) : chain;
    for (std::size_t first = 0; first < frame.grid.size(); first += chains)
      frame.out[first + chain] = here.position[first + source];
  }
}

const Operation other_chain{
    .name = "other", .prepare = formula::stateless(read_other_chains), .batched = true};

Value like_position(const Call& call, std::size_t i, const char* what, std::size_t dimension) {
  const Value given = call[i];
  if (given->size == dimension && given->shape.size() <= 1) return given;
  fail("mismatched shapes: the {} of {} must be {}, as 'position' is, not {}{}", what, call.name,
       formula::describe({dimension}), formula::describe(given->shape),
       given->scalar() ? "; to draw a vector, write normal(0 * position, 1)" : "");
}

/// `arguments` is their number without a target's name.
void add_own_function(formula::Functions& table, const formula::Functions& outer, const std::string& name,
                      std::size_t arguments, const std::function<Value(const Call&)>& build) {
  const auto either = [&outer, build](const Call& call) {
    if (call.subject.empty()) return build(call);
    if (std::ranges::count(outer.names(), call.name) == 0)
      fail("no target has a name here; leave out '{}', and {} is of the run's own", call.subject, call.name);
    return outer.find(call.name).build(call);
  };
  table.add(name, {{arguments, arguments + 1}, either, true});
}

}  // namespace

formula::Functions with_step_functions(const formula::Functions& outer, const StepFunctionHooks& hooks) {
  formula::Functions table(&outer);
  add_own_function(table, outer, "log_density", 1, [hooks](const Call& x) {
    return x.graph.add(own_density, {}, {like_position(x, 0, "point", hooks.dimension()), hooks.iteration});
  });
  add_own_function(table, outer, "grad", 1, [hooks](const Call& x) {
    const Value point = like_position(x, 0, "point", hooks.dimension());
    return x.graph.add(own_gradient, point->shape, {point, hooks.iteration});
  });
  add_own_function(table, outer, "leapfrog", 4, [hooks](const Call& x) {
    const std::size_t dimension = hooks.dimension();
    const Value end =
        x.graph.add(own_leapfrog, {2 * dimension},
                    {like_position(x, 0, "point", dimension), like_position(x, 1, "momentum", dimension),
                     x.with_axes(2, 0), x.with_axes(3, 0), hooks.iteration});
    return gather(end, offsets_by_row(x.graph, dimension));
  });
  table.add("other", 1, [hooks](const Call& x) {
    hooks.on_other(x.with_axes(0, 0));
    return x.graph.add(other_chain, {hooks.dimension()}, {x[0], hooks.iteration});
  });
  return table;
}

Value offsets_by_row(formula::Graph& graph, std::size_t columns) {
  return graph.constant({2, columns}, [=](std::size_t i) {
    const std::size_t column = i / 2;
    return static_cast<double>(i % 2 * columns + column);
  });
}

}  // namespace mixwell::models
