#include "mixwell/formula/rewrites/loops.h"

#include <cmath>
#include <limits>
#include <map>
#include <unordered_set>

#include "mixwell/formula/graph/forecast.h"
#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/arrays.h"
#include "mixwell/formula/operations/functions.h"
#include "mixwell/formula/rewrites/vectorise.h"
#include "mixwell/formula/tape/subprogram.h"

namespace mixwell::formula {

namespace {

using LoopBody = std::function<Value(Value)>;

/// A loop whose body is being compiled once for all of its iterations.
struct OpenLoop {
  Value row;  // an input that stands for any of the rows
  Value rows;
  OpenLoop* outer = nullptr;
  bool splits_at_choices = false;  // it compiles only the branches that its iterations take
  bool met_choice = false;
};

/// The open loops live on this thread's stack, and are linked from the innermost outwards.
thread_local OpenLoop* innermost_loop = nullptr;

/// A shorter loop is unrolled.
constexpr std::size_t fewest_iterations = 6;

/// Each iteration has a key, and those with equal keys can be compiled together, unless the key is `alone`.
using Keys = std::vector<double>;
constexpr double alone = std::numeric_limits<double>::infinity();

/// Thrown to abandon the body of a loop, which then starts again in groups. It is no Error, so that it passes
/// through the compiler and any inner loop.
struct Split {
  const OpenLoop* loop;
  Keys keys;
};

Keys with_irregular(Keys keys, const std::vector<bool>& irregular) {
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (irregular[i] || std::isnan(keys[i])) keys[i] = alone;
  }
  return keys;
}

/// The innermost open loop on whose row `value` depends, or null.
OpenLoop* loop_behind(Value value) {
  for (OpenLoop* open = innermost_loop; open != nullptr; open = open->outer) {
    const Values needs = dependencies({value}, open->row->id);
    if (!needs.empty() && needs[0] == open->row) return open;
  }
  return nullptr;
}

Value unrolled(Value rows, const LoopBody& body) {
  Values items(rows->shape[0]);
  within_limits(*rows->graph, items.size(),
                {"iterations of this loop, which are compiled one by one", "work on whole arrays"},
                [&](std::size_t i) { items[i] = body(row(rows, i)); });
  return stack(*rows->graph, items);
}

Value compile_loop(Value rows, const LoopBody& body, bool splits_at_choices);

/// Compiles a loop of its own for each key, and puts the results back in the order of `rows`.
Value in_groups(Value rows, const LoopBody& body, bool splits_at_choices, const Keys& keys) {
  struct Group {
    double key;
    simd::Buffer iterations;  // from 1, as subscripts are
  };
  std::map<double, std::size_t> sizes;
  for (const double key : keys) ++sizes[key];
  std::vector<Group> groups;  // in the order of their first iterations, so that errors come in order
  std::map<double, std::size_t> group_of_key;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const double key = sizes[keys[i]] < fewest_iterations ? alone : keys[i];
    const auto [found, is_new] = group_of_key.emplace(key, groups.size());
    if (is_new) groups.push_back({key, {}});
    groups[found->second].iterations.push_back(static_cast<double>(i + 1));
  }

  Graph& graph = *rows->graph;
  Values results;
  Array places{{keys.size()}, simd::Buffer(keys.size())};  // of each iteration among the joined results
  double done = 0;
  for (const auto& [key, iterations] : groups) {
    for (const double iteration : iterations) places.values[static_cast<std::size_t>(iteration) - 1] = ++done;
    const Value own = index(rows, {{graph.constant(Array{{iterations.size()}, iterations})}});
    results.push_back(key == alone ? unrolled(own, body) : compile_loop(own, body, splits_at_choices));
    // Groups whose results differ in shape get the message that a list of them would.
    std::ignore = stack(graph, {row(results.front(), 0), row(results.back(), 0)});
  }
  return index(call("concat", results), {{graph.constant(std::move(places))}});
}

/// Throws an Error if the body cannot be compiled for an unknown row.
std::optional<Vectorised> all_at_once(OpenLoop& open, const LoopBody& body) {
  const Scoped innermost(innermost_loop, &open);
  const auto compile = [&] {
    open.row = open.rows->graph->input({open.rows->shape.begin() + 1, open.rows->shape.end()},
                                       {open.rows->random, open.rows->logical});
    return body(open.row);
  };
  Value each = compile();
  // A name is compiled where it is first used, so a new variate may belong to a name that all iterations
  // share. The second time the names are known, and any new variate is the iteration's own.
  if (draws_since(each, open.row)) each = compile();
  return vectorise(each, open.row, open.rows);
}

