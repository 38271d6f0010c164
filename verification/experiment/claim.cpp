#include "verification/experiment/claim.h"

#include <cmath>
#include <numeric>
#include <set>

#include "mixwell/formula/arithmetic.h"
#include "mixwell/formula/compiler.h"

namespace mixwell {
namespace {

/// A bound as each replicate gives it. It varies where a claim compares two measured things.
struct Side {
  std::vector<double> values;
  bool upper;
  bool strict;
};

double mean_of(std::span<const double> values) {
  const bool constant = std::ranges::count(values, values[0]) == std::ssize(values);
  return constant ? values[0]
                  : std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

Side side_of(std::span<const double> centre, std::span<const double> tolerance, bool upper) {
  Side side{{centre.begin(), centre.end()}, upper, tolerance.empty()};
  for (std::size_t i = 0; i < tolerance.size(); ++i) side.values[i] += upper ? tolerance[i] : -tolerance[i];
  return side;
}

/// The noise of a bound is moved into the value, which is then set against the bound's average.
void judge_on_average(std::span<const double> values, const std::vector<Side>& sides,
                      std::optional<Range> range, bool rare, Case& result) {
  result.verdict = Verdict::confirmed;
  for (const Side& side : sides) {
    const double bound = mean_of(side.values);
    std::vector<double> shifted(values.begin(), values.end());
    for (std::size_t i = 0; i < shifted.size(); ++i) {
      if (side.values[i] != bound) shifted[i] -= side.values[i] - bound;
    }
    const Interval interval = interval_of(shifted, range, rare);
    const Estimate estimate = interval.estimate();
    if (&side == sides.data()) result.estimate = estimate;
    (side.upper ? result.estimate.high : result.estimate.low) = side.upper ? estimate.high : estimate.low;
    result.verdict = both(result.verdict, judge(interval, {bound, side.upper, side.strict}));
  }
}

/// The interval spans the replicates, and the estimate is the first that breaks the claim, if any does.
void judge_every_value(std::span<const double> values, const std::vector<Side>& sides, std::size_t replicates,
                       Case& result) {
  const auto [least, most] = std::ranges::minmax(values);
  result.estimate = {mean_of(values), least, most, replicates};
  result.verdict = Verdict::confirmed;
  for (std::size_t i = 0; i < values.size() && result.verdict != Verdict::refuted; ++i) {
    for (const Side& side : sides)
      result.verdict = both(result.verdict, judge({values[i]}, {side.values[i], side.upper, side.strict}));
    if (result.verdict == Verdict::refuted) result.estimate.value = values[i];
  }
}

bool is_undefined(const Case& result) {
  const auto undefined = [](std::optional<double> bound) { return bound && std::isnan(*bound); };
  return std::isnan(result.estimate.value) ||
         std::ranges::any_of(std::array{result.expected, result.within, result.above, result.below},
                             undefined);
}

std::string advise(const Case& result, std::span<const double> values) {
  const Estimate& estimate = result.estimate;
  if (is_undefined(result) || estimate.replicates == 0) {
    return "The value or its bound is not a number; look for 0/0, the log of a negative number or an "
           "infinite draw.";
  }
  if (std::isinf(estimate.high - estimate.low)) {
    return "Nearly all replicates gave the same value, which cannot rule out a rare other one. Give the "
           "claim a \"range\", or make an identity a claim of its own with \"always\": true.";
  }
  if (too_few_unusual(values)) {
    return "Nearly all replicates gave the same value, so the interval stays at about 1.2% of the \"range\". "
           "Allow more than that, or make an identity a claim of its own with \"always\": true.";
  }
  return "The interval reaches across the edge of what the claim allows; give the run more chains or draws.";
}

std::optional<Range> compile_range(const Formula& formula, Names& names, const Point& point) {
  const Value ends = names.compile(formula, Stage::constants, point);
  if (ends->shape != formula::Shape{2} || !(ends->values[0] < ends->values[1])) {
    formula.fail("a range is the least and the greatest possible value, as in [0, 1]");
  }
  return Range{ends->values[0], ends->values[1]};
}

/// The ids of the nodes that jump with the averages, which the jackknife cannot see. A guard that only
/// chooses between formulas of them does not count.
std::set<std::size_t> comparing_averages(const Values& quantities) {
  std::set<std::size_t> stepped;
  for (const Value node : formula::dependencies(quantities)) {
    if (!node->random || node->operation == nullptr) continue;
    const Values& arguments = node->arguments;
    const bool guards =
        node->operation->loop == simd::Op::select && (arguments[1]->random || arguments[2]->random);
    const auto is_stepped = [&](Value argument) { return stepped.contains(argument->id); };
    if (node->operation->truth == formula::Operation::Truth::always ||
        std::any_of(arguments.begin() + (guards ? 1 : 0), arguments.end(), is_stepped)) {
      stepped.insert(node->id);
    }
  }
  return stepped;
}

/// A check that cannot fail, or cannot pass, is a mistake in the file.
void refuse_empty_or_endless(const ClaimDefinition& claim, const Values& quantities) {
  const auto any = [](Value value, auto test) { return std::ranges::any_of(value->values, test); };
  if (claim.within && any(quantities[2], [](double x) { return !(x >= 0 && std::isfinite(x)); })) {
    claim.within->fail("a tolerance must be a finite number from 0 up");
  }
  if (claim.above && claim.below && quantities[1]->constant && quantities[2]->constant &&
      !std::ranges::equal(quantities[1]->values, quantities[2]->values, std::less{})) {
    claim.above->fail("no value is both above this and below 'below'; exchange the two");
  }
}

}  // namespace

Claim::Claim(const ClaimDefinition& definition, Names& names) : definition_(definition) {
  Axes axes;
  for (const Formula& formula : definition.formulas()) axes |= names.dictionary().dependence(formula).axes;
  if (definition.range) axes |= names.dictionary().dependence(*definition.range).axes;
  Axes stacked;
  for (const Field& over : definition.over) {
    const std::string name = over.text();
    const std::size_t axis = at_place(over.place(), [&] { return names.grid().find(name); });
    if ((stacked >> axis).any()) over.fail("list each axis once, in the order of the sweep");
    stacked.set(axis);
    if (std::ranges::count(definition.at, name, &formula::NamedFormula::name) > 0) {
      over.fail("an axis cannot be in both 'over' and 'at'; stack it, and index the result");
    }
  }
  axes &= ~stacked;
  for (const Point& point : names.select(axes, definition.at)) add_group(names, point, axes, stacked);
  if (definition.always) return;
  Values quantities;
  add_undecided(quantities);
  const std::set<std::size_t> stepped = comparing_averages(quantities);
  for (Group& group : groups_)
    group.stepped =
        std::ranges::any_of(group.quantities, [&](Value each) { return stepped.contains(each->id); });
}

void Claim::add_group(Names& names, const Point& point, Axes axes, Axes stacked) {
  Group& group = groups_.emplace_back();
  for (const Formula& formula : definition_.formulas()) {
    const Value value = names.compile(formula, Stage::averages, point, stacked);
    const formula::Shape& shape = group.quantities.empty() ? value->shape : group.quantities[0]->shape;
    if (!value->scalar() && value->shape != shape) {
      formula.fail(fmt::format(
          "mismatched shapes: this is {}, but 'that' is {}{}", formula::describe(value->shape),
          formula::describe(shape),
          axes.any() ? "; to compare a list with the points of the sweep, name the axis in 'over'" : ""));
    }
    group.quantities.push_back(fit(value, shape));
  }
  const Value that = group.quantities[0];
  if (that->size == 0) definition_.that.fail("this is an empty array, so the claim could not fail");
  if ((cases_ += that->size) > most_cases) {
    definition_.that.fail(
        fmt::format("a claim may have {} cases; claim on a summary, such as the mean", most_cases));
  }
  refuse_empty_or_endless(definition_, group.quantities);
  group.range = definition_.range ? compile_range(*definition_.range, names, point) : natural_range(that);
  group.elements = formula::reading_order(that->shape);
  group.settled.resize(that->size);
  const std::vector<Coordinate> at = names.grid().coordinates(point, axes);
  for (const std::size_t element : group.elements)
    group.cases.push_back({at, formula::indices_of(that->shape, element)});
}

void Claim::add_undecided(Values& quantities) const {
  for (const Group& group : groups_) {
    if (std::ranges::count(group.settled, false) == 0) continue;
    quantities.insert(quantities.end(), group.quantities.begin(), group.quantities.end());
  }
}

Sample Claim::sample_of(const Group& group, const Evidence& evidence) const {
  return definition_.always ? evidence.each_replicate(group.quantities)
                            : evidence.pseudo_values(group.quantities);
}

void Claim::look(const Evidence& evidence) {
  // An identity stays open to the replicates that are made for other claims.
  const bool always = definition_.always;
  std::vector<Group*> open;
  std::vector<Values> quantities;
  for (Group& group : groups_) {
    if (always || std::ranges::count(group.settled, false) > 0)
      quantities.push_back(open.emplace_back(&group)->quantities);
  }
  const auto judge_group = [&](std::size_t index, const Sample& sample) {
    Group& group = *open[index];
    for (std::size_t i = 0; i < group.cases.size(); ++i) {
      Case& result = group.cases[i];
      if (group.settled[i] && !(always && result.verdict == Verdict::confirmed)) continue;
      judge_case(sample, group, group.elements[i], result);
      if (group.stepped) {
        result.verdict = Verdict::inconclusive;
        result.advice =
            "A comparison of averages has no error bar; claim on the value itself with \"above\" or "
            "\"below\", or compare in a measure.";
        group.settled[i] = true;
        continue;
      }
      const bool decided = result.verdict != Verdict::inconclusive;
      result.advice = decided ? "" : advise(result, sample.of(0, group.elements[i]));
      // More replicates cannot mend a NaN.
      group.settled[i] = decided || always || sample.replicates == 0 || is_undefined(result);
    }
  };
  evidence.sample_groups(quantities, always ? &Evidence::each_replicate : &Evidence::pseudo_values,
                         judge_group);
}

void Claim::judge_case(const Sample& sample, const Group& group, std::size_t element, Case& result) const {
  std::size_t quantity = 0;
  const auto next = [&](std::optional<double>& shown) {
    const auto values = sample.of(++quantity, element);
    shown = mean_of(values);
    return values;
  };
  std::vector<Side> sides;
  if (definition_.equals) {
    const auto expected = next(result.expected);
    const auto within = next(result.within);
    sides = {side_of(expected, within, false), side_of(expected, within, true)};
  }
  if (definition_.above) sides.push_back(side_of(next(result.above), {}, false));
  if (definition_.below) sides.push_back(side_of(next(result.below), {}, true));
  const auto source = [&](std::size_t i) { return sample.sources[sample.starts[i] + element]; };
  bool fixed = true;
  for (std::size_t i = 0; i <= quantity; ++i) fixed = fixed && source(i) == Sample::Source::fixed;
  if (definition_.always || sample.replicates == 0 || fixed) {
    judge_every_value(sample.of(0, element), sides, fixed ? 0 : sample.replicates, result);
  } else {
    // A measure that never varied may be a fixed count. Only a range says that it could have been another.
    const bool rare =
        source(0) == Sample::Source::rare || (source(0) == Sample::Source::constant && group.range);
    // The range is that of the claimed value, and says nothing of a bound.
    bool rare_bound = false;
    for (std::size_t i = 1; i <= quantity; ++i) rare_bound = rare_bound || source(i) == Sample::Source::rare;
    judge_on_average(sample.of(0, element), sides, rare_bound ? std::nullopt : group.range,
                     rare_bound || rare, result);
  }
}

ClaimResult Claim::result() const {
  ClaimResult result{definition_.id, definition_.says, definition_.statement(), definition_.expect,
                     Verdict::confirmed};
  for (const Group& group : groups_)
    result.cases.insert(result.cases.end(), group.cases.begin(), group.cases.end());
  result.sources = definition_.sources;
  for (const Case& each : result.cases) result.verdict = both(result.verdict, each.verdict);
  return result;
}

}  // namespace mixwell
