#include "mixwell/formula/rewrites/turns.h"

#include <cmath>
#include <limits>
#include <map>

#include "mixwell/formula/graph/forecast.h"
#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/arrays.h"
#include "mixwell/formula/operations/functions.h"
#include "mixwell/formula/rewrites/each_turn.h"
#include "mixwell/formula/rewrites/widening.h"

namespace mixwell::formula {

/// A loop whose body is being compiled for all of its turns.
struct OpenLoop {
  Value row, rows;
  OpenLoop* outer = nullptr;
  bool decides = false;  // it compiles only the branches that its turns take
  bool met_choice = false;
};

namespace {

using Body = std::function<Value(Value)>;

constexpr std::size_t fewest_turns = 6;
constexpr double alone = std::numeric_limits<double>::infinity();

/// Abandons the body of a loop, whose turns are then compiled in groups of equal keys. It is no Error, so
/// that it passes through the compiler and any inner loop.
struct Regrouping {
  const OpenLoop* loop;
  std::vector<double> keys;  // `alone` for a turn that must be compiled by itself
};

std::vector<double> with_irregular(std::vector<double> keys, const std::vector<bool>& irregular) {
  for (std::size_t turn = 0; turn < keys.size(); ++turn) {
    if (irregular[turn] || std::isnan(keys[turn])) keys[turn] = alone;
  }
  return keys;
}

/// The innermost open loop on whose turn `value` depends, or null.
OpenLoop* loop_behind(Value value) {
  for (OpenLoop* open = value->graph->widening; open != nullptr; open = open->outer) {
    const Values needs = dependencies({value}, open->row->id);
    if (!needs.empty() && needs[0] == open->row) return open;
  }
  return nullptr;
}

Value unrolled(Value rows, const Body& body) {
  Values items(rows->shape[0]);
  within_limits(*rows->graph, items.size(),
                {"turns of this loop, which are compiled one by one", "work on whole arrays"},
                [&](std::size_t i) { items[i] = body(row(rows, i)); });
  return stack(*rows->graph, items);
}

Value compile_turns(Value rows, const Body& body, bool decides);

Value in_groups(Value rows, const Body& body, bool decides, const std::vector<double>& keys) {
  Graph& graph = *rows->graph;
  std::map<double, std::size_t> sizes;
  for (const double key : keys) ++sizes[key];
  std::map<double, std::size_t> places;
  std::vector<std::pair<double, simd::Buffer>> groups;  // each key with its turns, from 1
  for (std::size_t turn = 0; turn < keys.size(); ++turn) {
    const double key = sizes[keys[turn]] < fewest_turns ? alone : keys[turn];
    const auto [place, is_new] = places.emplace(key, groups.size());
    if (is_new) groups.push_back({key, {}});
    groups[place->second].second.push_back(static_cast<double>(turn + 1));
  }
  Values parts;
  Array order{{keys.size()}, simd::Buffer(keys.size())};
  double done = 0;
  for (const auto& [key, turns] : groups) {
    for (const double turn : turns) order.values[static_cast<std::size_t>(turn) - 1] = ++done;
    const Value own = index(rows, {{graph.constant(Array{{turns.size()}, turns})}});
    parts.push_back(key == alone ? unrolled(own, body) : compile_turns(own, body, decides));
    // This refuses turns of different shapes.
    std::ignore = stack(graph, {row(parts.front(), 0), row(parts.back(), 0)});
  }
  return index(call("concat", parts), {{graph.constant(std::move(order))}});
}

/// Throws an Error if the body cannot be compiled for an unknown turn.
std::optional<AllTurns> all_at_once(OpenLoop& open, const Body& body) {
  Graph& graph = *open.rows->graph;
  const Scoped widening(graph.widening, &open);
  const auto compile = [&] {
    open.row = graph.input({open.rows->shape.begin() + 1, open.rows->shape.end()},
                           {open.rows->random, open.rows->logical});
    return body(open.row);
  };
  Value each = compile();
  // A name is compiled where it is first used. Once that is done, any new variate is the turn's own.
  const auto draws = [](Value node) { return node->operation != nullptr && node->operation->random; };
  if (each->random && std::ranges::any_of(dependencies({each}, open.row->id), draws)) each = compile();
  return widen(each, open.row, open.rows);
}

Value compile_turns(Value rows, const Body& body, bool decides) {
  constexpr std::ptrdiff_t most_irregular = 16;
  const std::size_t turns = rows->shape[0];
  if (turns < fewest_turns) return unrolled(rows, body);
  OpenLoop open{.rows = rows, .outer = rows->graph->widening, .decides = decides};
  std::vector<double> keys;
  bool must_decide = false;
  try {
    if (const auto all = all_at_once(open, body)) {
      const auto irregular = std::ranges::count(all->irregular, true);
      if (irregular == 0) return all->value;
      must_decide = irregular > most_irregular;
      keys = with_irregular(std::vector<double>(turns), all->irregular);
    }
  } catch (Regrouping& regrouping) {
    if (regrouping.loop != &open) throw;
    keys = std::move(regrouping.keys);
  } catch (const Error&) {
    must_decide = true;  // a real fault shows again when the loop is unrolled
  }
  if (must_decide && open.met_choice && !decides) return compile_turns(rows, body, true);
  return keys.empty() ? unrolled(rows, body) : in_groups(rows, body, decides, keys);
}

}  // namespace

Value loop(Value rows, const Body& body) {
  try {
    return compile_turns(rows, body, false);
  } catch (const TooMuchWork& work) {
    if (rows->graph->widening != nullptr) throw;
    fail("this loop would work out about {:.2g} numbers, and the limit is {:g}; make it shorter",
         work.numbers, work.limit);
  }
}

Value same_at_every_turn(Value value) {
  const OpenLoop* open = value->constant || !value->scalar() || value->random ? nullptr : loop_behind(value);
  const auto all = open != nullptr ? widen(value, open->row, open->rows) : std::nullopt;
  if (!all || !all->value->constant) return value;
  const auto keys = with_irregular({all->value->values.begin(), all->value->values.end()}, all->irregular);
  if (keys[0] == alone || std::ranges::count(keys, keys[0]) < std::ssize(keys))
    throw Regrouping{open, keys};  // NOLINT(hicpp-exception-baseclass)
  return value->graph->constant(keys[0]);
}

Value decided(Value condition) {
  OpenLoop* open = condition->constant || !condition->scalar() ? nullptr : loop_behind(condition);
  if (open == nullptr) return condition;
  open->met_choice = true;
  const Value truth = open->decides
                          ? same_at_every_turn(call("!=", {condition, condition->graph->constant(0.0)}))
                          : condition;
  return truth->constant ? truth : condition;
}

}  // namespace mixwell::formula
