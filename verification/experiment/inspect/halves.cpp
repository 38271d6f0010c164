#include "verification/experiment/inspect/halves.h"

#include <cmath>
#include <set>

#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/functions.h"
#include "verification/experiment/inspect/node_kinds.h"
#include "verification/experiment/inspect/tracer.h"

namespace mixwell {
namespace {

namespace operations = formula::operations;
using formula::Value;
using formula::Values;
using simd::Op;

/// Neighbouring draws.
struct Window {
  std::size_t first, count;
};

constexpr std::size_t fewest_usual = 16;

/// The few draws in half of such a chain may all be alike, which independent variates are not.
bool is_brief(std::size_t terms, const SampleAxis& along) {
  return terms < 2 * fewest_usual && along.beginning != Beginning::none;
}

/// That of one of the `Parts`.
Window window_of(std::size_t part, std::size_t length) {
  if (part == 0) return {0, length / 2};
  const std::size_t first = part == 2 && length >= 4 ? length - length / 4 : length / 2;
  return {first, length - first};
}

/// Indexing would need a table of positions as large as the draws, at each sweep point. The arguments after
/// the array are the offset of the first block, the length of a block, and the distance between two.
const formula::Operation copying_blocks{
    .name = "blocks", .prepare = formula::stateless([](const formula::Frame& frame) {
                        const auto setting = [&](std::size_t i) {
                          return static_cast<std::size_t>(frame.in[i](0));
                        };
                        double* out = frame.out;
                        for (std::size_t from = setting(1); from < frame.in[0].size; from += setting(3))
                          out = std::copy_n(frame.in[0].data + from, setting(2), out);
                      })};

/// The window of each `period` along the axis.
Value slice(Value array, std::size_t axis, std::size_t period, Window window) {
  formula::Graph& graph = *array->graph;
  formula::Shape shape = array->shape;
  const std::size_t stride = stride_of(array, axis);
  shape.at(axis) = shape.at(axis) / period * window.count;
  const std::size_t distance = stride * period;
  if (distance == array->size) return view(array, stride * window.first, shape);
  const auto number = [&](std::size_t count) { return graph.constant(static_cast<double>(count)); };
  return graph.add(copying_blocks, shape,
                   {array, number(stride * window.first), number(stride * window.count), number(distance)});
}

bool is_total(Value node) {
  return node->random && (sums_runs(node) || node->is(operations::matrix_product));
}

std::size_t terms_in(Value total) {
  return sums_runs(total) ? total->arguments[0]->size / total->size : total->arguments[1]->shape[0];
}

/// By how many the divisor falls short of the number of terms, if the node is a total over about that number.
std::optional<double> shortfall(Value node, Value total, Value constant) {
  if (!is_total(total) || !constant->constant || !constant->scalar()) return std::nullopt;
  const bool divides = loop_of(node) == Op::divide;
  for (const double lost : {0, 1, 2}) {
    const double divisor = static_cast<double>(terms_in(total)) - lost;
    if (constant->is(divides ? divisor : 1 / divisor)) return lost;
    // Dividing by a power of two becomes a product, which takes in further factors. The mean itself remains.
    int exponent = 0;
    if (!divides && lost < 2 && divisor > 1 && std::frexp(divisor, &exponent) == 0.5 &&
        (total / node->graph->constant(divisor))->id < node->id)
      return lost;
  }
  return std::nullopt;
}

/// Its expected value is meant to change with the number of draws.
bool is_about_length(Value node) {
  const std::string& name = node->operation->name;
  return name.starts_with("ess_") || name.starts_with("mcse_") || name.find("rhat") != std::string::npos ||
         name.ends_with("variance_parts");
}

bool is_lag_product(Value node) { return is_named(node, {"mean_lag_product", "long_run_variance"}); }

bool sums_lags(Value node) { return is_named(node, {"autocorrelation_time", "geyer_time"}); }

class Divider {
 public:
  explicit Divider(const DrawsOfRuns& draws) : draws_(draws), tracer_(draws) {}

