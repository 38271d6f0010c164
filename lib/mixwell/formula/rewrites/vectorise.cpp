#include "mixwell/formula/rewrites/vectorise.h"

#include <cmath>
#include <unordered_set>

#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/arrays.h"
#include "mixwell/formula/operations/functions.h"
#include "mixwell/formula/operations/statistics.h"
#include "mixwell/formula/tape/subprogram.h"

namespace mixwell::formula {
namespace {

using simd::Op;
using Ids = std::unordered_set<std::size_t>;

/// Up to this size, an array in an iteration can be kept as one long column for each of its elements.
constexpr std::size_t most_columns = 8;
/// A larger array fills the vectors by itself.
constexpr std::size_t narrow = 64;
/// The numbers that one array may hold for all the iterations at once, and the fewer that it may hold if
/// running a iteration at a time would be as fast.
constexpr std::size_t most_room = std::size_t{1} << 24U;
constexpr std::size_t little_room = std::size_t{1} << 20U;

bool is_by_element(Value node) {
  const Operation& operation = *node->operation;
  return (operation.loop && !reduces(operation.loop)) || operation.tiling == tiling_by_element;
}

/// The nodes of a body that differ between its iterations, in order.
struct Varying {
  Varying(Value body, Value row) : ids{row->id} {
    for (const Value node : dependencies({body}, row->id)) {
      if (!node->draws() && std::ranges::none_of(node->arguments, [&](Value each) { return has(each); }))
        continue;
      ids.insert(node->id);
      nodes.push_back(node);
    }
    // From the result backwards, mark what feeds a branch of a choice that varies. No gradient passes through
    // `floor`, so a NaN behind it does no harm.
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
  Ids guarded;  // they are in a branch that some iterations may not take, and may be NaN there
};

/// An unrolled loop refuses a constant index or parameter that is out of range, where a vectorised one only
/// gets NaN or infinity. This is the value that shows it: an offset, which is NaN there, or a condition,
/// which is false.
Value test_in(Value node) {
  if (node->operation->loop == Op::offset) return node;
  if (node->operation->loop != Op::select) return {};
  const Value otherwise = node->arguments[2];
  const bool refuses = otherwise->constant && otherwise->scalar() && !std::isfinite(otherwise->values[0]);
  return refuses ? node->arguments[0] : Value();
}

class Vectoriser {
 public:
  Vectoriser(const Varying& varying, Value row, Value rows, bool by_columns)
      : varying_(varying),
        graph_(*row->graph),
        iterations_(rows->shape[0]),
        by_columns_(by_columns),
        forms_{{row->id, {.whole = rows}}},
        irregular_(iterations_) {}

  /// False if it cannot be done.
  bool add(Value node) {
    if (locates_extreme(node) && node->arguments[0]->size <= narrow) return true;  // a fold needs no position
    const Scoped origin(graph_.origin, node->origin);
    Forms forms = in_parts(node);
    if (forms.columns.empty() && !forms.start) forms.whole = whole(node);
    if (forms.columns.empty() && !forms.start && !forms.whole) return false;
    forms_[node->id] = std::move(forms);
    if (const Value test = test_in(node); test && varies(test))
      mark(all(test), [&](double x) { return test == node ? std::isnan(x) : x == 0; });
    return true;
  }

  /// The last of `nodes`, worked out an iteration at a time.
  Value one_at_a_time(const Values& nodes) {
    const Value result = at_each_iteration(nodes, nodes.back(), iterations_,
                                           [&](Value each) { return varies(each) ? all(each) : Value(); });
    mark(result, [](double x) { return std::isnan(x); });
    return result;
  }

  /// The value at every iteration, whether it varies or not.
  Value all(Value value) {
    if (!varies(value)) return call("rep_array", {value, graph_.constant(static_cast<double>(iterations_))});
    Forms& forms = forms_.at(value->id);
    if (forms.whole) return forms.whole;
    if (forms.start) {
      return forms.whole = graph_.constant(with_iterations(value->shape), [&](std::size_t i) {
        return forms.start->values[i % iterations_] + forms.steps->values[i / iterations_];
      });
    }
    Values columns;
    for (const Value each : forms.columns) columns.push_back(broadcast(each, {iterations_}));
    return forms.whole = join(graph_, columns, with_iterations(value->shape));
  }

  [[nodiscard]] const std::vector<bool>& irregular() const { return irregular_; }

