// Diagnostics in formulas. Each pools the first two axes, [chain, draw], and keeps the rest.

#include <cmath>
#include <numeric>

#include "mixwell/diagnostics/diagnostics.h"
#include "mixwell/formula/compiler.h"
#include "mixwell/formula/statistics.h"
#include "mixwell/models/library.h"

namespace mixwell::models {
namespace {

using diagnostics::Chains;
using formula::Call;
using formula::Frame;
using formula::Operation;
using formula::Pooling;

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

formula::Step prepare(const Diagnostic& diagnostic, const formula::Node& node) {
  const Pooling pooling(node.arguments[0]->shape);
  return [diagnostic, pooling, draws = std::vector<double>(pooling.count())](const Frame& frame) mutable {
    const std::size_t variables = frame.in[0].size / pooling.count();
    const auto settings = frame.in.size() > 1 ? frame.in[1].span() : std::span<const double>();
    for (std::size_t i = 0; i < variables; ++i) {
      gather_chains(frame.in[0].data + i * pooling.count(), pooling, draws.data());
      diagnostic({draws, pooling.chains}, settings, frame.out + i * (frame.grid.elements / variables));
    }
  };
}

/// The result's axes are `own`, then those of the second argument, then the unpooled ones of the first.
void add(Functions& functions, const std::string& name, std::size_t arity, const Diagnostic& diagnostic,
         const Shape& own = {}) {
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
}

void add(Functions& functions, const std::string& name, double (*compute)(Chains)) {
  add(functions, name, 1, [compute](Chains chains, auto, double* result) { *result = compute(chains); });
}

void add_at_probabilities(Functions& functions, const std::string& name, double (*compute)(Chains, double)) {
  add(functions, name, 2, [compute](Chains chains, std::span<const double> probabilities, double* results) {
    for (const double probability : probabilities) {
      if (!(probability >= 0 && probability <= 1))
        fail("a probability lies from 0 to 1, unlike {}", probability);
      *results++ = compute(chains, probability);
    }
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

std::size_t whole(double number, const char* what) {
  if (!(number >= 0 && number < 0x1p53 && number == std::floor(number)))
    fail("{} is a whole number, unlike {}", what, number);
  return static_cast<std::size_t>(number);
}

/// The mean over all t of x[t] (x[t + first] + ... + x[t + last]). Nothing is centred or divided by an
/// estimate, so for stationary chains with a mean of 0 this is a sum of autocovariances, without bias.
double lagged_products(Chains chains, std::size_t first, std::size_t last) {
  if (last >= chains.length()) fail("a lag of {} needs longer chains than {} draws", last, chains.length());
  const std::size_t count = chains.length() - last;
  double total = 0;
  for (std::size_t chain = 0; chain < chains.count; ++chain) {
    const std::span<const double> x = chains[chain];
    double window = 0;
    for (std::size_t lag = first; lag <= last; ++lag) window += x[lag];
    total += x[0] * window;
    for (std::size_t t = 1; t < count; ++t) {
      window += x[t + last] - x[t + first - 1];
      total += x[t] * window;
    }
  }
  return total / static_cast<double>(chains.count * count);
}

void add_lagged_products(Functions& functions) {
  add(functions, "mean_lag_product", 2, [](Chains chains, std::span<const double> lags, double* results) {
    for (const double lag : lags)
      *results++ = lagged_products(chains, whole(lag, "a lag"), whole(lag, "a lag"));
  });
  // n times the variance of a mean of n draws, if their mean is 0 and no correlation outlasts the given lag.
  add(functions, "long_run_variance", 2, [](Chains chains, std::span<const double> lags, double* results) {
    for (const double lag : lags) {
      const std::size_t last = whole(lag, "a lag");
      *results++ = 2 * lagged_products(chains, 0, last) - lagged_products(chains, 0, 0);
    }
  });
}

double ess_square(Chains chains) {
  std::vector<double> squares(chains.draws.begin(), chains.draws.end());
  const double mean = std::reduce(squares.begin(), squares.end()) / static_cast<double>(squares.size());
  for (double& each : squares) each = (each - mean) * (each - mean);
  return diagnostics::ess_mean({squares, chains.count});
}

void running_means(Chains chains, std::span<const double> lengths, double* results) {
  std::size_t summed = 0;
  double sum = 0;
  for (const double number : lengths) {
    const std::size_t length = whole(number, "a number of draws");
    if (length <= summed || length > chains[0].size())
      fail("the numbers of draws must rise from 1 to at most {}, unlike {}", chains[0].size(), length);
    for (std::size_t i = 0; i < chains.count; ++i)
      sum += std::reduce(chains[i].data() + summed, chains[i].data() + length);
    summed = length;
    *results++ = sum / static_cast<double>(length * chains.count);
  }
}

const Operation ranking{.name = "ranks", .prepare = formula::stateless([](const Frame& frame) {
                                           std::ranges::copy(diagnostics::average_ranks(frame.in[0].span()),
                                                             frame.out);
                                         })};

const Operation missing_information{.name = "ebfmi", .prepare = [](const formula::Node& node) {
                                      return prepare(
                                          [](Chains chains, auto, double* results) {
                                            for (std::size_t i = 0; i < chains.count; ++i)
                                              results[i] = diagnostics::ebfmi(chains[i]);
                                          },
                                          node);
                                    }};

}  // namespace

void add_diagnostic_functions(Functions& functions) {
  using namespace diagnostics;
  add(functions, "rhat", rhat);
  add(functions, "rhat_basic", rhat_basic);
  add(functions, "split_rhat", rhat_basic);
  add(functions, "rhat_classical", rhat_classical);
  add(functions, "rhat_bulk", rhat_bulk);
  add(functions, "rhat_folded", rhat_folded);
  add(functions, "ess_mean", ess_mean);
  add(functions, "ess_bulk", ess_bulk);
  add(functions, "ess_tail", ess_tail);
  add(functions, "ess_square", ess_square);
  add(functions, "running_mean", 2, running_means);
  // A line, on log scales, through the last error that is too large and the next.
  functions.define(
      "cost_to_reach", {"cost", "error", "level"},
      "[cost[k] * (concat(cost, 0 / 0)[k + 1] / cost[k])^"
      "(error[k] < level ? 0 : log(error[k] / level) / log(error[k] / concat(error, 0 / 0)[k + 1]))"
      " for k in [max(error < level ? 1 : (1:size(error)))]][1]");
  add(functions, "ess_geyer",
      [](Chains chains) { return static_cast<double>(chains.draws.size()) / geyer_time(chains); });
  add(functions, "mcse_mean", mcse_mean);
  add(functions, "mcse_sd", mcse_sd);
  add(functions, "autocorrelation_time", autocorrelation_time);
  add(functions, "geyer_time", geyer_time);
  add(functions, "median", [](Chains chains) { return quantile(chains.draws, 0.5); });
  add_at_probabilities(functions, "quantile",
                       [](Chains chains, double p) { return quantile(chains.draws, p); });
  add_at_probabilities(functions, "ess_quantile", ess_quantile);
  add_at_probabilities(functions, "mcse_quantile", mcse_quantile);
  add_lagged_products(functions);
  add_variance_parts(functions, "variance_parts", Split::no);
  add_variance_parts(functions, "split_variance_parts", Split::halves);
  add(functions, "rhat_nested", 2, [](Chains chains, std::span<const double> groups, double* results) {
    for (const double count : groups)
      *results++ = rhat_nested(chains, whole(count, "a number of superchains"));
  });
  add(functions, "autocorrelation", 2, [](Chains chains, std::span<const double> numbers, double* results) {
    std::vector<std::size_t> lags;
    for (const double lag : numbers) lags.push_back(whole(lag, "a lag"));
    std::ranges::copy(autocorrelation(chains, lags), results);
  });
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
}

}  // namespace mixwell::models