  std::optional<Halves> divide(Value measure) {
    const Values nodes = formula::dependencies({measure});
    find_linear(nodes);
    find_weights(nodes);
    for (const Value node : nodes) {
      if (!node->random || node->operation == nullptr || node->operation->random) continue;
      visit(node);
      follow_pooling(node);
    }
    const bool pooled = pooled_.contains(measure->id) || is_unsplit(measure);
    if (find(measure) == nullptr && !pooled) return std::nullopt;
    Halves result = find(measure) != nullptr ? *find(measure)
                                             : Halves{.parts = {measure, measure, measure}, .partial = true};
    if (pooled) add_stand_ins(nodes, result);
    // Lag products would cost twice as much, and from the author's start only a refutation could gain.
    const bool cheap = std::ranges::none_of(nodes, is_lag_product);
    const bool drifts = result.beginning >= (cheap ? Beginning::given : Beginning::warmed_up);
    if (!result.curved && !drifts) return std::nullopt;
    if (result.curved) result.margins.insert(result.margins.end(), ingredients_.begin(), ingredients_.end());
    std::vector<Margin> comparisons;
    for (const Value node : nodes) {
      result.overshoots = result.overshoots || sums_lags(node);
      add_comparison(node, comparisons);
      if (const auto run = draws_.find(node->id); run != draws_.end()) add_run(run->second, result);
    }
    constexpr std::size_t most_comparisons = 8;  // each costs a pass over the draws
    if (comparisons.size() <= most_comparisons) {
      result.margins.insert(result.margins.end(), comparisons.begin(), comparisons.end());
    } else if (!pooled) {
      add_stand_ins(nodes, result);
    }
    return result;
  }

 private:
  [[nodiscard]] const Halves* find(Value node) const {
    const auto found = divided_.find(node->id);
    return found == divided_.end() ? nullptr : &found->second;
  }

  [[nodiscard]] Value version(Value node, std::size_t part) const {
    return find(node) == nullptr ? node : find(node)->parts[part];
  }

  static void add_margin(Value distance, std::size_t axis, std::size_t period, std::vector<Margin>& margins,
                         Margin::Role role = Margin::Role::distance) {
    if (period < 2) return;
    Parts& parts = margins.emplace_back(Margin{.role = role}).parts;
    for (std::size_t part = 0; part < parts.size(); ++part) {
      const Value some = slice(distance, axis, period, window_of(part, period));
      parts[part] = (1 / static_cast<double>(some->size)) * sum(some);
    }
  }

  static void add_run(const DrawsOfRun& run, Halves& halves) {
    halves.targetless = halves.targetless || run.targetless;
    if (run.beginning == Beginning::anywhere || !run.starts_and_ends.empty())
      halves.warmup = std::min(halves.warmup, run.warmup);
    if (run.beginning == Beginning::given && run.after_burn_in == Beginning::anywhere)
      halves.warmup = std::min(halves.warmup, least_burn_in);
    if (run.distance) add_margin(run.distance, 1, run.distance->shape[1], halves.margins);
    for (const auto& [start, end] : run.starts_and_ends)
      halves.margins.push_back({{start, end, end}, Margin::Role::start});
    if (run.beginning > Beginning::given || halves.beginning == Beginning::anywhere) {
      const Margin::Role role = run.mostly_warmup ? Margin::Role::approach : Margin::Role::move;
      for (const auto& [late, end, late_size, end_size] : run.last_moves) {
        halves.margins.push_back({{late, end, end}, role});
        halves.margins.push_back({{late_size, end_size, end_size}, Margin::Role::size});
      }
    }
    for (const Value memory : run.memories)
      halves.margins.push_back({{memory, memory, memory}, Margin::Role::memory});
  }

  void add_ingredient(const Halves& total) {
    if (total.curved || total.beginning == Beginning::none) return;
    const auto& [first, second, last] = total.parts;
    ingredients_.push_back({{sum(first), sum(second), sum(last)}, Margin::Role::ingredient});
  }

  /// The place and the spread of the draws. Elements are added up, so labels that switch do not count.
  void add_stand_ins(const Values& nodes, Halves& halves) const {
    for (const Value node : nodes) {
      const auto run = draws_.find(node->id);
      if (run == draws_.end() || run->second.setting || run->second.beginning <= Beginning::given) continue;
      halves.beginning = std::max(halves.beginning, run->second.beginning);
      for (const Value each : {node, formula::call("abs", {node})})
        add_margin(each, 1, run->second.draws, halves.margins, Margin::Role::stand_in);
    }
  }

