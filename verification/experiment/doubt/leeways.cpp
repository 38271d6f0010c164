#include "verification/experiment/doubt/leeways.h"

#include "verification/experiment/inspect/bounds.h"

namespace mixwell {

void set(Leeways& leeways, Value node, std::size_t element, Leeway leeway) {
  std::vector<Leeway>& own = leeways[node->id];
  own.resize(node->size);
  own[element] = leeway;
}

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
    if (reached[j]) sample.doubts[j].*cause = sample.doubts[j].*cause + *reached[j];
  }
}

}  // namespace mixwell
