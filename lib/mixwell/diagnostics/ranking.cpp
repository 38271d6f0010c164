#include "mixwell/diagnostics/ranking.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "mixwell/diagnostics/inverse_cdf.h"
#include "mixwell/error.h"
#include "mixwell/simd/sort.h"

namespace mixwell::diagnostics {
namespace {

// Rejections make ties at random, and draws lie on either side of the median at random, so the loops over
// draws choose by masks: a branch would be mispredicted half of the time.
template <class Whole>
Whole either(bool condition, Whole if_true, Whole if_false) {
  return if_false ^ ((if_true ^ if_false) & (Whole{0} - static_cast<Whole>(condition)));
}

/// For each of some sorted values, where its run of equal ones starts.
void find_runs(std::span<const double> sorted, std::vector<std::uint32_t>& starts) {
  starts.resize(sorted.size());
  for (std::uint32_t i = 1, start = 0; i < sorted.size(); ++i)
    starts[i] = start = either(sorted[i] > sorted[i - 1], i, start);
}

/// Gives each run `label(start, end)`.
template <class Label>
void label_runs(std::span<const std::uint32_t> starts, std::span<const std::uint32_t> places,
                std::span<double> out, Label label) {
  auto end = static_cast<std::uint32_t>(starts.size());
  for (std::uint32_t i = end; i-- > 0;) {
    out[places[i]] = label(starts[i], end);
    end = either(starts[i] == i, i, end);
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

void Ranking::write_ranks(std::span<double> ranks) {
  find_runs(sorted_, starts_);
  label_runs(starts_, order_, ranks, [](std::size_t below, std::size_t through) {
    return static_cast<double>(below + 1 + through) / 2;
  });
}

Ranking::Ordered Ranking::in_half_chains(std::size_t chain_length) {
  Ordered kept{sorted_, order_};
  if (chain_length % 2 == 1) {
    if (order_halves_.empty()) {
      sorted_halves_.resize(sorted_.size());
      order_halves_.resize(order_.size());
      const auto length = static_cast<std::uint32_t>(chain_length);
      std::size_t count = 0;
      for (std::size_t i = 0; i < order_.size(); ++i) {
        if (order_[i] % length == length / 2) continue;
        sorted_halves_[count] = sorted_[i];
        order_halves_[count++] = order_[i];
      }
      sorted_halves_.resize(count);
      order_halves_.resize(count);
    }
    kept = {sorted_halves_, order_halves_};
  }
  if (lower_scores_.size() != kept.values.size() + 1) lower_scores_.assign(kept.values.size() + 1, 0);
  return kept;
}

void Ranking::score_runs(std::span<const std::uint32_t> places, std::span<double> scores) {
  const auto score = [count = places.size(), known = lower_scores_.data()](std::size_t below,
                                                                           std::size_t through) {
    const std::size_t from_bottom = below + through;  // twice the rank, less 1
    const std::size_t from_end = std::min(from_bottom, 2 * count - from_bottom);
    if (known[from_end] == 0) [[unlikely]] {
      const double rank = static_cast<double>(from_end + 1) / 2;
      known[from_end] = normal_quantile((rank - 0.375) / (static_cast<double>(count) + 0.25));
    }
    return from_end == from_bottom ? known[from_end] : -known[from_end];
  };
  label_runs(starts_, places, scores, score);
}

void Ranking::write_scores(std::size_t chain_length, std::span<double> scores) {
  const auto [values, places] = in_half_chains(chain_length);
  find_runs(values, starts_);
  score_runs(places, scores);
}

// The distances rise both ways from the median, so merging the two sides sorts them.
void Ranking::write_folded_scores(std::size_t chain_length, double median, std::span<double> scores) {
  const auto [values, places] = in_half_chains(chain_length);
  // The distances wait where the scores will be. As integers they keep their order, and compare sooner.
  std::ranges::transform(values, scores.begin(), [=](double value) { return std::abs(value - median); });
  const auto distance = [&](std::size_t i) { return std::bit_cast<std::uint64_t>(scores[i]); };
  folded_order_.resize(values.size());
  starts_.resize(values.size());
  std::uint32_t taken = 0;
  std::uint32_t start = 0;
  std::uint64_t last = 0;
  const auto take = [&, from = places.data()](std::size_t i) {
    starts_[taken] = start = either(distance(i) == last, start, taken);
    last = distance(i);
    folded_order_[taken++] = from[i];
  };
  std::size_t low = std::ranges::lower_bound(values, median) - values.begin();
  std::size_t high = low;  // the draws from low up to high have been taken
  while (low > 0 && high < values.size()) {
    const bool lower = distance(low - 1) < distance(high);
    take(either(lower, low - 1, high));
    low -= static_cast<std::size_t>(lower);
    high += static_cast<std::size_t>(!lower);
  }
  while (low > 0) take(--low);
  while (high < values.size()) take(high++);
  score_runs(folded_order_, scores);
}

}  // namespace mixwell::diagnostics