  /// Notes whether the node brings together draws that ought to have settled, other than in halves.
  void follow_pooling(Value node) {
    if (whole_.contains(node->id)) return;
    const bool halved = halved_.contains(node->id);
    const auto brings = [&](Value argument) {
      const auto is_pooled = [&](Value each) { return pooled_.contains(each->id); };
      if (halved)
        return is_total(argument) ? std::ranges::any_of(argument->arguments, is_pooled) : is_pooled(argument);
      return is_pooled(argument) || tracer_.pools(node, argument);
    };
    if (std::ranges::any_of(node->arguments, brings)) pooled_.insert(node->id);
    if (!halved && std::ranges::any_of(node->arguments, [&](Value each) { return is_unsplit(each); }))
      unsplit_.insert(node->id);
  }

  /// Whether it takes draws, other than in halves, of a run with no start of the author's, or the only draw
  /// after a warm-up towards a target. Then even a single draw can only be meant as one from the target.
  [[nodiscard]] bool is_unsplit(Value node) const {
    const auto found = draws_.find(node->id);
    if (found == draws_.end()) return unsplit_.contains(node->id);
    const DrawsOfRun& run = found->second;
    return run.beginning == Beginning::anywhere && (!run.started || (run.draws == 1 && !run.targetless));
  }

  void mark_halved(Value node, Beginning beginning) {
    if (beginning > Beginning::given) halved_.insert(node->id);
    tracer_.stop_at(node);
  }

  void add_comparison(Value node, std::vector<Margin>& margins) {
    if (!compares(node)) return;
    const auto along = tracer_.find_axis({node}, 0, node->shape.size());
    if (!along || along->beginning == Beginning::none) return;
    const Value distance = formula::call("abs", {node->arguments[0] - node->arguments[1]});
    if (distance->shape == node->shape) add_margin(distance, along->axis, along->period, margins);
  }

  void visit(Value node) {
    const auto is_whole = [&](Value argument) { return whole_.contains(argument->id); };
    const Values& in = node->arguments;
    // What is compared with an ESS or R-hat, as an error with its error bar, is about this length too.
    if (is_about_length(node) || (node->is(operations::join) ? std::ranges::all_of(in, is_whole)
                                                             : std::ranges::any_of(in, is_whole))) {
      whole_.insert(node->id);
    } else if (!divide_average(node) && !divide_statistic(node)) {
      rebuild(node);
      divide_sum(node);
    }
  }

  /// The measure, which is last, and the nodes in which it is linear.
  void find_linear(const Values& nodes) {
    linear_.insert(nodes.back()->id);
    for (std::size_t i = nodes.size(); i-- > 0;) {
      const Value node = nodes[i];
      if (node->operation == nullptr || !linear_.contains(node->id) || !keeps_linear(node)) continue;
      for (const Value argument : node->arguments) linear_.insert(argument->id);
    }
  }

  /// Some totals stand for averages though nothing divides them by a count: that in `log_sum_exp`, and both
  /// of those in a sum with normalised weights. A short vector is no sample.
  void find_weights(const Values& nodes) {
    std::unordered_map<std::size_t, Value> total_above;  // in which the measure is linear
    for (std::size_t i = nodes.size(); i-- > 0;) {
      const Value node = nodes[i];
      if (node->operation == nullptr) continue;
      const bool linear = linear_.contains(node->id);
      const Value above = linear && is_total(node) ? node : total_above[node->id];
      for (const Value argument : node->arguments) {
        if (above) total_above[argument->id] = above;
      }
      const bool logs = loop_of(node) == Op::log;
      if (!logs && loop_of(node) != Op::divide) continue;
      const Value total = node->arguments.back();
      if (!is_total(total) || terms_in(total) < fewest_usual) continue;
      if (logs && linear) {
        as_averages_.insert(total->id);
      } else if (above && terms_in(above) == terms_in(total)) {
        as_averages_.insert({total->id, above->id});
      }
    }
  }

