#include "verification/experiment/weakness.h"

#include <cmath>

#include "mixwell/formula/arithmetic.h"
#include "mixwell/formula/functions.h"

namespace mixwell {
namespace {

std::string spelling(const Formula& formula, const Dictionary& dictionary) {
  std::string text = formula.text();
  std::erase_if(text, [](unsigned char letter) { return std::isspace(letter) != 0; });
  const Dictionary::Entry* entry = dictionary.find(text);
  if (entry == nullptr || entry->kind == Dictionary::Entry::Kind::axis) return text;
  return spelling(entry->formula, dictionary);
}

/// A tolerance above half the expected value can mean only "about 0", and must then be small.
bool is_loose(double expected, double within, const Estimate& estimate) {
  constexpr double rounding = 1e-9;
  constexpr double small = 0.1;
  constexpr double most_intervals = 10;
  if (within <= std::abs(expected) / 2 || within <= rounding) return false;
  const bool beyond_noise = within > most_intervals * (estimate.high - estimate.low);
  return expected == 0 ? within > small && beyond_noise : within > small || beyond_noise;
}

/// `outward` is an upper bound, or a lower one with its sign turned.
bool is_remote(double outward, const Estimate& estimate) {
  constexpr double factor = 100;
  return outward >= factor * std::max({1.0, std::abs(estimate.low), std::abs(estimate.high)});
}

}  // namespace

bool same_as_written(const Formula& a, const Formula& b, const Dictionary& dictionary) {
  return spelling(a, dictionary) == spelling(b, dictionary);
}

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
  formula::Tape tape(formula::Program(names.graph(), {inputs}, {{quantity}}), 1);
  Stream stream(Seed(0));
  simd::Buffer result(quantity->size);
  simd::Buffer first;
  for (int i = 0; i < tries; ++i) {
    for (double& average : averages) average = stream.normal() * std::pow(10, i % 16 - 6);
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

bool is_probability(Value quantity, Names& names) {
  const Measure* measure = names.measure_of(quantity);
  if (measure == nullptr) return false;
  const Value value = names.compile({measure->name, ""}, Stage::replicate, measure->point);
  // Equal nodes are shared, so the mean of the right terms is the measure itself, however a mean is built.
  return std::ranges::any_of(formula::dependencies({value}), [&](Value terms) {
    const auto is_acceptance = [&](const auto& run) {
      return run->stores(terms) && run->stored("accept_prob") == terms;
    };
    return terms->size > value->size &&
           (terms->logical || std::ranges::any_of(names.runs_at(measure->point), is_acceptance)) &&
           formula::call("mean", {terms}) == value;
  });
}

bool is_too_wide(const Case& checked, std::optional<Range> range) {
  const auto& [at, element, estimate, expected, within, above, below, verdict, advice] = checked;
  if (expected && within) {
    const bool covers = range && *expected - *within <= range->low && *expected + *within >= range->high;
    return covers || is_loose(*expected, *within, estimate);
  }
  const bool about_zero = above && below && *above < 0 && *below > 0;
  if (about_zero && is_loose(0, std::min(-*above, *below), estimate)) return true;
  return (!above || is_remote(-*above, estimate) || (range && *above < range->low)) &&
         (!below || is_remote(*below, estimate) || (range && *below > range->high));
}

}  // namespace mixwell
