#include "verification/invariance/shifts.h"

#include <boost/math/distributions/students_t.hpp>
#include <numeric>

namespace mixwell::invariance {
namespace {

double students_t(double freedom, double risk) {
  return quantile(complement(boost::math::students_t(freedom), risk));
}

void add_jumps(const std::vector<std::array<double, 2>>& jumps, std::vector<std::array<double, 2>>& totals) {
  totals.resize(jumps.size());
  for (std::size_t i = 0; i < jumps.size(); ++i)
    totals[i] = {totals[i][0] + jumps[i][0], totals[i][1] + jumps[i][1]};
}

}  // namespace

Shifts::Shifts(const Statistics& statistics) : statistics_(statistics), sums_(statistics.all.size()) {}

void Shifts::add(const Replicate& replicate) {
  ++replicates_;
  starts_ += replicate.starts;
  outside_ += replicate.share_outside;
  for (std::size_t i = 0; i < sums_.size(); ++i) {
    const Statistic& statistic = statistics_.all[i];
    const double exact = replicate.of_exact[statistic.slot];
    const double y = (replicate.of_chains[statistic.slot] - exact) / statistic.sd;
    const double c = (replicate.of_starts[statistic.slot] - exact) / statistic.sd;
    Sums& sums = sums_[i];
    sums = {sums.y + y, sums.c + c, sums.yy + y * y, sums.yc + y * c, sums.cc + c * c};
  }
  rounds_ += replicate.rounds;
  add_jumps(replicate.squared_jumps, squared_jumps_);
  add_jumps(replicate.shared_jumps, shared_jumps_);
  departures_.resize(replicate.departures.size());
  std::ranges::transform(departures_, replicate.departures, departures_.begin(), std::plus());
}

std::optional<std::size_t> Shifts::idle_chain() const {
  constexpr std::size_t often = 30;  // the chance of none is then below exp(-30)
  const auto idle = std::ranges::find(departures_, 0U);
  if (idle == departures_.end() ||
      std::reduce(departures_.begin(), departures_.end()) < often * (departures_.size() - 1))
    return std::nullopt;
  return idle - departures_.begin();
}

std::vector<Shift> Shifts::from_exact_starts(Risks risks) const {
  const auto n = static_cast<double>(replicates_);
  const double narrow = students_t(n - 2, risks.margin);
  const double wide = students_t(n - 2, risks.doubt);
  std::vector<Shift> shifts;
  for (std::size_t i = 0; i < sums_.size(); ++i) {
    const double y = sums_[i].y / n;
    const double c = sums_[i].c / n;
    const double yy = sums_[i].yy - n * y * y;
    const double yc = sums_[i].yc - n * y * c;
    const double cc = sums_[i].cc - n * c * c;
    const double slope = cc > 0 ? std::clamp(yc / cc, -1.0, 1.0) : 0;
    const double variance = std::max(0.0, yy - 2 * slope * yc + slope * slope * cc) / (n - 2);
    const double error = std::sqrt(variance * (1 / n + (cc > 0 ? c * c / cc : 0)));
    // The replicates' spread says little of a rare value. One of chance p goes unseen in N starts with a
    // chance of exp(-p N), so allow for the p at which that is the risk, as in Bernstein's inequality.
    const double unseen = statistics_.all[i].extreme / static_cast<double>(starts_);
    shifts.push_back({y - slope * c, narrow * error - std::log(risks.margin) * unseen,
                      wide * error - std::log(risks.doubt) * unseen});
  }
  return shifts;
}

std::vector<Shift> Shifts::from_fixed_start(double risk) const {
  const auto n = static_cast<double>(replicates_);
  const double critical = students_t(n - 1, risk);
  std::vector<Shift> shifts;
  for (const Sums& sums : sums_) {
    const double y = sums.y / n;
    shifts.push_back({y, critical * std::sqrt(std::max(0.0, sums.yy / n - y * y) / (n - 1)), HUGE_VAL});
  }
  return shifts;
}

std::vector<double> Shifts::travel() const {
  std::vector<double> travel(statistics_.elements, 1);
  // A batch gives one squared jump for each start, so that gets four standard errors.
  const double allowance = 1 + 4 * std::sqrt(2 / static_cast<double>(rounds_));
  for (const Statistic& statistic : statistics_.all) {
    const bool is_width = statistic.feature == Feature::width;
    if (statistic.quantity >= travel.size() || !(is_width || statistic.feature == Feature::mean)) continue;
    const std::size_t k = is_width ? 1 : 0;
    double total = squared_jumps_[statistic.quantity][k];
    if (!shared_jumps_.empty()) total = std::min(total, shared_jumps_[statistic.quantity][k] * allowance);
    const double jump = total / static_cast<double>(replicates_);
    travel[statistic.quantity] =
        std::min(travel[statistic.quantity], jump / (2 * statistic.sd * statistic.sd));
  }
  return travel;
}

}  // namespace mixwell::invariance
