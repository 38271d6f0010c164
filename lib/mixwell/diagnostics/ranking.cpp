#include "mixwell/diagnostics/ranking.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "mixwell/diagnostics/inverse_cdf.h"
#include "mixwell/error.h"
#include "mixwell/simd/sort.h"

namespace mixwell::diagnostics {
namespace {

/// Gives each run of equal values `label(start, end)`.
template <class Label>
void label_ties(std::span<const double> sorted, std::span<const std::uint32_t> places, std::span<double> out,
                Label label) {
  for (std::size_t start = 0; start < sorted.size();) {
    std::size_t end = start + 1;
    while (end < sorted.size() && sorted[end] == sorted[start]) ++end;
    const double value = label(start, end);
    for (; start < end; ++start) out[places[start]] = value;
  }
}

}  // namespace

void Ranking::sort(std::span<const double> values) {
  constexpr std::size_t most = std::numeric_limits<std::uint32_t>::max();
  if (values.size() > most) fail("a variable may have at most {} draws; thin them", most);
  sorted_.resize(values.size());
  order_.resize(values.size());
  order_halves_.clear();
  sorted_halves_.clear();
  simd::sort_with_order(values, sorted_, order_);
}

void Ranking::write_ranks(std::span<double> ranks) const {
  label_ties(sorted_, order_, ranks, [](std::size_t below, std::size_t through) {
    return static_cast<double>(below + 1 + through) / 2;
  });
}

Ranking::Ordered Ranking::in_half_chains(std::size_t chain_length) {
  Ordered kept{sorted_, order_};
  if (chain_length % 2 == 1) {
    if (order_halves_.empty()) {
      sorted_halves_.reserve(sorted_.size());
      order_halves_.reserve(order_.size());
      for (std::size_t i = 0; i < order_.size(); ++i) {
        if (order_[i] % chain_length == chain_length / 2) continue;
        sorted_halves_.push_back(sorted_[i]);
        order_halves_.push_back(order_[i]);
      }
    }
    kept = {sorted_halves_, order_halves_};
  }
  if (std::exchange(ranked_, kept.values.size()) != kept.values.size()) {
    lower_scores_.assign(ranked_ / 2 + 1, 0);
  }
  return kept;
}

inline double Ranking::score(std::size_t below, std::size_t through) {
  const std::size_t from_bottom = below + through;  // twice the rank, less 1
  const std::size_t from_end = std::min(from_bottom, 2 * ranked_ - from_bottom);
  const bool whole_rank = from_end % 2 == 1;
  double lower = whole_rank ? lower_scores_[from_end / 2] : 0;
  if (lower == 0) [[unlikely]] {
    const double rank = static_cast<double>(from_end + 1) / 2;
    lower = normal_quantile((rank - 0.375) / (static_cast<double>(ranked_) + 0.25));
    if (whole_rank) lower_scores_[from_end / 2] = lower;
  }
  return from_end == from_bottom ? lower : -lower;
}

void Ranking::write_scores(std::size_t chain_length, std::span<double> scores) {
  const auto [values, places] = in_half_chains(chain_length);
  label_ties(values, places, scores,
             [&](std::size_t below, std::size_t through) { return score(below, through); });
}

// The distances rise both ways from the median, so merging the two sides sorts them.
void Ranking::write_folded_scores(std::size_t chain_length, double median, std::span<double> scores) {
  const auto [values, places] = in_half_chains(chain_length);
  constexpr double none = std::numeric_limits<double>::infinity();
  std::size_t low = std::ranges::lower_bound(values, median) - values.begin();
  std::size_t high = low;  // the draws from low up to high have their scores
  while (high - low < values.size()) {
    const double nearest = std::min(low > 0 ? median - values[low - 1] : none,
                                    high < values.size() ? values[high] - median : none);
    std::size_t next_low = low;
    std::size_t next_high = high;
    while (next_low > 0 && median - values[next_low - 1] == nearest) --next_low;
    while (next_high < values.size() && values[next_high] - median == nearest) ++next_high;
    const double shared = score(high - low, next_high - next_low);
    while (low > next_low) scores[places[--low]] = shared;
    while (high < next_high) scores[places[high++]] = shared;
  }
}

}  // namespace mixwell::diagnostics
