#include "verification/experiment/doubt/probes.h"

#include "verification/experiment/doubt/fixed_elements.h"
#include "verification/experiment/doubt/kinks.h"
#include "verification/experiment/doubt/leeways.h"
#include "verification/experiment/doubt/ranges.h"

namespace mixwell {
namespace {

using Column = Resampler::Column;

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

/// The wider allowance for a brief measure covers that too.
bool overshoots(const Column& column) {
  return column.measure->halves && column.measure->halves->overshoots && !column.measure->halves->brief;
}

bool is_curved(const Column& column) {
  return column.measure->halves && column.measure->halves->curved && !overshoots(column);
}

double halving(const Column& column, std::size_t replicate) {
  return (column.part(0, replicate) + column.part(1, replicate)) / 2 - column[replicate];
}

double tilt(const Column& column, std::size_t replicate) {
  return (column.part(0, replicate) - column.part(1, replicate)) / 2;
}

double lateness(const Column& column, std::size_t replicate) {
  return column.part(1, replicate) - column.part(2, replicate);
}

/// Over the replicates.
template <class Read>
Shift shift_of(std::size_t replicates, Read read) {
  std::vector<double> values(replicates);
  for (std::size_t replicate = 0; replicate < replicates; ++replicate) values[replicate] = read(replicate);
  return Shift(values);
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
                     Change change, Leeway (*leeway)(Shift, Shift)) {
  const std::vector<Shift> first = shifts(resampler, sample, chosen, change);
  const std::vector<Shift> late = shifts(resampler, sample, chosen, lateness);
  for (std::size_t j = 0; j < first.size(); ++j)
    sample.doubts[j].*cause = sample.doubts[j].*cause + leeway(first[j], late[j]);
}

/// The course of one margin of a column's measure.
struct Course {
  Course(const Column& column, std::size_t margin, std::size_t replicates)
      : whole(weighted(column, margin, replicates, {0.5, 0.5, 0})),
        early(weighted(column, margin, replicates, {0.5, -0.5, 0})),
        late(weighted(column, margin, replicates, {0, 1, -1})),
        last(weighted(column, margin, replicates, {0, 0, 1})) {}

  static Shift weighted(const Column& column, std::size_t margin, std::size_t replicates,
                        std::array<double, 3> weights) {
    return shift_of(replicates, [&](std::size_t replicate) {
      double total = 0;
      for (std::size_t part = 0; part < weights.size(); ++part)
        total += weights.at(part) * column.margin(margin, part, replicate);
      return total;
    });
  }

  [[nodiscard]] bool moves() const { return early.clear() || late.clear(); }

  /// For a correlation between the chains' starts and their ends.
  [[nodiscard]] bool remembers() const {
    constexpr double slight = 0.1;
    return whole.clear() && std::abs(whole.mean) > slight;
  }

  [[nodiscard]] bool nears_its_threshold() const {
    const Leeway drift = drift_leeway(early, late);
    // A drift that dies away still counts until it is small beside the distance that is left.
    constexpr double settled = 0.02;
    return std::isinf(drift.down + drift.up) || (late.clear() && std::abs(late.mean) > settled * last.mean);
  }

