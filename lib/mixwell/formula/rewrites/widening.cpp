#include "mixwell/formula/rewrites/widening.h"

#include <cmath>
#include <unordered_set>

#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/arrays.h"
#include "mixwell/formula/operations/functions.h"
#include "mixwell/formula/operations/statistics.h"
#include "mixwell/formula/rewrites/each_turn.h"

namespace mixwell::formula {
namespace {

using simd::Op;
using Ids = std::unordered_set<std::size_t>;

/// Up to this size, an array in a turn can be kept as one long column for each of its elements.
constexpr std::size_t most_columns = 8;
/// A larger array fills the vectors by itself.
constexpr std::size_t narrow = 64;
/// The numbers that one array may hold for all the turns at once, and the fewer that it may hold if running a
/// turn at a time would be as fast.
constexpr std::size_t most_room = std::size_t{1} << 24U;
constexpr std::size_t little_room = std::size_t{1} << 20U;

bool is_by_element(Value node) {
  const Operation& operation = *node->operation;
  return (operation.loop && operation.loop < Op::sum) || operation.tiling == tiling_by_element;
}

/// The nodes of a body that differ between its turns, in order.
struct Varying {
  Varying(Value body, Value row) : ids{row->id} {
    for (const Value node : dependencies({body}, row->id)) {
      const bool draws = node->operation != nullptr && node->operation->random;
      if (!draws && std::ranges::none_of(node->arguments, [&](Value each) { return has(each); })) continue;
      ids.insert(node->id);
      nodes.push_back(node);
    }
    // The gradient does not pass through `floor`.
    std::for_each(nodes.rbegin(), nodes.rend(), [&](Value node) {
      const bool chooses =
          node->operation->loop == Op::select && node->operation->gates && has(node->arguments[0]);
      if (node->operation->loop == Op::floor || !(chooses || guarded.contains(node->id))) return;
      for (const Value argument : std::span(node->arguments).subspan(chooses ? 1 : 0))
        guarded.insert(argument->id);
    });
  }

  [[nodiscard]] bool has(Value value) const { return ids.contains(value->id); }

  Values nodes;
  Ids ids;
  Ids guarded;  // they are in a branch that some turns may not take, and may be NaN there
};

/// What in a node tells a constant that is out of range: an offset of NaN, or a condition that is false.
Value test_in(Value node) {
  if (node->operation->loop == Op::offset) return node;
  if (node->operation->loop != Op::select) return {};
  const Value otherwise = node->arguments[2];
  const bool refuses = otherwise->constant && otherwise->scalar() && !std::isfinite(otherwise->values[0]);
  return refuses ? node->arguments[0] : Value();
}

class Widener {
 public:
  Widener(const Varying& varying, Value row, Value rows, bool by_columns)
      : varying_(varying),
        graph_(*row->graph),
        turns_(rows->shape[0]),
        by_columns_(by_columns),
        wide_{{row->id, {.whole = rows}}},
        irregular_(turns_) {}

  /// False if it cannot be done.
  bool add(Value node) {
    if (locates_extreme(node) && node->arguments[0]->size <= narrow) return true;  // a fold needs no position
    const Scoped origin(graph_.origin, node->origin);
    Wide wide = in_parts(node);
    if (wide.columns.empty() && !wide.start) wide.whole = whole(node);
    if (wide.columns.empty() && !wide.start && !wide.whole) return false;
    wide_[node->id] = std::move(wide);
    if (const Value test = test_in(node); test && varies(test))
      mark(all(test), [&](double x) { return test == node ? std::isnan(x) : x == 0; });
    return true;
  }

  /// The last of `nodes`, worked out a turn at a time.
  Value turn_by_turn(const Values& nodes) {
    const Value result =
        at_each_turn(nodes, turns_, [&](Value each) { return varies(each) ? all(each) : Value(); });
    mark(result, [](double x) { return std::isnan(x); });
    return result;
  }

