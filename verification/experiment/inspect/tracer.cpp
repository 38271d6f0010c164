#include "verification/experiment/inspect/tracer.h"

#include <algorithm>
#include <vector>

#include "verification/experiment/inspect/node_kinds.h"

namespace mixwell {

using formula::Value;
using formula::Values;

namespace {

/// The first and the last, and a few between. They lie unevenly, so that a pattern is not missed.
std::vector<std::size_t> places_among(std::size_t count) {
  std::vector<std::size_t> places;
  for (const double share : {0.0, 0.19, 0.37, 0.53, 0.71, 0.89, 1.0})
    places.push_back(static_cast<std::size_t>(share * static_cast<double>(count - 1)));
  return places;
}

std::set<std::size_t> divisors_of(std::size_t count) {
  std::set<std::size_t> divisors;
  for (std::size_t small = 1; small * small <= count; ++small) {
    if (count % small == 0) divisors.insert({small, count / small});
  }
  return divisors;
}

}  // namespace

void Tracer::stop_at(Value node) {
  const Source source = trace(node, 0);
  if (!source.draw || source.beginning <= Beginning::given) stops_.insert(node->id);
}

std::optional<SampleAxis> Tracer::find_axis(const Values& arrays, std::size_t first, std::size_t end) {
  for (const auto coordinate : {&Source::draw, &Source::chain}) {
    for (std::size_t axis = end; axis-- > first;) {
      for (const Value array : arrays) {
        const std::optional<std::size_t> period = period_of(array, axis, coordinate);
        if (!period) continue;
        const Beginning beginning = coordinate == &Source::draw ? trace(array, 0).beginning : Beginning::none;
        return SampleAxis{axis, beginning, *period};
      }
    }
  }
  // Draws in no regular order, as series of unequal lengths end to end, still show a bias when they are
  // halved.
  for (std::size_t axis = end; axis-- > first;) {
    for (const Value array : arrays) {
      if (array->shape.size() > axis && has_several_draws(array, stride_of(array, axis), array->shape[axis]))
        return SampleAxis{axis, Beginning::none, array->shape[axis], false};
    }
  }
  return std::nullopt;
}

bool Tracer::pools(Value node, Value argument) {
  // Each element of a cumulative sum has a draw of its own, and all before it.
  const bool accumulates = node->size == argument->size && !is_by_element(node) && !rearranges(node);
  return node->size > 0 && has_several_draws(argument, 1, argument->size) &&
         trace(argument, 0).beginning > Beginning::given && (accumulates || !trace(node, 0).draw);
}

/// Those of a run, among `count` elements that lie `stride` apart.
bool Tracer::has_several_draws(Value array, std::size_t stride, std::size_t count) {
  if (count < 2 || array->size == 0) return false;
  const Source first = trace(array, 0);
  return first.draw && first.beginning != Beginning::none &&
         std::ranges::any_of(places_among(count), [&](std::size_t place) {
           const Source other = trace(array, place * stride);
           return other.draw && other.draw != first.draw;
         });
}

/// The length of the equal stretches of an axis, along each of which the coordinate rises in the same way.
std::optional<std::size_t> Tracer::period_of(Value array, std::size_t axis,
                                             std::optional<std::size_t> Source::*coordinate) {
  if (array->shape.size() <= axis || array->shape[axis] < 2) return std::nullopt;
  const std::size_t stride = stride_of(array, axis);
  const std::size_t length = array->shape[axis];
  const auto at = [&](std::size_t index) { return trace(array, index * stride).*coordinate; };
  if (!at(0) || at(0) >= at(length - 1)) return std::nullopt;
  for (const std::size_t period : divisors_of(length)) {
    if (at(period - 1) != at(length - 1) || at(period % length) != at(0)) continue;
    const auto repeats = [&](std::size_t index) { return at(index) == at(index % period); };
    if (std::ranges::is_sorted(places_among(period), {}, at) &&
        std::ranges::all_of(places_among(length), repeats))
      return period;
  }
  return std::nullopt;
}

Tracer::Source Tracer::trace(Value node, std::size_t element) {
  constexpr std::size_t deepest = 500;
  if (!node->random || stops_.contains(node->id) || depth_ == deepest) return {};
  if (node->scalar()) element = 0;
  const std::pair key(node->id, element);
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  const formula::Scoped deeper(depth_, depth_ + 1);
  return known_[key] = node->operation == nullptr ? stored(node, element) : computed(node, element);
}

Tracer::Source Tracer::stored(Value input, std::size_t element) const {
  const auto found = draws_.find(input->id);
  if (found == draws_.end()) return {};
  const DrawsOfRun& run = found->second;
  if (run.draws == 0) return {std::nullopt, element % run.chains, run.beginning};
  const std::size_t draw = element / run.chains % run.draws;
  constexpr double longest_lag = 15;  // a lagged product skips a few draws too
  const bool burnt_in =
      run.beginning == Beginning::given &&
      static_cast<double>(draw) > std::max(longest_lag, least_burn_in * static_cast<double>(run.draws) - 1);
  return {draw, element % run.chains, burnt_in ? run.after_burn_in : run.beginning};
}

Tracer::Source Tracer::computed(Value node, std::size_t element) {
  const Values& in = node->arguments;
  if (rearranges(node)) return rearranged(node, element);
  if (node->is(formula::operations::gathering)) return trace(in[1], element);
  if (node->is(formula::operations::matrix_product)) return multiplied(node, element);
  if (sums_runs(node)) {
    const std::size_t length = in[0]->size / node->size;
    const Value terms = in[0]->random ? in[0] : in.back();
    return trace(terms, element * length).shared_with(trace(terms, (element + 1) * length - 1));
  }
  if (is_named(node, {"sort_indices_asc"})) return {};
  if (is_named(node, {"path_rng"})) return {.draw = element, .beginning = Beginning::given};
  Source best;
  if (node->operation->random) best.draw = element;
  for (const Value argument : in) {
    if (argument->size != node->size) continue;
    if (const Source source = trace(argument, element); source.rank() > best.rank()) best = source;
  }
  return best;
}

Tracer::Source Tracer::rearranged(Value node, std::size_t element) {
  const Values& in = node->arguments;
  if (node->is(formula::operations::view)) return trace(in[0], element + offset_of_view(*node));
  if (node->is(formula::operations::gathering)) {
    const double position = in[1]->values[element];
    return position >= 0 ? trace(in[0], static_cast<std::size_t>(position)) : Source();
  }
  auto part = in.begin();
  while (element >= (*part)->size) element -= (*part++)->size;
  return trace(*part, element);
}

Tracer::Source Tracer::multiplied(Value node, std::size_t element) {
  const Value left = node->arguments[0];
  const Value right = node->arguments[1];
  const std::size_t inner = right->shape[0];
  const std::size_t rows = left->size / inner;
  const Source of_left =
      trace(left, element % rows).shared_with(trace(left, element % rows + (inner - 1) * rows));
  const std::size_t column = element / rows * inner;
  const Source of_right = trace(right, column).shared_with(trace(right, column + inner - 1));
  return of_left.rank() >= of_right.rank() ? of_left : of_right;
}

}  // namespace mixwell