  Shift whole, early, late, last;
};

/// Whether the chains must forget their starts. A random one is not in the target if the chains leave its
/// law.
bool has_arbitrary_start(const Column& column, std::size_t replicates) {
  const Halves& halves = column.measure->halves.value();
  for (std::size_t i = 0; i < halves.margins.size(); ++i) {
    if (halves.margins[i].role == Margin::Role::start && Course(column, i, replicates).early.suspected())
      return true;
  }
  return halves.beginning == Beginning::anywhere;
}

/// The doubt that one margin raises about all of its measure, or null. A comparison is blind to chains that
/// have yet to reach its threshold, and an acceptance rate to a steady slope. What is left whole has no
/// halves to show anything, and replicates that share their starts agree however stuck they are.
Leeway Doubts::*doubt_from(const Column& column, std::size_t margin, std::size_t replicates, bool blind) {
  const Halves& halves = column.measure->halves.value();
  const Margin::Role role = halves.margins[margin].role;
  const Course course(column, margin, replicates);
  const bool given = halves.beginning == Beginning::given;
  if (role == Margin::Role::start || role == Margin::Role::size || role == Margin::Role::ingredient)
    return nullptr;
  if (role == Margin::Role::memory) {
    if (!course.remembers()) return nullptr;
    return given ? &Doubts::slow : &Doubts::stuck;
  }
  if (role == Margin::Role::move || role == Margin::Role::approach) {
    if (role == Margin::Role::approach && course.early.clear()) return &Doubts::drift;
    const bool tuned = halves.targetless && course.early.mean == 0 && course.early.error == 0;
    if (tuned || !may_hardly_move(course.last, course.early)) return nullptr;
    const Course size(column, margin + 1, replicates);
    const bool stuck = may_hardly_move(size.last, size.early) && has_arbitrary_start(column, replicates);
    return stuck ? &Doubts::stuck : nullptr;
  }
  const bool stands_in = role == Margin::Role::stand_in;
  if (stands_in ? course.moves() : course.nears_its_threshold())
    return given ? &Doubts::transient : &Doubts::drift;
  // A measure that varies shows its own mixing, and a distance may have far heavier tails.
  const bool stuck = (stands_in || blind) && has_arbitrary_start(column, replicates) &&
                     may_be_diffusing(course.whole, course.early, course.late, halves.warmup);
  return stuck ? &Doubts::stuck : nullptr;
}

void add_from_margins(Resampler& resampler, Sample& sample) {
  constexpr std::array causes{&Doubts::drift, &Doubts::transient, &Doubts::stuck, &Doubts::slow};
  std::array<Leeways, causes.size()> leeways;
  const std::span<const Column> columns = resampler.columns();
  const auto is_rare = [&](const Column& column) {
    return too_few_unusual(resampler.values_of(column)).has_value();
  };
  for (std::size_t first = 0; first < columns.size(); first += columns[first].measure->average->size) {
    const Column& column = columns[first];
    if (beginning_of(column) == Beginning::none) continue;
    const Value average = column.measure->average;
    const std::size_t margins = column.measure->halves.value().margins.size();
    const bool blind = margins > 0 && std::ranges::any_of(columns.subspan(first, average->size), is_rare);
    for (std::size_t i = 0; i < margins; ++i) {
      if (const auto cause = doubt_from(column, i, resampler.count(), blind))
        leeways.at(std::ranges::find(causes, cause) - causes.begin())[average->id].assign(
            average->size, {HUGE_VAL, HUGE_VAL});
    }
  }
  for (std::size_t i = 0; i < causes.size(); ++i)
    add_propagated(resampler, leeways.at(i), causes.at(i), sample);
}

bool has_slow_ingredient(const Column& column, std::size_t replicates) {
  const std::vector<Margin>& margins = column.measure->halves.value().margins;
  for (std::size_t i = 0; i < margins.size(); ++i) {
    if (margins[i].role != Margin::Role::ingredient) continue;
    const Course course(column, i, replicates);
    if (is_slow(course.whole, course.early)) return true;
  }
  return false;
}

void add_unmeasured_bias(Resampler& resampler, Sample& sample) {
  Leeways bias;
  bool slow = false;
  for (const Column& column : resampler.columns()) {
    if (!is_curved(column)) continue;
    if (column.element == 0) slow = has_slow_ingredient(column, resampler.count());
    if (column.measure->halves.value().disordered) {
      set(bias, column.measure->average, column.element,
          unmeasured_bias_leeway(Shift(resampler.values_of(column))));
    } else if (slow) {
      // Many draws of a slow chain are worth only a few, so the bias may be at its peak.
      const Shift shift = shift_of(resampler.count(), [&](std::size_t i) { return halving(column, i); });
      if (shift.error > 0) set(bias, column.measure->average, column.element, unmeasured_bias_leeway(shift));
    }
  }
  add_propagated(resampler, bias, &Doubts::bias, sample);
}

bool all_differ(std::vector<double> values) {
  std::ranges::sort(values);
  return std::ranges::adjacent_find(values) == values.end();
}

void add_stuck_chains(Resampler& resampler, Sample& sample) {
  Leeways stuck;
  Leeways slow;
  bool arbitrary = false;
  for (const Column& column : resampler.columns()) {
    if (beginning_of(column) == Beginning::none) continue;
    const Halves& halves = column.measure->halves.value();
    if (halves.shares_draws) continue;
    if (column.element == 0) arbitrary = has_arbitrary_start(column, resampler.count());
    const std::vector<double> wholes = resampler.values_of(column);
    const Shift whole(wholes);
    const Shift early = shift_of(resampler.count(), [&](std::size_t i) { return tilt(column, i); });
    const Shift late = shift_of(resampler.count(), [&](std::size_t i) { return lateness(column, i); });
    // A real number that no chain changes at all after its warm-up was tuned there.
    constexpr double rounding = 1e-9;
    const bool still = std::abs(early.mean) + early.error <= rounding * whole.error;
    if (still && (halves.partial || (halves.targetless && all_differ(wholes)))) continue;
    const Leeway memory =
        arbitrary ? memory_leeway(whole, early, late, halves.warmup) : slow_leeway(whole, early);
    if (memory.up > 0) set(arbitrary ? stuck : slow, column.measure->average, column.element, memory);
  }
  add_propagated(resampler, stuck, &Doubts::stuck, sample);
  add_propagated(resampler, slow, &Doubts::slow, sample);
}

/// What the measure's jumps could add to its mean, at comparisons that nearly always had the same outcome.
std::optional<Leeway> unseen_jumps(const Column& column, double mean, std::size_t replicates) {
  std::optional<Leeway> all;
  for (std::size_t i = 0; i < column.measure->events.found.size(); ++i) {
    const Event& event = column.measure->events.found[i];
    double usual = event.if_false[column.element] - mean;
    double other = event.if_true[column.element] - mean;
    if (usual == other || !std::isfinite(usual - other)) continue;
    std::size_t held = 0;
    std::size_t failed = 0;
    for (std::size_t replicate = 0; replicate < replicates; ++replicate) {
      held += column.event(i, replicate) > 0 ? 1 : 0;
      failed += column.event(i, replicate) < event.trials ? 1 : 0;
    }
    if (failed < held) std::swap(usual, other);
    // A jump back towards the mean, as where a tail is cut off, makes the measure tamer.
    const double outwards = std::abs(other) - std::abs(usual);
    if (std::min(held, failed) >= fewest_unusual || outwards <= 0) continue;
    all = all.value_or(Leeway()) +
          unseen_leeway(0, other > 0 ? Range{0, outwards} : Range{-outwards, 0}, replicates);
  }
  return all;
}

}  // namespace

void add_rare_events(Resampler& resampler, Sample& sample) {
  Leeways rare;
  std::map<const Measure*, Known> measures;
  for (std::size_t i = 0; i < resampler.columns().size(); ++i) {
    const Column& column = resampler.columns()[i];
    if (column.stride == 0) continue;
    const auto unusual = too_few_unusual(resampler.values_of(column));
    if (!unusual && column.measure->events.complete) {
      if (const auto jumps = unseen_jumps(column, resampler.means()[i], resampler.count()))
        set(rare, column.measure->average, column.element, *jumps);
      continue;
    }
    const Known& known =
        measures.try_emplace(column.measure, *column.measure, resampler.names()).first->second;
    if (unusual == 0 && (known.fixed[column.element] || known.settings[column.element])) continue;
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
  add_from_halves(resampler, sample, &Doubts::drift, is_about_target, tilt, drift_leeway);
  add_from_halves(resampler, sample, &Doubts::transient, is_given, tilt, drift_leeway);
  for (const bool brief : {false, true}) {
    const auto chosen = [&](const Column& column) {
      return is_curved(column) && column.measure->halves.value().brief == brief;
    };
    add_from_halves(resampler, sample, &Doubts::bias, chosen, halving,
                    brief ? brief_bias_leeway : bias_leeway);
  }
  add_from_halves(resampler, sample, &Doubts::bias, overshoots, halving, overshoot_leeway);
  add_unmeasured_bias(resampler, sample);
  add_from_margins(resampler, sample);
  add_stuck_chains(resampler, sample);
  add_kinks(resampler, sample);
}

}  // namespace mixwell
