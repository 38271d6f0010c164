#include "mixwell/formula/turns.h"

#include <cmath>
#include <set>
#include <unordered_set>

#include "mixwell/formula/arithmetic.h"
#include "mixwell/formula/arrays.h"
#include "mixwell/formula/functions.h"

namespace mixwell::formula {
namespace {

using simd::Op;

class Widener {
 public:
  Widener(Value row, Value rows) : graph_(*row->graph), turns_(rows->shape[0]), wide_{{row->id, rows}} {}

  /// False if it cannot be done.
  bool add(Value node) {
    const Scoped origin(graph_.origin, node->origin);
    const Value result = widen(node);
    if (result) wide_[node->id] = result;
    return static_cast<bool>(result);
  }

  /// The value at every turn, whether it varies or not.
  Value all(Value value) {
    if (varies(value)) return wide_[value->id];
    return call("rep_array", {value, graph_.constant(static_cast<double>(turns_))});
  }

  [[nodiscard]] std::vector<std::size_t> irregular() const { return {irregular_.begin(), irregular_.end()}; }

 private:
  [[nodiscard]] bool varies(Value value) const { return wide_.contains(value->id); }

  [[nodiscard]] Shape with_turns(Shape shape) const {
    shape.insert(shape.begin(), turns_);
    return shape;
  }

  Value as_matrix(Value value) { return view(all(value), 0, {turns_, value->size}); }
  static Value as_vector(Value value) { return view(value, 0, {value->size}); }

  Value widen(Value node) {
    const Operation& operation = *node->operation;
    const Values& arguments = node->arguments;
    const Shape shape = with_turns(node->shape);
    if (operation.loop >= Op::sum) return widen_sum(arguments);
    if (operation.loop || operation.tiling == tiling_by_element) return widen_by_element(node);
    if (node->is(operations::view)) return view(all(arguments[0]), offset_of_view(*node) * turns_, shape);
    if (node->is(operations::join)) {
      Values parts;
      for (const Value part : arguments) parts.push_back(all(part));
      return join(graph_, parts, shape);
    }
    if (!node->is(operations::gathering)) return {};
    if (!varies(arguments[0])) return gather(arguments[0], all(arguments[1]));
    return arguments[1]->constant ? index(as_matrix(arguments[0]), {{}, {arguments[1] + 1}}) : Value();
  }

  Value widen_sum(const Values& factors) {
    const Value first = factors.front();
    const Value last = factors.back();
    if (varies(first) != varies(last)) {
      const Value matrix = as_matrix(varies(first) ? first : last);
      const Value vector = as_vector(varies(first) ? last : first);
      // Only of a constant can a product keep a NaN out of the gradient, where a guard has left its row out.
      if (matrix->constant || vector->constant) return call("@", {matrix, vector});
    }
    return call("row_sums", {factors.size() == 1 ? as_matrix(first) : as_matrix(first) * as_matrix(last)});
  }

  Value widen_by_element(Value node) {
    const Shape shape = with_turns(node->shape);
    Values arguments;
    for (const Value argument : node->arguments) {
      if (argument->shape == node->shape && (varies(argument) || !argument->scalar())) {
        arguments.push_back(all(argument));
      } else {
        arguments.push_back(varies(argument) ? join(graph_, Values(node->size, all(argument)), shape)
                                             : argument);
      }
    }
    if (node->is(operations::multiply)) return arguments[0] * arguments[1];
    const auto loop = node->operation->loop;
    if (loop == Op::select && arguments[0]->constant) {
      const auto& conditions = arguments[0]->values;
      const auto untaken = static_cast<std::size_t>(std::ranges::count(conditions, 0.0));
      if (node->operation->gates && (untaken == 0 || untaken == conditions.size()))
        return broadcast(arguments[untaken == 0 ? 1 : 2], shape);
      const Value otherwise = arguments[2];
      if (otherwise->constant && otherwise->scalar() && !std::isfinite(otherwise->values[0]))
        mark(arguments[0], [](double condition) { return condition == 0; });
    }
    const Value result = graph_.add(*node->operation, shape, arguments);
    if (loop == Op::offset) mark(result, [](double offset) { return std::isnan(offset); });
    return result;
  }

  void mark(Value array, bool (*is_irregular)(double)) {
    for (std::size_t i = 0; i < array->values.size(); ++i) {
      if (is_irregular(array->values[i])) irregular_.insert(i % turns_);
    }
  }

  Graph& graph_;
  std::size_t turns_;
  std::unordered_map<std::size_t, Value> wide_;
  std::set<std::size_t> irregular_;
};

/// The nodes of a body that depend on its row, in order. Empty if it draws, or if one turn is wide enough to
/// fill the vectors by itself, when widening would only cost memory.
std::optional<Values> nodes_to_widen(Value body, Value row) {
  constexpr std::size_t widest_turn = 64;
  Values nodes;
  std::unordered_set<std::size_t> varying{row->id};
  for (const Value node : dependencies({body}, row->id)) {
    if (node->operation != nullptr && node->operation->random) return std::nullopt;
    if (std::ranges::none_of(node->arguments, [&](Value each) { return varying.contains(each->id); }))
      continue;
    if (node->size > widest_turn) return std::nullopt;
    varying.insert(node->id);
    nodes.push_back(node);
  }
  return row->size > widest_turn ? std::nullopt : std::optional(nodes);
}

struct AllTurns {
  Value value;
  /// The turns with a constant index or parameter out of range. Only compiling them one by one can tell an
  /// error from a branch that is not taken.
  std::vector<std::size_t> irregular;
};

std::optional<AllTurns> all_at_once(Value rows, const std::function<Value(Value)>& body) {
  const Value row =
      rows->graph->input({rows->shape.begin() + 1, rows->shape.end()}, {rows->random, rows->logical});
  try {
    const Scoped widening(rows->graph->widening, true);
    const Value each = body(row);
    const auto nodes = nodes_to_widen(each, row);
    if (!nodes) return std::nullopt;
    Widener widener(row, rows);
    for (const Value node : *nodes) {
      if (!widener.add(node)) return std::nullopt;
    }
    return AllTurns{widener.all(each), widener.irregular()};
  } catch (const Error&) {
    return std::nullopt;  // a real fault shows again when the loop is unrolled
  }
}

Value unrolled(Value rows, const std::function<Value(Value)>& body) {
  Values items;
  for (std::size_t i = 0; i < rows->shape[0]; ++i) items.push_back(body(row(rows, i)));
  return stack(*rows->graph, items);
}

}  // namespace

Value loop(Value rows, const std::function<Value(Value)>& body) {
  constexpr std::size_t fewest_turns = 6;
  constexpr std::size_t most_irregular = 16;
  const std::size_t turns = rows->shape[0];
  auto all = turns >= fewest_turns ? all_at_once(rows, body) : std::nullopt;
  if (!all || all->irregular.size() > most_irregular) return unrolled(rows, body);
  if (all->irregular.empty()) return all->value;

  Values parts;
  std::size_t done = 0;
  const auto add_until = [&](std::size_t end) {
    if (done == end) return;
    Graph& graph = *rows->graph;
    const Subscript part{.first = graph.constant(static_cast<double>(std::exchange(done, end) + 1)),
                         .last = graph.constant(static_cast<double>(end))};
    parts.push_back(loop(index(rows, {part}), body));
  };
  for (const std::size_t turn : all->irregular) {
    add_until(turn);
    add_until(turn + 1);
  }
  add_until(turns);
  return call("concat", parts);
}

}  // namespace mixwell::formula