  /// A total in which the measure is linear drifts as an average does, however it is scaled, here or in a
  /// claim. A total of the work done is a cost, whether or not the chains have settled.
  void divide_sum(Value node) {
    const bool as_average = as_averages_.contains(node->id);
    if (!is_total(node) || (!as_average && !linear_.contains(node->id))) return;
    const auto counts_work = [&](Value each) {
      const auto run = draws_.find(each->id);
      return run != draws_.end() && run->second.setting;
    };
    const std::optional<Halves> halves = divide_total(node, 0);
    if (!halves || (!as_average && (halves->curved || halves->beginning <= Beginning::given)) ||
        std::ranges::any_of(formula::dependencies({node}), counts_work))
      return;
    divided_[node->id] = *halves;
    mark_halved(node, halves->beginning);
  }

  /// A total counts as an average if it is divided by its number of terms, or by another total.
  bool divide_average(Value node) {
    const std::optional<Op> op = loop_of(node);
    if (op != Op::divide && op != Op::multiply) return false;
    const Values& in = node->arguments;
    std::array<std::optional<Halves>, 2> totals;
    const std::size_t which = op == Op::divide ? 0 : 1;
    if (const auto lost = shortfall(node, in[which], in[1 - which])) {
      totals[which] = divide_total(in[which], *lost);
      // The spread of averages, as of the chains' means, shrinks with their length.
      const bool spreads = *lost > 0 && loop_of(in[which]) == Op::dot && find(in[which]) != nullptr &&
                           in[which]->arguments[0] == in[which]->arguments[1];
      if (!totals[which] && spreads) return whole_.insert(node->id).second;
      if (!totals[which]) return false;
    } else if (op == Op::divide && is_total(in[0]) && is_total(in[1])) {
      totals = {divide_total(in[0], 0), divide_total(in[1], 0)};
      if (!totals[0] || !totals[1]) return false;
    } else {
      return false;
    }
    Halves& halves = divided_[node->id];
    halves.curved = totals[0] && totals[1];
    for (const auto& total : totals) {
      if (!total) continue;
      inherit(halves, *total);
      add_ingredient(*total);
    }
    for (std::size_t part = 0; part < halves.parts.size(); ++part) {
      const auto of = [&](std::size_t i) { return totals[i] ? totals[i]->parts[part] : in[i]; };
      halves.parts[part] = node->graph->add(*node->operation, node->shape, {of(0), of(1)});
    }
    mark_halved(node, halves.beginning);
    return true;
  }

  /// Each part is scaled up to stand for the whole. A variance has `lost` degrees of freedom in each.
  std::optional<Halves> divide_total(Value total, double lost) {
    const Values& in = total->arguments;
    const bool product = total->is(operations::matrix_product);
    const std::size_t left_axis = in[0]->shape.size() - 1;
    std::optional<SampleAxis> along;
    if (product) {
      along = tracer_.find_axis({in[0]}, left_axis, left_axis + 1);
      if (!along) along = tracer_.find_axis({in[1]}, 0, 1);
    } else {
      along = tracer_.find_axis(in, 0, in[0]->shape.size() - total->shape.size());
    }
    if (!along) return std::nullopt;
    const std::size_t length = along->period;
    const auto terms = static_cast<double>(terms_in(total));
    const auto freedom = [&](Window window) {
      return terms / static_cast<double>(length) * static_cast<double>(window.count) - lost;
    };
    if (freedom(window_of(0, length)) <= 0) return std::nullopt;
    Halves halves = find(total) != nullptr ? *find(total) : Halves();
    halves.shares_draws = false;
    halves.brief = is_brief(terms_in(total), *along);
    halves.disordered = halves.disordered || !along->ordered;
    halves.beginning = std::max(halves.beginning, along->beginning);
    for (std::size_t part = 0; part < halves.parts.size(); ++part) {
      const Window window = window_of(part, length);
      Values terms_of_part;
      for (const Value factor : in) {
        const std::size_t axis = !product ? along->axis : terms_of_part.empty() ? left_axis : 0;
        terms_of_part.push_back(slice(version(factor, part), axis, length, window));
      }
      const Value sum = total->graph->add(*total->operation, total->shape, terms_of_part);
      halves.parts[part] = (terms - lost) / freedom(window) * sum;
    }
    return halves;
  }

