// The random operations that the families' draws are made of.

#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/arrays.h"
#include "mixwell/formula/operations/functions.h"
#include "mixwell/random/rejection.h"

namespace mixwell::formula {
namespace {

constexpr const char* name = "a random draw";

template <Variate variate>
Value noise(const Call& like) {
  static const Operation drawing{.name = name,
                                 .prepare = stateless([](const Frame& frame) {
                                   frame.stream->fill(variate, {frame.out, frame.grid.size()});
                                 }),
                                 .batched = true,
                                 .random = true};
  return like.graph.add(drawing, like[0]->shape, {});
}

template <simd::Trial trial>
Step prepare_rejection(const Node& node) {
  return [&node, rejection = std::optional<Rejection>(),
          copies = std::vector<simd::Loop>()](const Frame& frame) mutable {
    if (!rejection) {
      rejection.emplace(trial, frame.grid);
      for (const Value argument : node.arguments) {
        copies.push_back(loop_for(simd::Op::copy, node.size, {argument}, frame.grid.chains));
        copies.back().out = rejection->parameter(copies.size() - 1);
      }
    }
    for (std::size_t i = 0; i < copies.size(); ++i) {
      copies[i].in[0] = frame.in[i].data;
      copies[i]();
    }
    rejection->draw(*frame.stream, frame.out);
  };
}

template <simd::Trial trial>
Value by_rejection(const Call& call) {
  static const Operation drawing{
      .name = name, .prepare = prepare_rejection<trial>, .batched = true, .random = true};
  return by_element(drawing, call.arguments);
}

/// Its arguments are uniform variates and the weights.
Step prepare_categories(const Node& node) {
  return [totals = std::vector<double>(node.arguments[1]->size)](const Frame& frame) mutable {
    const auto weights = frame.in[1].span();
    std::partial_sum(weights.begin(), weights.end(), totals.begin());
    for (std::size_t i = 0; i < frame.grid.elements; ++i) {
      const double threshold = frame.in[0](i) * totals.back();
      // A bisection with no branch to mispredict.
      std::size_t below = 0;
      for (std::size_t left = totals.size(); left > 1; left -= left / 2)
        below += left / 2 * static_cast<std::size_t>(totals[below + left / 2 - 1] < threshold);
      frame.out[i] =
          totals.back() > 0 ? static_cast<double>(below + 1) : std::numeric_limits<double>::quiet_NaN();
    }
  };
}

const Operation categories{
    .name = name, .prepare = prepare_categories, .adjoint = [](const Backward&) { return Value(); }};

/// By rejection from a uniform angle, or from a normal one, as sin(x / 2) is at least x / π up to π.
double von_mises_angle(double kappa, Stream& stream) {
  constexpr double pi = std::numbers::pi;
  if (!(kappa >= 0 && std::isfinite(kappa))) return std::numeric_limits<double>::quiet_NaN();
  const bool peaked = kappa > 0.5;
  while (true) {
    const double z = peaked ? stream.next(Variate::normal) : 0;
    const double angle = peaked ? z * pi / 2 / std::sqrt(kappa) : pi * (2 * stream.uniform() - 1);
    const double sine = std::sin(angle / 2);
    if (std::abs(angle) <= pi && stream.next(Variate::exponential) > 2 * (kappa * sine) * sine - z * z / 2)
      return angle;
  }
}

const Operation angles{.name = name,
                       .prepare = stateless([](const Frame& frame) {
                         for (std::size_t i = 0; i < frame.grid.elements; ++i)
                           frame.out[i] = von_mises_angle(frame.in[0](i), *frame.stream);
                       }),
                       .random = true};

/// Each count is binomial, given those before it.
Value multinomial(const Call& x) {
  const Value later = call("reverse", {call("cumulative_sum", {call("reverse", {x[0]})})});
  const Value shares = select(x[0], x[0] / later, x.graph.constant(0.0));
  Values counts;
  Value left = x[1];
  for (std::size_t i = 0; i < shares->size; ++i) {
    counts.push_back(call("_binomial", {left, view(shares, i, {})}));
    left = left - counts.back();
  }
  return join(x.graph, counts);
}

/// For each element of the first argument, how many of the second are below it.
Value count_below(const Call& x) {
  Value count = zeros(x.graph, x[0]->shape);
  for (std::size_t i = 0; i < x[1]->size; ++i) count = count + less(view(x[1], i, {}), x[0]);
  return count;
}

}  // namespace

void add_variates(Functions& functions) {
  functions.add("_normal", 1, noise<Variate::normal>);
  functions.add("_uniform", 1, noise<Variate::uniform>);
  functions.add("_exponential", 1, noise<Variate::exponential>);
  functions.add("_poisson", 1, by_rejection<simd::Trial::poisson>);
  functions.add("_binomial", 2, by_rejection<simd::Trial::binomial>);
  functions.add("_gamma_from_one", 1, by_rejection<simd::Trial::gamma>);
  // These two draw in the shape of y. A variate of a small shape can underflow, but its logarithm does not.
  functions.define(
      "_gamma", {"y", "shape"},
      "_gamma_from_one(shape + (shape < 1) + y) * (shape < 1 ? exp(-_exponential(y) / shape) : 1)");
  functions.define("_log_of_gamma", {"y", "shape"},
                   "log(_gamma_from_one(shape + 1 + y)) - _exponential(y) / shape");
  functions.define("_logit_of_even_beta", {"a"}, "_log_of_gamma(0 * a, a) - _log_of_gamma(0 * a, a)");
  functions.define("_student_scale", {"y", "nu"},
                   "_known(nu > 0.2) ? sqrt(nu / 2 / _gamma(y, nu / 2))"
                   " : exp((log(nu / 2) - _log_of_gamma(y, nu / 2)) / 2)");
  functions.add("_von_mises", 1, [](const Call& x) { return by_element(angles, x.arguments); });
  functions.add("_multinomial", 2, multinomial);
  functions.add("_count_below", 2, count_below);
  functions.add("_category", 2, [](const Call& x) {
    if (x.with_axes(1, 1)->size == 0) fail("there must be at least one category");
    return x.graph.add(categories, x[0]->shape, {noise<Variate::uniform>(x), x[1]});
  });
}

}  // namespace mixwell::formula
