// Diagnostics in formulas. Each pools the first two axes, [chain, draw], and keeps the rest.

#include "mixwell/diagnostics/averages.h"
#include "mixwell/diagnostics/catalogue.h"
#include "mixwell/diagnostics/diagnostics.h"
#include "mixwell/formula/compiler/compiler.h"
#include "mixwell/formula/operations/statistics.h"
#include "mixwell/models/library.h"
#include "mixwell/models/whole_number.h"

namespace mixwell::models {
namespace {

using diagnostics::Chains;
using formula::Call;
using formula::Frame;
using formula::Operation;
using formula::Pooling;
using formula::Pools;

/// Writes one result for each of `settings`, the function's second argument.
using Diagnostic = std::function<void(Chains, std::span<const double> settings, double* results)>;

/// Puts each chain's draws together. In tiles, so that neither side is walked a cache line at a time.
void gather_chains(const double* interleaved, const Pooling& pooling, double* out) {
  constexpr std::size_t tile = 64;
  for (std::size_t first = 0; first < pooling.draws; first += tile) {
    const std::size_t last = std::min(first + tile, pooling.draws);
    for (std::size_t chain = 0; chain < pooling.chains; ++chain) {
      for (std::size_t draw = first; draw < last; ++draw) {
        out[chain * pooling.draws + draw] = interleaved[draw * pooling.chains + chain];
      }
    }
  }
}

/// The same for draws as they are stored, [draw][chain].
using StoredDiagnostic = std::function<void(const double* stored, const Pooling&,
                                            std::span<const double> settings, double* results)>;

StoredDiagnostic by_chain(const Diagnostic& diagnostic) {
  return
      [diagnostic, draws = std::vector<double>()](const double* stored, const Pooling& pooling,
                                                  std::span<const double> settings, double* results) mutable {
        draws.resize(pooling.count());
        gather_chains(stored, pooling, draws.data());
        diagnostic({draws, pooling.chains}, settings, results);
      };
}

formula::Step prepare(const StoredDiagnostic& diagnostic, const formula::Node& node) {
  const Pooling pooling(node.arguments[0]->shape);
  return [diagnostic, pooling](const Frame& frame) {
    const std::size_t variables = frame.in[0].size / pooling.count();
    const auto settings = frame.in.size() > 1 ? frame.in[1].span() : std::span<const double>();
    for (std::size_t i = 0; i < variables; ++i) {
      diagnostic(frame.in[0].data + i * pooling.count(), pooling, settings,
                 frame.out + i * (frame.grid.elements / variables));
    }
  };
}

/// The result's axes are `own`, then those of the second argument, then the unpooled ones of the first.
void add_stored(Functions& functions, const std::string& name, std::size_t arity,
                const StoredDiagnostic& diagnostic, const Shape& own = {}) {
  const auto operation = std::make_shared<const Operation>(
      Operation{.name = name,
                .prepare = [diagnostic](const formula::Node& node) { return prepare(diagnostic, node); }});
  functions.add(name, arity, [operation, own](const Call& call) {
    if (call[0]->scalar() || call[0]->size == 0)
      fail("{} needs draws: a vector, or an array [chain, draw, ...]", call.name);
    Shape shape = call.size() > 1 ? call[1]->shape : own;
    const Shape rest = Pooling(call[0]->shape).rest;
    shape.insert(shape.end(), rest.begin(), rest.end());
    return call.graph.add(*operation, shape, call.arguments);
  });
  functions.pool(name, {.order = Pools::in_order});
}

void add(Functions& functions, const std::string& name, std::size_t arity, const Diagnostic& diagnostic,
         const Shape& own = {}) {
  add_stored(functions, name, arity, by_chain(diagnostic), own);
}

void add_at_each_lag(Functions& functions, const std::string& name,
                     double (*compute)(simd::Grid, const double*, std::size_t)) {
  add_stored(
      functions, name, 2,
      [=](const double* stored, const Pooling& pooling, std::span<const double> lags, double* results) {
        for (const double lag : lags)
          *results++ = compute({pooling.draws, pooling.chains}, stored, whole_number(lag, "a lag"));
      });
}

void add(Functions& functions, const std::string& name, double (*compute)(Chains)) {
  add(functions, name, 1, [compute](Chains chains, auto, double* result) { *result = compute(chains); });
}

void add_at_probabilities(Functions& functions, const std::string& name, double (*compute)(Chains, double)) {
  add(functions, name, 2, [compute](Chains chains, std::span<const double> probabilities, double* results) {
    for (const double probability : probabilities) *results++ = compute(chains, probability);
  });
}

void add_variance_parts(Functions& functions, const std::string& name, diagnostics::Split split) {
  add(functions, name, 1,
      [split](Chains chains, auto, double* results) {
        const auto [within, between, pooled] = variance_parts(chains, split);
        std::ranges::copy(std::array{within, between, pooled}, results);
      },
      {3});
}

/// For a second argument that counts something, which `what` names.
void add_at_counts(Functions& functions, const std::string& name, const char* what,
                   std::vector<double> (*compute)(Chains, std::span<const std::size_t>)) {
  add(functions, name, 2, [=](Chains chains, std::span<const double> numbers, double* results) {
    std::vector<std::size_t> counts;
    for (const double number : numbers) counts.push_back(whole_number(number, what));
    std::ranges::copy(compute(chains, counts), results);
  });
}

void add_at_each_count(Functions& functions, const std::string& name, const char* what,
                       double (*compute)(Chains, std::size_t)) {
  add(functions, name, 2, [=](Chains chains, std::span<const double> numbers, double* results) {
    for (const double number : numbers) *results++ = compute(chains, whole_number(number, what));
  });
}

const Operation ranking{.name = "ranks", .prepare = formula::stateless([](const Frame& frame) {
                                           std::ranges::copy(diagnostics::average_ranks(frame.in[0].span()),
                                                             frame.out);
                                         })};

const Operation reaching{.name = "cost_to_reach", .prepare = formula::stateless([](const Frame& frame) {
                                                    *frame.out = diagnostics::cost_to_reach(
                                                        frame.in[0].span(), frame.in[1].span(),
                                                        frame.in[2](0));
                                                  })};

const Operation missing_information{.name = "ebfmi", .prepare = [](const formula::Node& node) {
                                      return prepare(by_chain([](Chains chains, auto, double* results) {
                                                       for (std::size_t i = 0; i < chains.count; ++i)
                                                         results[i] = diagnostics::ebfmi(chains[i]);
                                                     }),
                                                     node);
                                    }};

}  // namespace

void add_diagnostic_functions(Functions& functions) {
  using namespace diagnostics;
  for (const auto& each : catalogue()) add(functions, each.name, each.compute);
  add(functions, "split_rhat", rhat_basic);
  add_at_counts(functions, "running_mean", "a number of draws", running_means);
  functions.add("cost_to_reach", 3, [](const Call& x) {
    if (x.with_axes(0, 1)->size != x.with_axes(1, 1)->size) fail("cost_to_reach needs a cost for each error");
    return x.graph.add(reaching, {}, {x[0], x[1], x.with_axes(2, 0)});
  });
  add_at_probabilities(functions, "quantile",
                       [](Chains chains, double p) { return quantile(chains.draws, p); });
  add_at_probabilities(functions, "ess_quantile", ess_quantile);
  add_at_probabilities(functions, "mcse_quantile", mcse_quantile);
  add_at_each_lag(functions, "mean_lag_product", [](simd::Grid draws, const double* x, std::size_t lag) {
    return mean_lag_products(draws, x, lag, lag);
  });
  // n times the variance of a mean of n draws, if their mean is 0 and no correlation outlasts the given lag.
  add_at_each_lag(functions, "long_run_variance", [](simd::Grid draws, const double* x, std::size_t lag) {
    return 2 * mean_lag_products(draws, x, 0, lag) - mean_lag_products(draws, x, 0, 0);
  });
  add_variance_parts(functions, "variance_parts", Split::no);
  add_variance_parts(functions, "split_variance_parts", Split::halves);
  add_at_each_count(functions, "rhat_nested", "a number of superchains", rhat_nested);
  add_at_counts(functions, "autocorrelation", "a lag", autocorrelation);
  functions.add("ranks", 1, [](const Call& x) { return x.graph.add(ranking, x[0]->shape, x.arguments); });
  // [chain, bin]: the density of each chain's places in the pooled order, which is 1 if the chains agree.
  functions.add("rank_histogram", 2, [](const Call& x) {
    static const formula::Formula body(
        "[[n * mean(bins == bin) for bin in 1:n] for bins in ceil(n * ranks / num_elements(ranks))]", "");
    const Value ranks = x.graph.add(ranking, x.with_axes(0, 2)->shape, {x[0]});
    return expand(x.graph, body, {"ranks", "n"}, {ranks, x[1]});
  });
  functions.add("ebfmi", 1, [](const Call& x) {
    const Shape& shape = x[0]->shape;
    if (shape.empty() || shape.size() > 2 || x[0]->size == 0)
      fail("ebfmi needs energies: a vector, or [chain, draw]");
    return x.graph.add(missing_information, Shape(shape.begin(), shape.end() - 1), x.arguments);
  });
  // These also make sense of one draw from each chain.
  for (const char* name : {"median", "quantile", "mcse_mean", "mcse_sd", "mcse_quantile"})
    functions.pool(name, {});
  functions.pool("ranks", {.others = Pools::refuses_others});
  for (const char* name : {"rank_histogram", "ebfmi"})
    functions.pool(name, {.order = Pools::in_order, .others = Pools::refuses_others});
}

}  // namespace mixwell::models
