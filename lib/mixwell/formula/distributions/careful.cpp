#include "mixwell/formula/distributions/careful.h"

#include "mixwell/formula/operations/arithmetic.h"

namespace mixwell::formula {
namespace {

/// The arguments of a careful node: where it is idle and gives 0; the function's row in the table; the
/// argument to differentiate by, or -1; and then the function's own.
enum Slot : std::size_t { idle, row, direction, first_own };

double evaluate(const Frame& frame, std::size_t element, std::size_t chain) {
  const CarefulFunction& function = careful_functions()[static_cast<std::size_t>(frame.in[row](0))];
  CarefulFunction::Arguments x;
  for (std::size_t i = first_own; i < frame.in.size(); ++i)
    x[i - first_own] = frame.in[i](frame.in[i].size == 1 ? 0 : element, chain);
  if (std::ranges::any_of(x, [](Dual each) { return std::isnan(each.value); })) return std::nan("");
  if (frame.in[direction](0) < 0) return function.compute(x).value;
  const auto by = static_cast<std::size_t>(frame.in[direction](0));
  const bool scale = function.arguments[by] == 's' && std::isnormal(x[by].value);
  x[by].slope = scale ? x[by].value : 1;
  return function.compute(x).slope / x[by].slope;
}

void compute_elements(const Frame& frame) {
  const Argument& is_idle = frame.in[idle];
  std::fill_n(frame.out, frame.grid.size(), 0);
  for (std::size_t chain = 0; chain < frame.grid.chains; ++chain) {
    if (is_idle.size == 1 && is_idle(0, chain) != 0) continue;
    for (std::size_t i = 0; i < frame.grid.elements; ++i) {
      if (is_idle.size == 1 || is_idle(i, chain) == 0)
        frame.out[i * frame.grid.chains + chain] = evaluate(frame, i, chain);
    }
  }
}

double total_of(const Frame& frame, std::size_t chain) {
  const Argument& y = frame.in[first_own];
  const bool only_y_varies = std::ranges::all_of(std::span(frame.in).subspan(first_own + 1),
                                                 [](const Argument& each) { return each.size == 1; });
  // Counts repeat, so the small ones are worked out once each.
  std::array<std::optional<double>, 64> of_count;
  double total = 0;
  for (std::size_t i = 0, size = std::ranges::max(frame.in, {}, &Argument::size).size; i < size; ++i) {
    const double count = only_y_varies ? y(i, chain) : -1;
    if (count >= 0 && count < of_count.size() && count == std::floor(count)) {
      std::optional<double>& known = of_count[static_cast<std::size_t>(count)];
      if (!known) known = evaluate(frame, i, chain);
      total += *known;
    } else {
      total += evaluate(frame, i, chain);
    }
  }
  return total;
}

void compute_total(const Frame& frame) {
  for (std::size_t chain = 0; chain < frame.grid.chains; ++chain)
    frame.out[chain] = frame.in[idle](0, chain) != 0 ? 0 : total_of(frame, chain);
}

Value slope(const Backward& at);

const Operation by_elements{.name = "a special function",
                            .prepare = stateless(compute_elements),
                            .batched = true,
                            .tiling = tiling_by_element,
                            .partial = slope};
const Operation in_total{.name = "the sum of a special function",
                         .prepare = stateless(compute_total),
                         .batched = true,
                         .adjoint = [](const Backward& at) {
                           const Value partial = slope(at);
                           return partial ? multiply_or_zero(at.adjoint, partial) : partial;
                         }};

Value slope(const Backward& at) {
  if (at.index < first_own) return {};
  if (!at[direction]->is(-1)) at.result->fail("a special function has no second derivative");
  Graph& graph = *at.result->graph;
  Values arguments = at.result->arguments;
  arguments[direction] = graph.constant(static_cast<double>(at.index - first_own));
  const bool summed = at.result->is(in_total) && at[at.index]->scalar();
  return summed ? graph.add(in_total, {}, arguments) : by_element(by_elements, arguments);
}

/// Sums the fast branch as any density is summed, and the careful one without an array of its terms.
Value sum_with_fallback(Value terms, const std::function<Value(Value)>& sum_of_fast) {
  const Values& parts = terms->arguments;
  if (!parts[0]->scalar() || !parts[2]->is(by_elements) || parts[2]->scalar()) return {};
  return by_element(*terms->operation,
                    {parts[0], sum_of_fast(parts[1]), terms->graph->add(in_total, {}, parts[2]->arguments)});
}

// An ordinary choice would multiply the gradient of each branch by its condition, which would keep the fast
// branch's products from being regrouped. So `fallback` passes the gradient into both branches unchanged, and
// `stop`, around each argument of the fast branch, discards that branch's gradient where it was not taken.
const Operation fallback{
    .name = "fallback",
    .loop = simd::Op::select,
    .partial = [](const Backward& at) { return at.index == 0 ? Value() : at.result->graph->constant(1.0); },
    .sum_of_terms = sum_with_fallback};
const Operation stop{.name = "stop_gradient", .loop = simd::Op::select, .adjoint = [](const Backward& at) {
                       if (at.index != 1) return Value();
                       const Value passed = multiply_or_zero(at[0], at.adjoint);
                       return at[1]->scalar() ? sum(passed) : passed;
                     }};

Value stopped_unless(Value ordinary, Value argument) {
  if (argument->constant) return argument;
  // A density takes logarithms through these two, so they stay in sight.
  const auto loop = argument->operation != nullptr ? argument->operation->loop : std::nullopt;
  if (loop == simd::Op::exp || loop == simd::Op::inv_logit)
    return by_element(*argument->operation, {stopped_unless(ordinary, argument->arguments[0])});
  return by_element(stop, {ordinary, argument, argument->graph->constant(0.0)});
}

}  // namespace

GuardedFormula::GuardedFormula(std::vector<std::string> names, std::string fast, const Ordinary& ordinary,
                               std::string careful)
    : names_(std::move(names)), fast_(std::move(fast)), careful_(std::move(careful)) {
  if (!ordinary.data.empty()) conditions_.push_back({BuiltIn(ordinary.data), true});
  if (!ordinary.shapes.empty()) conditions_.push_back({BuiltIn(ordinary.shapes), false});
}

Value GuardedFormula::from_condition(std::size_t first, const Values& arguments) const {
  Graph& graph = *arguments[0]->graph;
  const auto value_of = [&](const BuiltIn& formula) {
    return callbacks.expand(graph, formula.get(), names_, arguments);
  };
  if (first == conditions_.size()) return value_of(fast_);
  if (std::ranges::all_of(arguments, [](Value each) { return each->constant; })) return value_of(careful_);
  Value ordinary = value_of(conditions_[first].formula);
  if (ordinary->constant && std::ranges::count(ordinary->values, 0.0) == 0)
    return from_condition(first + 1, arguments);
  const Value careful = value_of(careful_);
  if (!careful->is(by_elements) || (ordinary->constant && std::ranges::count(ordinary->values, 1.0) == 0))
    return careful;
  const auto unless = [&](Value condition) {
    Values own = careful->arguments;
    own[idle] = condition;
    return by_element(by_elements, own);
  };
  if (conditions_[first].of_data || ordinary->constant)
    return select(ordinary, from_condition(first + 1, arguments), unless(ordinary));
  if (!ordinary->scalar())
    ordinary = equal(sum(ordinary), graph.constant(static_cast<double>(ordinary->size)));
  Values stopped;
  for (const Value argument : arguments) stopped.push_back(stopped_unless(ordinary, argument));
  return by_element(fallback, {ordinary, from_condition(first + 1, stopped), unless(ordinary)});
}

void define_guarded(Functions& functions, const std::string& name, const std::vector<std::string>& parameters,
                    std::string fast, const std::string& condition, std::string careful) {
  const GuardedFormula formula(parameters, std::move(fast), {.shapes = condition}, std::move(careful));
  functions.add(name, parameters.size(), [formula](const Call& x) { return formula(x.arguments); });
}

void add_careful_functions(Functions& functions) {
  for (std::size_t i = 0; i < careful_functions().size(); ++i) {
    functions.add(careful_functions()[i].name, careful_functions()[i].arguments.size(), [i](const Call& x) {
      Values arguments{x.graph.constant(0.0), x.graph.constant(static_cast<double>(i)),
                       x.graph.constant(-1.0)};
      arguments.insert(arguments.end(), x.arguments.begin(), x.arguments.end());
      return by_element(by_elements, arguments);
    });
  }
}

}  // namespace mixwell::formula