 private:
  /// A node at every iteration. The whole array is made from one of the other forms only if it is needed.
  struct Forms {
    Value whole;
    Values columns;  // each element at every iteration, or a scalar if the iterations share it
    // Two constants, where element j in iteration i is start[i] + steps[j]. The offsets of X[i] have this
    // form.
    Value start, steps;
  };

  [[nodiscard]] bool varies(Value value) const { return varying_.has(value); }

  [[nodiscard]] Shape with_iterations(Shape shape) const {
    shape.insert(shape.begin(), iterations_);
    return shape;
  }

  Value as_matrix(Value value) { return view(all(value), 0, {iterations_, value->size}); }
  static Value as_vector(Value value) { return view(value, 0, {value->size}); }

  Value column(Value value, std::size_t i) {
    if (value->scalar()) i = 0;
    if (!varies(value)) return view(value, i, {});
    const Values& columns = forms_.at(value->id).columns;
    return columns.empty() ? view(all(value), i * iterations_, {iterations_}) : columns[i];
  }

  [[nodiscard]] bool has_columns(Value value) const {
    return varies(value) && !forms_.at(value->id).columns.empty();
  }

  /// The node as columns, or as a start and steps. These forms need no repeated arrays and no gathers, so
  /// they run as fast as a whole-array formula. Empty where neither applies.
  Forms in_parts(Value node) {
    const Values& in = node->arguments;
    if (node->is(operations::view) && node->size == in[0]->size && forms_.at(in[0]->id).start) {
      return {.start = forms_.at(in[0]->id).start, .steps = forms_.at(in[0]->id).steps};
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
    const Shape shape = with_iterations(node->shape);
    if (operation.random) return operation.batched ? vectorise_by_element(node) : Value();
    if (reduces(operation.loop)) return vectorise_sum(node);
    if (is_by_element(node)) return vectorise_by_element(node);
    if (node->is(operations::view)) {
      if (node->scalar()) return broadcast(column(in[0], offset_of_view(*node)), shape);
      return view(all(in[0]), offset_of_view(*node) * iterations_, shape);
    }
    if (node->is(operations::join)) {
      Values parts;
      for (const Value part : in) parts.push_back(all(part));
      return join(graph_, parts, shape);
    }
    if (const auto [pair, array] = as_fold(node); array && array->size <= narrow) return fold(pair, array);
    if (node->is(operations::gathering)) return vectorise_gather(in[0], in[1]);
    if (const Value result =
            node->is(operations::matrix_product) ? vectorise_product(node) : vectorise_by_rows(node))
      return view(result, 0, shape);
    // A function without a gradient may refuse its argument: as it runs, or with a message of its own if that
    // is constant.
    const auto is_constant = [&](Value each) { return (varies(each) ? all(each) : each)->constant; };
    const bool may_refuse = !operation.adjoint && !operation.partial &&
                            (varying_.guarded.contains(node->id) || std::ranges::all_of(in, is_constant));
    return may_refuse ? Value() : one_at_a_time({node});
  }

  Value fold(std::string_view pair, Value array) {
    Value result = column(array, 0);
    for (std::size_t i = 1; i < array->size; ++i) result = call(pair, {column(array, i), result});
    return broadcast(result, {iterations_});
  }

  Value vectorise_gather(Value source, Value positions) {
    if (!varies(source)) {
      const Forms& forms = forms_.at(positions->id);
      const auto rises_by = [](Value array, double step) {
        const auto departs = [&](double a, double b) { return b != a + step; };
        return std::ranges::adjacent_find(array->values, departs) == array->values.end();
      };
      if (forms.start && rises_by(forms.start, 1) &&
          rises_by(forms.steps, static_cast<double>(iterations_))) {
        const auto first = static_cast<std::size_t>(forms.start->values[0] + forms.steps->values[0]);
        return view(source, first, with_iterations(positions->shape));
      }
      return gather(source, all(positions));
    }
    const Value iteration = graph_.constant(with_iterations(positions->shape), [&](std::size_t i) {
      return static_cast<double>(i % iterations_);
    });
    return gather(all(source), static_cast<double>(iterations_) * all(positions) + iteration);
  }

  /// Whether the iterations may be the rows of one matrix product. Its gradient sums over all rows, so a NaN
  /// in a row whose branch is not taken would spread, unless one factor is a constant.
  bool may_multiply(Value node, Value own, Value shared) {
    return !varies(shared) &&
           (shared->constant || all(own)->constant || !varying_.guarded.contains(node->id));
  }

  Value vectorise_sum(Value node) {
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
    return broadcast(total, {iterations_});
  }

  /// Stacks the iterations as rows of one product. Empty unless they share a factor.
  Value vectorise_product(Value node) {
    const Value a = node->arguments[0];
    const Value b = node->arguments[1];
    if (may_multiply(node, a, b)) return call("@", {as_rows(all(a)), b});
    return b->shape.size() == 1 && may_multiply(node, b, a) ? call("@", {all(b), transpose(a)}) : Value();
  }

  static Value as_rows(Value array) {
    return view(array, 0, {array->size / array->shape.back(), array->shape.back()});
  }

  Value vectorise_by_rows(Value node) {
    const unsigned by_rows = node->operation->by_rows;
    if (by_rows == 0 || varying_.guarded.contains(node->id)) return {};
    Values arguments;
    for (std::size_t i = 0; const Value argument : node->arguments) {
      const bool has_rows = (by_rows >> i++ & 1U) != 0 && !argument->scalar();
      if (varies(argument) && !has_rows) return {};
      arguments.push_back(has_rows ? as_rows(all(argument)) : argument);
    }
    return graph_.add(*node->operation, {iterations_ * node->size / node->shape.back(), node->shape.back()},
                      arguments);
  }

  Value vectorise_by_element(Value node) {
    const Shape shape = with_iterations(node->shape);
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
      if (is_irregular(array->values[i])) irregular_[i % iterations_] = true;
    }
  }

