#include "verification/experiment/judge/estimator.h"

#include <bit>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

#include "verification/experiment/doubt/ranges.h"

namespace mixwell {
namespace {

static_assert(std::ranges::all_of(replicate_counts, std::has_single_bit<std::size_t>));

bool varies(std::span<const double> values) {
  return std::ranges::count(values, values[0]) < std::ssize(values);
}

double critical_value_95(std::size_t replicates) {
  constexpr double upper_end = 0.975;
  thread_local std::map<std::size_t, double> known;
  const auto [found, is_new] = known.try_emplace(replicates);
  if (is_new)
    found->second = quantile(boost::math::students_t(static_cast<double>(replicates - 1)), upper_end);
  return found->second;
}

Estimate element_of(const Sample& sample, std::size_t element) {
  const auto values = sample.of(0, element);
  return sample.replicates == 0 ? Estimate{values[0], values[0], values[0]} : estimate_of(values);
}

void confine_all(std::vector<std::vector<Estimate>>& estimates, const Values& quantities, Names& names) {
  Values random;
  std::ranges::copy_if(quantities, std::back_inserter(random), [](Value each) { return each->random; });
  const std::vector<Bounds> ranges = ranges_of(random, names);
  auto next = ranges.begin();
  for (std::size_t i = 0; i < quantities.size(); ++i) {
    if (quantities[i]->random) std::ranges::transform(estimates[i], *next++, estimates[i].begin(), confined);
  }
}

}  // namespace

Estimate confined(Estimate estimate, Range range) {
  if (estimate.replicates == 0 || !std::isfinite(estimate.value)) return estimate;
  const auto inside = [&](double value) { return std::min(std::max(value, range.low), range.high); };
  const double value = inside(estimate.value);
  const double moved = value - estimate.value;
  return {value, inside(estimate.low + moved), inside(estimate.high + moved), estimate.replicates};
}

Estimate estimate_of(std::span<const double> pseudo_values) {
  const double first = pseudo_values[0];
  const std::size_t count = pseudo_values.size();
  if (!varies(pseudo_values)) return {first, first, first, count};
  const auto n = static_cast<double>(count);
  double shift = 0;
  for (const double value : pseudo_values) shift += (value - first) / n;
  const double mean = first + shift;
  if (!std::isfinite(mean)) return {NAN, NAN, NAN, count};
  const auto [least, most] = std::ranges::minmax(pseudo_values);
  // In units of the spread, so that the squares neither overflow nor vanish.
  double squares = 0;
  for (const double value : pseudo_values) {
    const double deviation = (value - mean) / (most - least);
    squares += deviation * deviation;
  }
  const double arm = critical_value_95(count) * (most - least) * std::sqrt(squares / (n - 1) / n);
  if (!too_few_unusual(pseudo_values)) return {mean, mean - arm, mean + arm, count};
  // Student's interval falls short on the side of a rare event. Two more such events bring it to Poisson's.
  return {mean, std::max(least, mean - arm - 2 * (mean - least) / n),
          std::min(most, mean + arm + 2 * (most - mean) / n), count};
}

std::vector<Estimator::Counts> Estimator::counts_behind(const Values& quantities) {
  const Values nodes = formula::dependencies(quantities);
  std::vector<Values> unknown;
  for (const Value node : nodes) {
    if (node->random && names_.measure_of(node) != nullptr && !made_.contains(node->id))
      unknown.push_back({node});
  }
  evidence_.sample_groups(unknown, &Evidence::each_replicate, [&](std::size_t index, const Sample& sample) {
    const Value average = unknown[index][0];
    Made& made = made_[average->id] = {sample.replicates};
    for (std::size_t i = 0; i < average->size; ++i) {
      const auto values = sample.of(0, i);
      made.means.push_back(std::accumulate(values.begin(), values.end(), 0.0) /
                           static_cast<double>(values.size()));
    }
  });
  std::unordered_map<std::size_t, Counts> of_node;
  for (const Value node : nodes) {
    const auto made = made_.find(node->id);
    Counts counts = made == made_.end() ? 0 : made->second.replicates;
    for (const Value argument : node->arguments) counts |= of_node.at(argument->id);
    of_node[node->id] = counts;
  }
  std::vector<Counts> counts;
  for (const Value quantity : quantities) counts.push_back(of_node.at(quantity->id));
  return counts;
}

std::vector<Values> Estimator::varying_only(const Values& quantities, Counts counts) const {
  Values held;
  Values means;
  for (const Value node : formula::dependencies(quantities)) {
    const auto made = made_.find(node->id);
    if (made == made_.end() || (made->second.replicates & counts) != 0) continue;
    held.push_back(node);
    means.push_back(
        names_.graph().constant(node->shape, [&](std::size_t i) { return made->second.means[i]; }));
  }
  std::vector<Values> groups;
  for (const Value quantity : formula::substitute(quantities, held, means)) groups.push_back({quantity});
  return groups;
}

std::vector<std::vector<Estimate>> Estimator::estimates(const Values& quantities) {
  std::vector<std::vector<Estimate>> estimates(quantities.size());
  const std::vector<Counts> counts = counts_behind(quantities);
  const auto fill = [&](const std::vector<Values>& groups, auto receive) {
    evidence_.sample_groups(groups, &Evidence::pseudo_values, receive);
  };
  std::vector<Values> groups;
  for (const Value quantity : quantities) groups.push_back({quantity});
  fill(groups, [&](std::size_t index, const Sample& sample) {
    for (std::size_t i = 0; i < quantities[index]->size; ++i)
      estimates[index].push_back(element_of(sample, i));
  });

  // An element that the measures with the fewest replicates do not move can rest on more.
  for (const std::size_t fewest : replicate_counts) {
    const Counts more = ~(2 * fewest - 1);
    Values mixed;
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < quantities.size(); ++i) {
      if ((counts[i] & fewest) != 0 && (counts[i] & more) != 0)
        mixed.push_back(quantities[places.emplace_back(i)]);
    }
    std::vector<std::vector<std::size_t>> unmoved(mixed.size());
    fill(varying_only(mixed, fewest), [&](std::size_t index, const Sample& sample) {
      for (std::size_t i = 0; i < mixed[index]->size; ++i) {
        if (estimates[places[index]][i].replicates == fewest && !varies(sample.of(0, i)))
          unmoved[index].push_back(i);
      }
    });
    fill(varying_only(mixed, more), [&](std::size_t index, const Sample& sample) {
      for (const std::size_t i : unmoved[index]) estimates[places[index]][i] = element_of(sample, i);
    });
  }
  confine_all(estimates, quantities, names_);
  return estimates;
}

}  // namespace mixwell