  bool divide_statistic(Value node) {
    const bool linear = is_lag_product(node);
    if (!linear &&
        !is_named(node, {"quantile", "median", "autocorrelation", "autocorrelation_time", "geyer_time"}))
      return false;
    const Value draws = node->arguments[0];
    const auto along =
        tracer_.find_axis({draws}, 0, draws->shape.size() - (node->shape.size() - settings_axes(node)));
    if (!along) return false;
    const std::size_t length = along->period;
    const simd::Buffer& lags = node->arguments.back()->values;
    const auto fits = [&](std::size_t part) {
      return !linear ||
             (!lags.empty() && std::ranges::max(lags) < static_cast<double>(window_of(part, length).count));
    };
    if (!fits(0)) return whole_.insert(node->id).second;
    Halves halves{.curved = !linear || find(draws) != nullptr, .beginning = along->beginning};
    halves.brief = is_brief(sums_lags(node) ? window_of(2, length).count : draws->size, *along);
    halves.disordered = !along->ordered;
    for (std::size_t part = 0; part < halves.parts.size(); ++part) {
      Values arguments = node->arguments;
      arguments[0] = slice(version(draws, part), along->axis, length, window_of(part, length));
      halves.parts[part] =
          fits(part) ? node->graph->add(*node->operation, node->shape, arguments) : halves.parts[1];
    }
    divided_[node->id] = halves;
    mark_halved(node, halves.beginning);
    return true;
  }

  static std::size_t settings_axes(Value statistic) {
    return statistic->arguments.size() > 1 ? statistic->arguments[1]->shape.size() : 0;
  }

  static void inherit(Halves& halves, const Halves& from) {
    halves.curved = halves.curved || from.curved;
    halves.brief = halves.brief || from.brief;
    halves.disordered = halves.disordered || from.disordered;
    halves.partial = halves.partial || from.partial;
    halves.shares_draws = halves.shares_draws || from.shares_draws;
    halves.beginning = std::max(halves.beginning, from.beginning);
  }

  [[nodiscard]] bool keeps_linear(Value node) const {
    const Values& in = node->arguments;
    const std::optional<Op> op = loop_of(node);
    if (op == Op::multiply || op == Op::dot || node->is(operations::matrix_product))
      return !in[0]->random || !in[1]->random;
    if (op == Op::divide) return !in[1]->random;
    if (op == Op::select || is_named(node, {"recur"})) return !in[0]->random;
    return op == Op::add || op == Op::subtract || op == Op::copy || op == Op::sum || rearranges(node) ||
           is_named(node, {"mean", "spread"});
  }

  void rebuild(Value node) {
    const Values& in = node->arguments;
    if (std::ranges::none_of(in, [&](Value argument) { return find(argument); })) return;
    Halves halves{.curved = !keeps_linear(node)};
    halves.shares_draws = formula::reduces(loop_of(node)) &&
                          tracer_.find_axis(in, 0, in[0]->shape.size() - node->shape.size()).has_value();
    for (const Value argument : in) {
      if (const Halves* from = find(argument)) {
        inherit(halves, *from);
      } else if (argument->random && node->is(operations::join)) {
        halves.partial = true;
      }
    }
    for (std::size_t part = 0; part < halves.parts.size(); ++part) {
      Values arguments;
      for (const Value argument : in) arguments.push_back(version(argument, part));
      halves.parts[part] = node->is(operations::view)
                               ? view(arguments[0], offset_of_view(*node), node->shape)
                               : node->graph->add(*node->operation, node->shape, arguments);
    }
    divided_[node->id] = halves;
  }

  const DrawsOfRuns& draws_;
  Tracer tracer_;
  std::unordered_map<std::size_t, Halves> divided_;
  std::vector<Margin> ingredients_;
  std::set<std::size_t> whole_, linear_, as_averages_, halved_, pooled_, unsplit_;
};

}  // namespace

std::optional<Halves> halves_of(Value measure, const DrawsOfRuns& draws) {
  return Divider(draws).divide(measure);
}

}  // namespace mixwell
