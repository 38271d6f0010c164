#include "verification/experiment/judge/probes.h"

#include <bit>

#include "verification/experiment/define/fixed_elements.h"
#include "verification/experiment/define/node_kinds.h"
#include "verification/experiment/define/ranges.h"

namespace mixwell {
namespace {

using Column = Resampler::Column;
using simd::Op;

/// By a node's id, how far each of its elements may lie from its value.
using Leeways = std::unordered_map<std::size_t, std::vector<Leeway>>;

void set(Leeways& leeways, Value node, std::size_t element, Leeway leeway) {
  std::vector<Leeway>& own = leeways[node->id];
  own.resize(node->size);
  own[element] = leeway;
}

/// How far those can move each element of the quantities. Nothing for an element that they do not reach.
std::vector<std::optional<Leeway>> propagate(Resampler& resampler, const Leeways& leeways) {
  const std::vector<double>& means = resampler.means();
  std::unordered_map<std::size_t, Bounds> averages;
  for (std::size_t i = 0; i < means.size(); ++i)
    averages[resampler.columns()[i].measure->average->id].push_back({means[i], means[i]});
  const auto known = [&](Value node, Bounds& bounds) {
    if (const auto average = averages.find(node->id); average != averages.end()) bounds = average->second;
    const auto found = leeways.find(node->id);
    if (found == leeways.end()) return;
    bounds.resize(node->size, Range(bounds[0]));
    for (std::size_t i = 0; i < node->size; ++i)
      bounds[i] = {bounds[i].low - found->second[i].down, bounds[i].high + found->second[i].up};
  };
  const std::vector<double>& whole = resampler.evaluate([&](std::size_t i) { return means[i]; });
  std::vector<std::optional<Leeway>> reached;
  for (const Bounds& bounds : bounds_of(resampler.quantities(), known)) {
    for (const Range& range : bounds) {
      const double value = whole[reached.size()];
      reached.emplace_back();
      if (!range.is_point())
        reached.back() = {std::max(0.0, value - range.low), std::max(0.0, range.high - value)};
    }
  }
  return reached;
}

void add_propagated(Resampler& resampler, const Leeways& leeways, Leeway Doubts::*cause, Sample& sample) {
  if (leeways.empty()) return;
  const auto reached = propagate(resampler, leeways);
  for (std::size_t j = 0; j < reached.size(); ++j) {
    if (reached[j]) sample.doubts[j].*cause = *reached[j];
  }
}

/// What the graph says of the elements of one measure.
struct Known {
  Known(const Measure& measure, Names& names)
      : range(range_of(measure, names)),
        fixed(fixed_elements(measure.average, names)),
        settings(made_of_settings(measure, names)) {}

