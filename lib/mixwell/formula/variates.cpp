// The random operations that the families' draws are made of.

#include <cmath>
#include <limits>
#include <numeric>

#include "mixwell/formula/arithmetic.h"
#include "mixwell/formula/functions.h"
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

const Operation categories{.name = name, .prepare = prepare_categories};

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
  functions.add("_category", 2, [](const Call& x) {
    if (x.with_axes(1, 1)->size == 0) fail("there must be at least one category");
    return x.graph.add(categories, x[0]->shape, {noise<Variate::uniform>(x), x[1]});
  });
}

}  // namespace mixwell::formula