  /// The value at every turn, whether it varies or not.
  Value all(Value value) {
    if (!varies(value)) return call("rep_array", {value, graph_.constant(static_cast<double>(turns_))});
    Wide& wide = wide_.at(value->id);
    if (wide.whole) return wide.whole;
    if (wide.start) {
      return wide.whole = graph_.constant(with_turns(value->shape), [&](std::size_t i) {
        return wide.start->values[i % turns_] + wide.steps->values[i / turns_];
      });
    }
    Values columns;
    for (const Value each : wide.columns) columns.push_back(broadcast(each, {turns_}));
    return wide.whole = join(graph_, columns, with_turns(value->shape));
  }

  [[nodiscard]] const std::vector<bool>& irregular() const { return irregular_; }

 private:
  /// A node at every turn. The whole array is made from one of the other forms only if it is needed.
  struct Wide {
    Value whole;
    Values columns;  // each element at every turn, or a scalar if the turns share it
    Value start,
        steps;  // constants: an element is its turn's start plus its own step, as a row's offsets are
  };

  [[nodiscard]] bool varies(Value value) const { return varying_.has(value); }

  [[nodiscard]] Shape with_turns(Shape shape) const {
    shape.insert(shape.begin(), turns_);
    return shape;
  }

  Value as_matrix(Value value) { return view(all(value), 0, {turns_, value->size}); }
  static Value as_vector(Value value) { return view(value, 0, {value->size}); }

  Value column(Value value, std::size_t i) {
    if (value->scalar()) i = 0;
    if (!varies(value)) return view(value, i, {});
    const Values& columns = wide_.at(value->id).columns;
    return columns.empty() ? view(all(value), i * turns_, {turns_}) : columns[i];
  }

  [[nodiscard]] bool has_columns(Value value) const {
    return varies(value) && !wide_.at(value->id).columns.empty();
  }

  /// Needs no repeated arrays and no gathers, so it runs as a whole-array formula does. Empty where it does
  /// not apply.
  Wide in_parts(Value node) {
    const Values& in = node->arguments;
    if (node->is(operations::view) && node->size == in[0]->size && wide_.at(in[0]->id).start) {
      return {.start = wide_.at(in[0]->id).start, .steps = wide_.at(in[0]->id).steps};
    }
    if (node->is(operations::add) && node->size > most_columns && in[0]->scalar() != in[1]->scalar()) {
      const Value start = in[in[0]->scalar() ? 0 : 1];
      const Value steps = in[in[0]->scalar() ? 1 : 0];
      if (steps->constant && all(start)->constant) return {.start = all(start), .steps = steps};
    }
    if (!by_columns_ || node->scalar() || node->size > most_columns || node->operation->random) return {};
    return {.columns = columns_of(node)};
  }

  Values columns_of(Value node) {
    const Values& in = node->arguments;
    Values columns;
    if (node->is(operations::join)) {
      for (const Value part : in) {
        for (std::size_t i = 0; i < part->size; ++i) columns.push_back(column(part, i));
      }
      return columns;
    }
    for (std::size_t i = 0; i < node->size; ++i) {
      if (is_by_element(node)) {
        Values arguments;
        for (const Value argument : in) arguments.push_back(column(argument, i));
        columns.push_back(apply(node, arguments, common_shape(arguments)));
      } else if (node->is(operations::view)) {
        columns.push_back(column(in[0], offset_of_view(*node) + i));
      } else if (node->is(operations::gathering) && !varies(in[0]) && has_columns(in[1])) {
        columns.push_back(gather(in[0], column(in[1], i)));
      } else if (node->is(operations::gathering) && in[1]->constant && in[1]->values[i] >= 0) {
        columns.push_back(column(in[0], static_cast<std::size_t>(in[1]->values[i])));
      } else {
        return {};
      }
    }
    return columns;
  }

