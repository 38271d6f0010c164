#include "mixwell/samplers/acceptance.h"

#include <limits>

namespace mixwell {

using simd::each;
using simd::Op;

Acceptance::Acceptance(std::size_t chains)
    : alone_(chains == 1),
      log_ratio_(chains),
      thresholds_(chains),
      accepted_(chains),
      probability_(chains),
      loops_{{Op::accept, {1, chains}, accepted_.data(), each(log_ratio_.data()), each(thresholds_.data())}},
      exponentiate_(Op::exp, {1, chains}, probability_.data(), each(log_ratio_.data())) {}

void Acceptance::keep(std::size_t elements, double* current, const double* proposed) {
  kept_.push_back({elements, current, proposed});
  loops_.emplace_back(Op::select, Grid{elements, accepted_.size()}, current,
                      simd::each_chain(accepted_.data()), each(proposed), each(current));
}

const double* Acceptance::statistic(Statistic which) {
  if (which == Statistic::accepted) return accepted_.data();
  if (which != Statistic::accept_prob) return nullptr;
  exponentiate_();
  for (std::size_t chain = 0; chain < probability_.size(); ++chain) {
    const double capped = std::min(probability_[chain], 1.0);
    probability_[chain] = log_ratio_[chain] < std::numeric_limits<double>::infinity() ? capped : 0;
  }
  return probability_.data();
}

}  // namespace mixwell
