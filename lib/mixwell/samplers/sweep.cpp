#include "mixwell/samplers/sweep.h"

namespace mixwell {

Sweep::Sweep(std::size_t chains, std::vector<std::unique_ptr<Kernel>> updates)
    : updates_(std::move(updates)), combined_(chains) {}

void Sweep::step(Stream& stream) {
  for (const auto& update : updates_) {
    update->restart();
    update->step(stream);
  }
}

const double* Sweep::statistic(Statistic which) {
  const bool averaged = which == Statistic::accepted || which == Statistic::accept_prob;
  const bool summed = which == Statistic::leapfrogs || which == Statistic::divergent;
  std::ranges::fill(combined_, 0);
  double count = 0;
  for (const auto& update : updates_) {
    const double* values = update->statistic(which);
    if (values == nullptr) continue;
    std::transform(combined_.begin(), combined_.end(), values, combined_.begin(), std::plus{});
    ++count;
  }
  if (!averaged) return count == 1 || (summed && count > 0) ? combined_.data() : nullptr;
  for (double& value : combined_) value = count > 0 ? value / count : 1;
  return combined_.data();
}

std::vector<OwnStatistic> Sweep::own_statistics() {
  std::vector<OwnStatistic> all;
  for (const auto& update : updates_) std::ranges::move(update->own_statistics(), std::back_inserter(all));
  return all;
}

}  // namespace mixwell