  Value whole(Value node) {
    const Operation& operation = *node->operation;
    const Values& in = node->arguments;
    const Shape shape = with_turns(node->shape);
    if (operation.random) return operation.batched ? widen_by_element(node) : Value();
    if (operation.loop >= Op::sum) return widen_sum(node);
    if (is_by_element(node)) return widen_by_element(node);
    if (node->is(operations::view)) {
      if (node->scalar()) return broadcast(column(in[0], offset_of_view(*node)), shape);
      return view(all(in[0]), offset_of_view(*node) * turns_, shape);
    }
    if (node->is(operations::join)) {
      Values parts;
      for (const Value part : in) parts.push_back(all(part));
      return join(graph_, parts, shape);
    }
    if (const auto [pair, array] = as_fold(node); array && array->size <= narrow) return fold(pair, array);
    if (node->is(operations::gathering)) return widen_gather(in[0], in[1]);
    if (const Value result = node->is(operations::matrix_product) ? widen_product(node) : widen_by_rows(node))
      return view(result, 0, shape);
    // A function without a gradient may refuse its argument: as it runs, or with a message of its own if that
    // is constant.
    const auto is_constant = [&](Value each) { return (varies(each) ? all(each) : each)->constant; };
    const bool may_refuse = !operation.adjoint && !operation.partial &&
                            (varying_.guarded.contains(node->id) || std::ranges::all_of(in, is_constant));
    return may_refuse ? Value() : turn_by_turn({node});
  }

  Value fold(std::string_view pair, Value array) {
    Value result = column(array, 0);
    for (std::size_t i = 1; i < array->size; ++i) result = call(pair, {column(array, i), result});
    return broadcast(result, {turns_});
  }

  Value widen_gather(Value source, Value positions) {
    if (!varies(source)) {
      const Wide& wide = wide_.at(positions->id);
      const auto rises_by = [](Value array, double step) {
        const auto departs = [&](double a, double b) { return b != a + step; };
        return std::ranges::adjacent_find(array->values, departs) == array->values.end();
      };
      if (wide.start && rises_by(wide.start, 1) && rises_by(wide.steps, static_cast<double>(turns_))) {
        const auto first = static_cast<std::size_t>(wide.start->values[0] + wide.steps->values[0]);
        return view(source, first, with_turns(positions->shape));
      }
      return gather(source, all(positions));
    }
    const Value turn = graph_.constant(with_turns(positions->shape),
                                       [&](std::size_t i) { return static_cast<double>(i % turns_); });
    return gather(all(source), static_cast<double>(turns_) * all(positions) + turn);
  }

  /// Only of a constant can a product keep a NaN out of the gradient, where a guard has left its row out.
  bool may_multiply(Value node, Value own, Value shared) {
    return !varies(shared) &&
           (shared->constant || all(own)->constant || !varying_.guarded.contains(node->id));
  }

  Value widen_sum(Value node) {
    Value own = node->arguments.front();
    Value other = node->arguments.back();
    const bool is_product = node->arguments.size() == 2;
    if (!varies(own)) std::swap(own, other);
    if (!varies(other) && (all(own)->constant || !has_columns(own)) && may_multiply(node, own, other))
      return call("@", {as_matrix(own), as_vector(other)});
    if (own->size > most_columns)
      return call("row_sums", {is_product ? as_matrix(own) * as_matrix(other) : as_matrix(own)});
    Value total = graph_.constant(0.0);
    for (std::size_t i = 0; i < own->size; ++i)
      total = total + (is_product ? column(own, i) * column(other, i) : column(own, i));
    return broadcast(total, {turns_});
  }

  /// The turns are more rows. Empty if they are not.
  Value widen_product(Value node) {
    const Value a = node->arguments[0];
    const Value b = node->arguments[1];
    if (may_multiply(node, a, b)) return call("@", {as_rows(all(a)), b});
    return b->shape.size() == 1 && may_multiply(node, b, a) ? call("@", {all(b), transpose(a)}) : Value();
  }

  static Value as_rows(Value array) {
    return view(array, 0, {array->size / array->shape.back(), array->shape.back()});
  }

  Value widen_by_rows(Value node) {
    const unsigned by_rows = node->operation->by_rows;
    if (by_rows == 0 || varying_.guarded.contains(node->id)) return {};
    Values arguments;
    for (std::size_t i = 0; const Value argument : node->arguments) {
      const bool has_rows = (by_rows >> i++ & 1U) != 0 && !argument->scalar();
      if (varies(argument) && !has_rows) return {};
      arguments.push_back(has_rows ? as_rows(all(argument)) : argument);
    }
    return graph_.add(*node->operation, {turns_ * node->size / node->shape.back(), node->shape.back()},
                      arguments);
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
    return apply(node, arguments, shape);
  }