  const Varying& varying_;
  Graph& graph_;
  std::size_t iterations_;
  bool by_columns_;
  std::unordered_map<std::size_t, Forms> forms_;
  std::vector<bool> irregular_;
};

enum class Plan { unroll, all_at_once, one_at_a_time };

Plan plan_for(const Values& nodes, Value body, Value row, std::size_t iterations, std::size_t room_if_wide) {
  constexpr std::size_t few_iterations = 256;
  std::size_t widest = row->size;
  std::size_t at_hand =
      iterations * std::max(body->size, row->size);  // the size of an array that is needed anyway
  for (const Value node : nodes) {
    // A wide part of a run's draws costs nothing to read in place.
    if (node->size > narrow && node->random) return Plan::unroll;
    widest = std::max(widest, node->size);
    if (node->is(operations::gathering)) at_hand = std::max(at_hand, node->arguments[0]->size);
  }
  if (widest > narrow && iterations <= few_iterations) return Plan::unroll;
  const std::size_t room = widest > narrow ? room_if_wide : most_room;
  return widest <= most_columns || widest <= std::max(room, 2 * at_hand) / iterations ? Plan::all_at_once
                                                                                      : Plan::one_at_a_time;
}

/// The wide nodes, and those that follow from them. Empty if they cannot be run an iteration at a time.
std::optional<Values> wide_part(const Varying& varying, Value row) {
  constexpr std::size_t largest_source = 16;  // of a gather, for each element that it reads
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
    // The adjoint of a gather fills its whole source, which would dwarf the rest of an iteration.
    if (node->is(operations::gathering) && !in[0]->constant && !varying.has(in[0]) &&
        in[0]->size > largest_source * node->size)
      return std::nullopt;
  }
  return nodes;
}

}  // namespace

std::optional<Vectorised> vectorise(Value body, Value row, Value rows) {
  const Varying varying(body, row);
  const auto plan_with = [&](std::size_t room) {
    return plan_for(varying.nodes, body, row, rows->shape[0], room);
  };
  const Plan plan = plan_with(little_room);
  auto inside = plan == Plan::one_at_a_time ? wide_part(varying, row) : Values{};
  // Unrolling takes more memory still.
  if (!inside && plan_with(most_room) == Plan::all_at_once) inside = Values{};
  if (plan == Plan::unroll || !inside) return std::nullopt;
  // A larger result is left whole, as the sum of a log density can then be rearranged.
  Vectoriser vectoriser(varying, row, rows, body->scalar());
  auto next = inside->begin();
  for (const Value node : varying.nodes) {
    if (next != inside->end() && node == *next) {
      ++next;
    } else if (!vectoriser.add(node)) {
      return std::nullopt;
    }
  }
  const Value value = inside->empty() ? vectoriser.all(body) : vectoriser.one_at_a_time(*inside);
  return Vectorised{value, vectoriser.irregular()};
}

}  // namespace mixwell::formula