/// Tries the quickest form first: all iterations at once, then groups of them, then one by one.
Value compile_loop(Value rows, const LoopBody& body, bool splits_at_choices) {
  // More iterations than this with an index out of range suggest that a choice guards it.
  constexpr std::ptrdiff_t most_irregular = 16;
  const std::size_t iterations = rows->shape[0];
  if (iterations < fewest_iterations) return unrolled(rows, body);
  OpenLoop open{.rows = rows, .outer = innermost_loop, .splits_at_choices = splits_at_choices};
  Keys keys;
  bool failed = false;
  try {
    if (const auto all = all_at_once(open, body)) {
      const auto irregular = std::ranges::count(all->irregular, true);
      if (irregular == 0) return all->value;
      failed = irregular > most_irregular;
      keys = with_irregular(Keys(iterations), all->irregular);
    }
  } catch (Split& split) {
    if (split.loop != &open) throw;
    keys = std::move(split.keys);
  } catch (const Error&) {
    failed = true;  // a real fault shows again when the loop is unrolled
  }
  if (failed && open.met_choice && !splits_at_choices) return compile_loop(rows, body, true);
  return keys.empty() ? unrolled(rows, body) : in_groups(rows, body, splits_at_choices, keys);
}

/// `next` was compiled for the inputs `state` and `row`. What depends on neither is worked out once, outside.
Value series_of(Value next, Carried carried, Value row, Value rows) {
  std::unordered_set<std::size_t> on_state{carried.state->id};
  std::unordered_set<std::size_t> varying{carried.state->id, row->id};
  std::unordered_map<std::size_t, Value> known{{row->id, rows}};  // in all iterations, before the first runs
  Values nodes;
  for (const Value node : dependencies({next}, carried.state->id)) {
    const auto follows = [&](const std::unordered_set<std::size_t>& ids) {
      return std::ranges::any_of(node->arguments, [&](Value each) { return ids.contains(each->id); });
    };
    if (!follows(varying)) continue;
    varying.insert(node->id);
    if (follows(on_state)) on_state.insert(node->id);
    // The adjoint of z[t] fills the whole of z, so inside the scan its cost would be quadratic in the length.
    const bool looks_up = node->is(operations::gathering) && !on_state.contains(node->id) &&
                          !node->arguments[0]->constant && !varying.contains(node->arguments[0]->id);
    const auto all =
        looks_up && rows->shape[0] >= fewest_iterations ? vectorise(node, row, rows) : std::nullopt;
    if (all) {
      known[node->id] = all->value;
    } else {
      nodes.push_back(node);
    }
  }
  return at_each_iteration(
      nodes, next, rows->shape[0], [&](Value each) { return known[each->id]; }, carried);
}

/// The outermost loop turns TooMuchWork into an Error.
Value unless_too_long(const std::function<Value()>& compile) {
  try {
    return compile();
  } catch (const TooMuchWork& work) {
    if (is_vectorising()) throw;
    fail("this loop would work out about {:.2g} numbers, and the limit is {:g}; make it shorter",
         work.numbers, work.limit);
  }
}

}  // namespace

bool is_vectorising() { return innermost_loop != nullptr; }

Value loop(Value rows, const LoopBody& body) {
  return unless_too_long([&] { return compile_loop(rows, body, false); });
}

Value scan(Value first, Value rows, const std::function<Value(Value state, Value row)>& body) {
  Graph& graph = *rows->graph;
  Value state;
  Value input;
  const auto compile = [&] {
    state = graph.input(first->shape, {.random = first->random || rows->random});
    input = graph.input({rows->shape.begin() + 1, rows->shape.end()}, {rows->random, rows->logical});
    return body(state, input);
  };
  Value next = compile();
  // As in a loop, only the second time tells the body's own variates from those of a name that it uses.
  if (draws_since(next, state)) next = compile();
  if (draws_since(next, state)) {
    fail(
        "the function of a scan cannot draw; give it its noise as the inputs, as in "
        "scan(advance, 0, normal_rng(zeros_vector(n), 1))");
  }
  if (next->shape != first->shape) {
    fail("mismatched shapes: the first state of this scan is {}, but its function gives {}; make them agree",
         describe(first->shape), describe(next->shape));
  }
  return unless_too_long([&] { return series_of(next, {state, first}, input, rows); });
}

Value loop_invariant(Value value) {
  const OpenLoop* open = value->constant || !value->scalar() || value->random ? nullptr : loop_behind(value);
  const auto all = open != nullptr ? vectorise(value, open->row, open->rows) : std::nullopt;
  if (!all || !all->value->constant) return value;
  const auto keys = with_irregular({all->value->values.begin(), all->value->values.end()}, all->irregular);
  if (keys[0] == alone || std::ranges::count(keys, keys[0]) < std::ssize(keys))
    throw Split{open, keys};  // NOLINT(hicpp-exception-baseclass)
  return value->graph->constant(keys[0]);
}

Value decided(Value condition) {
  OpenLoop* open = condition->constant || !condition->scalar() ? nullptr : loop_behind(condition);
  if (open == nullptr) return condition;
  open->met_choice = true;
  const Value truth = open->splits_at_choices
                          ? loop_invariant(call("!=", {condition, condition->graph->constant(0.0)}))
                          : condition;
  return truth->constant ? truth : condition;
}

}  // namespace mixwell::formula