  Bounds range;
  std::vector<bool> fixed, settings;
};

Beginning beginning_of(const Column& column) {
  return column.measure->halves ? column.measure->halves->beginning : Beginning::none;
}

bool is_curved(const Column& column) { return column.measure->halves && column.measure->halves->curved; }

double tilt(const Column& column, std::size_t replicate) {
  return (column.part(0, replicate) - column.part(1, replicate)) / 2;
}

/// How each element changes if the chosen columns do. Empty if none is chosen.
template <class Chosen, class Change>
std::vector<Shift> shifts(Resampler& resampler, const Sample& sample, Chosen chosen, Change change) {
  if (std::ranges::none_of(resampler.columns(), chosen)) return {};
  Sample changed = resampler.pseudo_values([&](const Column& column, std::size_t replicate) {
    // A linear element of a curved measure changes by rounding alone.
    constexpr double rounding = 1e-12;
    const double whole = column[replicate];
    const double by = chosen(column) ? change(column, replicate) : 0;
    return std::abs(by) <= rounding * std::abs(whole) ? whole : whole + by;
  });
  for (std::size_t i = 0; i < changed.values.size(); ++i) changed.values[i] -= sample.values[i];
  std::vector<Shift> found;
  for (std::size_t j = 0; j < sample.doubts.size(); ++j) found.emplace_back(changed.of(0, j));
  return found;
}

template <class Chosen, class Change>
void add_from_halves(Resampler& resampler, Sample& sample, Leeway Doubts::*cause, Chosen chosen,
                     Change change) {
  const std::vector<Shift> first = shifts(resampler, sample, chosen, change);
  const std::vector<Shift> late =
      shifts(resampler, sample, chosen, [](const Column& column, std::size_t replicate) {
        return column.part(1, replicate) - column.part(2, replicate);
      });
  for (std::size_t j = 0; j < first.size(); ++j)
    sample.doubts[j].*cause = (cause == &Doubts::bias ? bias_leeway : drift_leeway)(first[j], late[j]);
}

void add_stuck_chains(Resampler& resampler, Sample& sample) {
  Leeways stuck;
  for (const Column& column : resampler.columns()) {
    if (beginning_of(column) != Beginning::anywhere) continue;
    const std::vector<double> wholes = resampler.values_of(column);
    std::vector<double> tilts;
    for (std::size_t replicate = 0; replicate < wholes.size(); ++replicate)
      tilts.push_back(tilt(column, replicate));
    const bool undivided =
        column.measure->halves.value().partial && std::ranges::count(tilts, 0) == std::ssize(tilts);
    if (!undivided && keeps_its_start(wholes, tilts))
      set(stuck, column.measure->average, column.element, {HUGE_VAL, HUGE_VAL});
  }
  add_propagated(resampler, stuck, &Doubts::stuck, sample);
}

/// The jackknife says nothing of a quotient or logarithm whose argument may be 0.
void add_poles(Resampler& resampler, const Values& nodes, Sample& sample) {
  constexpr double errors = 4;
  Values arguments;
  for (const Value node : nodes) {
    const std::optional<Op> op = loop_of(node);
    if ((op == Op::divide || op == Op::log) && node->arguments.back()->random)
      arguments.push_back(node->arguments.back());
  }
  if (arguments.empty()) return;
  const Sample values = Resampler(resampler, arguments).pseudo_values();
  Leeways near_zero;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    for (std::size_t element = 0; element < arguments[i]->size; ++element) {
      const Shift value(values.of(i, element));
      if (value.error > 0 && !value.clear())
        set(near_zero, arguments[i], element, {errors * value.error, errors * value.error});
    }
  }
  add_propagated(resampler, near_zero, &Doubts::kink, sample);
}

/// Moves the averages both ways by four times their noise. A smooth formula's two changes nearly cancel.
void add_corners(Resampler& resampler, const Values& nodes, Sample& sample) {
  constexpr double stress = 4;
  constexpr std::size_t patterns = 16;
  const auto jumps = [](Value node) {
    return (loop_of(node) == Op::select && node->arguments[0]->random) ||
           (node->random && is_named(node, {"sort_indices_asc", "%", "fmod", "floor", "ceil", "round"}));
  };
  const auto bends = [](Value node) {
    return node->random &&
           is_named(node, {"abs", "sqrt", "pow", "fmin", "fmax", "max", "median", "quantile"});
  };
  const bool may_jump = std::ranges::any_of(nodes, jumps);
  if (!may_jump && std::ranges::none_of(nodes, bends)) return;
  const std::vector<double>& means = resampler.means();
  const std::vector<double> whole = resampler.evaluate([&](std::size_t i) { return means[i]; });
  std::vector<double> noise(means.size());
  std::vector<Leeway> found(whole.size());
  for (std::size_t pattern = 1; pattern <= patterns; ++pattern) {
    for (std::size_t i = 0; i < noise.size(); ++i) {
      // Half of the replicates against the other half.
      noise[i] = 0;
      for (std::size_t replicate = 0; replicate < resampler.count(); ++replicate) {
        const double deviation = resampler.columns()[i][replicate] - means[i];
        noise[i] += std::popcount(replicate & pattern) % 2 == 0 ? deviation : -deviation;
      }
      noise[i] *= stress / static_cast<double>(resampler.count());
    }
    const std::vector<double> up = resampler.evaluate([&](std::size_t i) { return means[i] + noise[i]; });
    const std::vector<double>& down = resampler.evaluate([&](std::size_t i) { return means[i] - noise[i]; });
    for (std::size_t j = 0; j < whole.size(); ++j) {
      const double bend = (up[j] - whole[j]) + (down[j] - whole[j]);
      if (!std::isfinite(bend)) continue;
      // The truth may lie across a jump. A corner that bends upwards makes the estimate too large.
      const Leeway jump{std::max(found[j].down, -bend), std::max(found[j].up, bend)};
      const Leeway corner{std::max(0.0, bend) / (2 * patterns), std::max(0.0, -bend) / (2 * patterns)};
      if (may_jump) found[j] = jump;
      sample.doubts[j].kink.down += corner.down;
      sample.doubts[j].kink.up += corner.up;
    }
  }
  for (std::size_t j = 0; j < whole.size(); ++j) {
    sample.doubts[j].kink.down += found[j].down;
    sample.doubts[j].kink.up += found[j].up;
  }
}

}  // namespace

void add_rare_events(Resampler& resampler, Sample& sample) {
  Leeways rare;
  std::map<const Measure*, Known> measures;
  for (std::size_t i = 0; i < resampler.columns().size(); ++i) {
    const Column& column = resampler.columns()[i];
    const auto unusual = column.stride == 0 ? std::nullopt : too_few_unusual(resampler.values_of(column));
    if (!unusual) continue;
    const Known& known =
        measures.try_emplace(column.measure, *column.measure, resampler.names()).first->second;
    if (*unusual == 0 && (known.fixed[column.element] || known.settings[column.element])) continue;
    set(rare, column.measure->average, column.element,
        unseen_leeway(resampler.means()[i], known.range[column.element], resampler.count()));
  }
  if (rare.empty()) return;
  const auto reached = propagate(resampler, rare);
  for (std::size_t j = 0; j < reached.size(); ++j) {
    sample.doubts[j].unseen = reached[j];
    if (reached[j]) sample.sources[j] = Sample::Source::rare;
  }
}

void add_doubts(Resampler& resampler, Sample& sample) {
  const auto is_about_target = [](const Column& column) { return beginning_of(column) > Beginning::given; };
  const auto is_given = [](const Column& column) { return beginning_of(column) == Beginning::given; };
  add_from_halves(resampler, sample, &Doubts::drift, is_about_target, tilt);
  add_from_halves(resampler, sample, &Doubts::transient, is_given, tilt);
  add_from_halves(resampler, sample, &Doubts::bias, is_curved,
                  [](const Column& column, std::size_t replicate) {
                    return (column.part(0, replicate) + column.part(1, replicate)) / 2 - column[replicate];
                  });
  add_stuck_chains(resampler, sample);
  const Values nodes = formula::dependencies(resampler.quantities());
  add_poles(resampler, nodes, sample);
  add_corners(resampler, nodes, sample);
}

}  // namespace mixwell
