// Signs that a claim says nothing. docs/audit.md gives the rules.

#include <cmath>

#include "mixwell/formula/operations/arithmetic.h"
#include "verification/experiment/judge/claim.h"

namespace mixwell {
namespace {

constexpr double rounding_error = 1e-9;
constexpr double small_tolerance = 0.1;  // on the scale of 1

std::string spelling(const Formula& formula, const Dictionary& dictionary) {
  std::string text = formula.text();
  std::erase_if(text, [](unsigned char letter) { return std::isspace(letter) != 0; });
  const Dictionary::Entry* entry = dictionary.find(text);
  if (entry == nullptr || entry->kind == Dictionary::Entry::Kind::axis) return text;
  return spelling(entry->formula, dictionary);
}

/// A tolerance above half the expected value can mean only "about 0", and must then be small.
bool is_loose(double expected, double within, const Estimate& estimate) {
  constexpr double most_intervals = 10;
  if (within <= std::abs(expected) / 2 || within <= rounding_error) return false;
  const bool beyond_noise = within > most_intervals * (estimate.high - estimate.low);
  return expected == 0 ? within > small_tolerance && beyond_noise : within > small_tolerance || beyond_noise;
}

/// `outward` is an upper bound, or a lower one with its sign turned.
bool is_remote(double outward, const Estimate& estimate) {
  constexpr double factor = 100;
  return outward >= factor * std::max({1.0, std::abs(estimate.low), std::abs(estimate.high)});
}

/// Whether two formulas are the same but for spaces, once a bare name gives way to its definition.
bool same_as_written(const Formula& a, const Formula& b, const Dictionary& dictionary) {
  return spelling(a, dictionary) == spelling(b, dictionary);
}

/// Whether this formula of the averages uses a measure and yet comes out the same whatever is measured.
bool ignores_its_measures(Value quantity, Names& names) {
  Values inputs;
  simd::Buffer averages;
  for (const Measure* measure : measures_behind(names, {quantity})) {
    inputs.push_back(measure->average);
    averages.resize(averages.size() + measure->average->size);
  }
  // A comparison may be false only on a set too small to hit by chance.
  const auto compares = [](Value node) { return node->logical && node->operation != nullptr; };
  if (inputs.empty() || std::ranges::any_of(formula::dependencies({quantity}), compares)) return false;

  constexpr int tries = 64;
  constexpr int decades = 16;
  constexpr int lowest_decade = -6;
  formula::Tape tape(formula::Program(names.graph(), {inputs}, {{quantity}}), 1);
  Stream stream(Seed(0));
  simd::Buffer result(quantity->size);
  simd::Buffer first;
  for (int i = 0; i < tries; ++i) {
    for (double& average : averages) average = stream.normal() * std::pow(10, lowest_decade + i % decades);
    try {
      tape.run({averages.data()}, {result.data()});
    } catch (const Error&) {
      return false;
    }
    if (i == 0) first = result;
    if (result != first || !std::isfinite(result[0])) return false;
  }
  return true;
}

/// Of a random element, and a little wider for the rounding of its ends.
std::optional<Range> roomy(Range inferred, const Case& checked) {
  if (checked.estimate.replicates == 0 || inferred.is_point()) return std::nullopt;
  return Range{inferred.low - rounding_error * std::abs(inferred.low),
               inferred.high + rounding_error * std::abs(inferred.high)};
}

/// Whether the case allows so much that its confirmation tells nothing. `range` is that of its quantity.
bool is_too_wide(const Case& checked, std::optional<Range> range) {
  const auto& [estimate, expected, within, above, below] =
      std::tie(checked.estimate, checked.expected, checked.within, checked.above, checked.below);
  if (expected && within) {
    const bool covers_most =
        range && std::min(*expected + *within, range->high) - std::max(*expected - *within, range->low) >
                     (range->high - range->low) / 2;
    return covers_most || is_loose(*expected, *within, estimate);
  }
  const bool about_zero = above && below && *above < 0 && *below > 0;
  if (about_zero && is_loose(0, std::min(-*above, *below), estimate)) return true;
  return (!above || is_remote(-*above, estimate) || (range && *above < range->low)) &&
         (!below || is_remote(*below, estimate) || (range && *below > range->high));
}

/// Whether the numbers show a value quite unlike the expected one, which only the tolerance lets pass.
bool is_another_value(const Case& checked) {
  const double size = std::abs(checked.expected.value_or(0));
  if (size <= rounding_error) return false;
  const double expected = checked.expected.value_or(0);
  const double gap = std::max(checked.estimate.low - expected, expected - checked.estimate.high);
  // Beside a small expected value, a small tolerance says "about 0", which `is_loose` judges.
  const double within = checked.within.value_or(0);
  constexpr double telling_share = 0.25;
  return gap > telling_share * size && (within <= size / 2 || within > small_tolerance);
}

/// For a single bound it is the signed distance to the estimate. An exact claim gets a rounding error's
/// worth.
double tolerance_of(const Case& checked) {
  constexpr double rounding = 1e-12;
  if (checked.expected && checked.within)
    return std::max(*checked.within, rounding * std::max(1.0, std::abs(*checked.expected)));
  if (checked.above && checked.below) return (*checked.below - *checked.above) / 2;
  return checked.estimate.value - checked.above.value_or(checked.below.value_or(0));
}

}  // namespace

bool Claim::holds_when_moved(const Evidence& evidence, double tolerances) const {
  bool moved_any = false;
  for (const Group& group : groups_) {
    Sample sample = sample_of(group, evidence);
    const std::size_t bounds = definition_.equals ? 1 : group.quantities.size() - 1;
    for (std::size_t i = 0; i < group.cases.size(); ++i) {
      Case moved = group.cases[i];
      const double shift = tolerances * tolerance_of(moved);
      if (!std::isfinite(shift)) continue;
      for (std::size_t bound = 1; bound <= bounds; ++bound) {
        for (const double& value : sample.of(bound, group.elements[i]))
          sample.values[&value - sample.values.data()] += shift;
      }
      judge_case(sample, group, group.elements[i], moved);
      if (moved.verdict != Verdict::confirmed) return false;
      moved_any = true;
    }
  }
  return moved_any;
}

std::string Claim::weakness(const Evidence& evidence, Names& names) const {
  const auto in_every_group = [&](auto test) { return std::ranges::all_of(groups_, test); };
  const auto same_node = [](const Group& group) {
    return group.quantities[0] == group.quantities[1] && !group.quantities[0]->constant;
  };
  if (definition_.equals && (in_every_group(same_node) ||
                             same_as_written(definition_.that, *definition_.equals, names.dictionary())))
    return "its two sides are the same formula; take the expected value from theory";
  const auto is_blind = [&](const Group& group) {
    const auto side_is_blind = [&](Value side) {
      return ignores_its_measures(group.quantities[0] - side, names);
    };
    return side_is_blind(group.quantities[1]) &&
           (definition_.equals || side_is_blind(group.quantities.back()));
  };
  if (in_every_group(is_blind)) return "it holds whatever the runs give, as its measures cancel; restate it";
  const auto is_wide = [&](const Group& group) {
    for (std::size_t i = 0; i < group.cases.size(); ++i) {
      const Case& each = group.cases[i];
      if (!is_too_wide(each, group.range ? group.range : roomy(group.inferred[group.elements[i]], each)))
        return false;
    }
    return true;
  };
  if (in_every_group(is_wide)) {
    return definition_.equals ? "its tolerance is so wide that it says nothing; narrow 'within'"
                              : "its bound is so far off that it says nothing; bring it nearer to the value";
  }
  if (in_every_group([](const Group& group) { return std::ranges::all_of(group.cases, is_another_value); }))
    return "the value is shown to differ from the expected one by over a quarter, which only its tolerance "
           "hides; correct 'equals', and narrow 'within'";
  const bool two_sided = groups_[0].quantities.size() == 3;
  constexpr double tolerances_moved = 3;
  if (holds_when_moved(evidence, tolerances_moved) ||
      (two_sided && holds_when_moved(evidence, -tolerances_moved)))
    return "it is still confirmed with its expectation moved by three tolerances; restate it";
  return "";
}

}  // namespace mixwell
