#include "verification/experiment/judge/claim.h"

#include <cmath>
#include <set>

#include "mixwell/formula/compiler/compiler.h"
#include "mixwell/formula/operations/arithmetic.h"
#include "verification/experiment/doubt/ranges.h"
#include "verification/experiment/inspect/node_kinds.h"
#include "verification/experiment/judge/estimator.h"
#include "verification/experiment/judge/judgement.h"

namespace mixwell {
namespace {

bool is_undefined(const Case& result) {
  const auto undefined = [](std::optional<double> bound) { return bound && std::isnan(*bound); };
  return std::isnan(result.estimate.value) ||
         std::ranges::any_of(std::array{result.expected, result.within, result.above, result.below},
                             undefined);
}

std::optional<Range> compile_range(const Formula& formula, Names& names, const Point& point) {
  const Value ends = names.compile(formula, Stage::constants, point);
  if (ends->shape != formula::Shape{2} || !(ends->values[0] < ends->values[1])) {
    formula.fail("a range is the least and the greatest possible value, as in [0, 1]");
  }
  return Range{ends->values[0], ends->values[1]};
}

bool jumps(Value node) {
  // log_sum_exp shifts by the floor of a maximum, which cancels.
  const bool rounds =
      is_named(node, {"floor", "ceil", "round"}) && !node->arguments[0]->is(formula::operations::gathering);
  return rounds || node->operation->truth == formula::Operation::Truth::always;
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
    const bool picks = node->is(formula::operations::gathering) && arguments[0]->random;
    if (jumps(node) ||
        std::any_of(arguments.begin() + (guards ? 1 : 0), arguments.end() - (picks ? 1 : 0), is_stepped)) {
      stepped.insert(node->id);
    }
  }
  return stepped;
}

/// Nothing if no case of the identity is random.
std::optional<Trials> trials_behind(const std::vector<Case>& cases) {
  std::size_t fewest = SIZE_MAX;
  for (const Case& each : cases) {
    if (each.estimate.replicates > 0) fewest = std::min(fewest, each.estimate.replicates);
  }
  return fewest == SIZE_MAX ? std::nullopt : std::optional(Trials{fewest, failure_rate_ruled_out(fewest)});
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
  Values quantities;
  add_undecided(quantities);
  const std::set<std::size_t> stepped = comparing_averages(quantities);
  Values claimed;
  for (const Group& group : groups_) claimed.push_back(group.quantities[0]);
  std::vector<Bounds> inferred = ranges_of(claimed, names);
  for (std::size_t i = 0; i < groups_.size(); ++i) {
    groups_[i].inferred = std::move(inferred[i]);
    groups_[i].stepped = !definition.always && std::ranges::any_of(groups_[i].quantities, [&](Value each) {
      return stepped.contains(each->id);
    });
  }
}

std::optional<std::string> Claim::request_for_range(Names& names) const {
  if (definition_.always || definition_.range) return std::nullopt;
  Values quantities;
  add_undecided(quantities);
  for (const Measure* measure : measures_behind(names, quantities)) {
    if (!rests_on_an_event(*measure)) continue;
    const Range range = hull(range_of(*measure, names));
    if (std::isfinite(range.high - range.low)) continue;
    return fmt::format(
        "{}: '{}' counts only where a comparison holds, and has no bounds. If that is rare, the claim needs "
        "a "
        "\"range\".",
        definition_.place, measure->name);
  }
  return std::nullopt;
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
  return definition_.always ? evidence.each_replicate(group.quantities) : evidence.probed(group.quantities);
}

void Claim::judge_undecided(const Evidence& evidence) {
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
      if (group.settled[i] && !(always && result.verdict == Verdict::confirmed)) {
        // It keeps its first verdict, but takes the numbers of more replicates if they agree.
        Case later = result;
        judge_case(sample, group, group.elements[i], later);
        if (!always && !group.stepped && later.verdict == result.verdict) result = std::move(later);
        continue;
      }
      judge_case(sample, group, group.elements[i], result);
      if (group.stepped) {
        result.verdict = Verdict::inconclusive;
        result.cause = Cause::not_smooth;
      }
      // More replicates mend neither a NaN nor chains that hardly move. Chance could feign those once.
      const bool frozen = result.cause == Cause::stuck && sample.replicates > fewest_to_refute &&
                          std::isinf(sample.doubts[group.elements[i]].stuck.up);
      group.settled[i] = group.stepped || !result.cause || result.cause == Cause::undefined || frozen;
    }
  };
  evidence.sample_groups(quantities, always ? &Evidence::each_replicate : &Evidence::probed, judge_group);
}

void Claim::judge_case(const Sample& sample, const Group& group, std::size_t element, Case& result) const {
  std::size_t quantity = 0;
  const auto next = [&](std::optional<double>& shown) {
    const auto values = sample.of(++quantity, element);
    shown = mean_of(values);
    return values;
  };
  const auto doubts = [&](std::size_t i) -> const Doubts& {
    return sample.doubts[sample.starts[i] + element];
  };
  std::vector<Side> sides;
  if (definition_.equals) {
    const auto expected = next(result.expected);
    const auto within = next(result.within);
    for (const bool upper : {false, true}) {
      sides.push_back(side_of(expected, within, upper));
      sides.back().doubts = {{doubts(1), upper}, {doubts(2), true}};
    }
  }
  for (const bool upper : {false, true}) {
    if (!(upper ? definition_.below : definition_.above)) continue;
    sides.push_back(side_of(next(upper ? result.below : result.above), {}, upper));
    sides.back().doubts = {{doubts(quantity), upper}};
  }
  bool fixed = true;
  for (std::size_t i = 0; i <= quantity; ++i)
    fixed = fixed && sample.sources[sample.starts[i] + element] == Sample::Source::fixed;
  const std::size_t replicates = fixed ? 0 : sample.replicates;
  if (definition_.always || replicates == 0) {
    judge_every_value(sample.of(0, element), sides, replicates, definition_.trials, result);
  } else {
    judge_on_average(
        {sample.of(0, element), doubts(0), group.range, group.inferred[element], definition_.about}, sides,
        result);
  }
  if (result.verdict == Verdict::inconclusive && is_undefined(result)) result.cause = Cause::undefined;
}

std::vector<Estimate> Claim::estimates(Estimator& estimator) const {
  Values quantities;
  for (const Group& group : groups_) quantities.push_back(group.quantities[0]);
  // An identity shows the replicate that breaks it, and an exact value stands as it is.
  if (definition_.always || std::ranges::none_of(quantities, [](Value each) { return each->random; }))
    return {};
  const auto stored = estimator.estimates(quantities);
  std::vector<Estimate> ordered;
  for (std::size_t i = 0; i < stored.size(); ++i) {
    for (const std::size_t element : groups_[i].elements) ordered.push_back(stored[i][element]);
  }
  return ordered;
}

ClaimResult Claim::result() const {
  ClaimResult result{definition_.id, definition_.says, definition_.statement(), definition_.expect,
                     Verdict::confirmed};
  for (const Group& group : groups_) {
    for (std::size_t i = 0; i < group.cases.size(); ++i) {
      Estimate& shown = result.cases.emplace_back(group.cases[i]).estimate;
      // An identity shows values that did occur.
      if (!definition_.always) shown = confined(shown, group.inferred[group.elements[i]]);
    }
  }
  result.sources = definition_.sources;
  result.quotes = definition_.quotes;
  for (const Case& each : result.cases) result.verdict = both(result.verdict, each.verdict);
  if (definition_.always && result.verdict == Verdict::confirmed) result.trials = trials_behind(result.cases);
  return result;
}

}  // namespace mixwell