  Value apply(Value node, const Values& arguments, const Shape& shape) {
    if (node->is(operations::multiply)) return arguments[0] * arguments[1];
    if (node->operation->loop == Op::select && arguments[0]->constant) {
      const auto untaken = static_cast<std::size_t>(std::ranges::count(arguments[0]->values, 0.0));
      if (untaken == 0) return broadcast(arguments[1], shape);
      if (node->operation->gates && untaken == arguments[0]->size) return broadcast(arguments[2], shape);
    }
    return graph_.add(*node->operation, shape, arguments);
  }

  template <class Test>
  void mark(Value array, Test is_irregular) {
    for (std::size_t i = 0; i < array->values.size(); ++i) {
      if (is_irregular(array->values[i])) irregular_[i % turns_] = true;
    }
  }

  const Varying& varying_;
  Graph& graph_;
  std::size_t turns_;
  bool by_columns_;
  std::unordered_map<std::size_t, Wide> wide_;
  std::vector<bool> irregular_;
};

enum class Plan { unroll, all_at_once, turn_by_turn };

Plan plan_for(const Values& nodes, Value body, Value row, std::size_t turns, std::size_t room_if_wide) {
  constexpr std::size_t few_turns = 256;
  std::size_t widest = row->size;
  std::size_t at_hand =
      turns * std::max(body->size, row->size);  // the size of an array that is needed anyway
  for (const Value node : nodes) {
    // A wide part of a run's draws costs nothing to read in place.
    if (node->size > narrow && node->random) return Plan::unroll;
    widest = std::max(widest, node->size);
    if (node->is(operations::gathering)) at_hand = std::max(at_hand, node->arguments[0]->size);
  }
  if (widest > narrow && turns <= few_turns) return Plan::unroll;
  const std::size_t room = widest > narrow ? room_if_wide : most_room;
  return widest <= most_columns || widest <= std::max(room, 2 * at_hand) / turns ? Plan::all_at_once
                                                                                 : Plan::turn_by_turn;
}

/// The wide nodes, and those that follow from them. Empty if they cannot be run a turn at a time.
std::optional<Values> wide_part(const Varying& varying, Value row) {
  Values nodes;
  Ids inside;
  Ids fixed{row->id};  // they would be constants if the loop were unrolled
  for (const Value node : varying.nodes) {
    const Values& in = node->arguments;
    if (std::ranges::all_of(in, [&](Value each) { return each->constant || fixed.contains(each->id); }))
      fixed.insert(node->id);
    if (node->size <= most_columns &&
        std::ranges::none_of(in, [&](Value each) { return inside.contains(each->id); }))
      continue;
    inside.insert(nodes.emplace_back(node)->id);
    const Value test = test_in(node);
    if (node->operation->random || (test && inside.contains(test->id) && fixed.contains(test->id)))
      return std::nullopt;
    // Its adjoint would fill the whole source at every turn.
    if (node->is(operations::gathering) && !in[0]->constant && !varying.has(in[0]) &&
        in[0]->size > 16 * node->size)
      return std::nullopt;
  }
  return nodes;
}

}  // namespace

std::optional<AllTurns> widen(Value body, Value row, Value rows) {
  const Varying varying(body, row);
  const auto plan_with = [&](std::size_t room) {
    return plan_for(varying.nodes, body, row, rows->shape[0], room);
  };
  const Plan plan = plan_with(little_room);
  auto inside = plan == Plan::turn_by_turn ? wide_part(varying, row) : Values{};
  // Unrolling takes more memory still.
  if (!inside && plan_with(most_room) == Plan::all_at_once) inside = Values{};
  if (plan == Plan::unroll || !inside) return std::nullopt;
  // A larger result is left whole, as the sum of a log density can then be rearranged.
  Widener widener(varying, row, rows, body->scalar());
  auto next = inside->begin();
  for (const Value node : varying.nodes) {
    if (next != inside->end() && node == *next) {
      ++next;
    } else if (!widener.add(node)) {
      return std::nullopt;
    }
  }
  const Value value = inside->empty() ? widener.all(body) : widener.turn_by_turn(*inside);
  return AllTurns{value, widener.irregular()};
}

}  // namespace mixwell::formula
