#include "mixwell/diagnostics/pieces.h"

#include <algorithm>
#include <cmath>

#include "mixwell/diagnostics/autocovariance.h"
#include "mixwell/error.h"
#include "mixwell/simd/series.h"

namespace mixwell::diagnostics {
namespace {

double variance(std::vector<double> values) {
  return simd::centre(values).sum_of_squares / static_cast<double>(values.size() - 1);
}

}  // namespace

void Pieces::clear() {
  series_.clear();
  means_.clear();
  squares_ = 0;
}

void Pieces::cut(std::span<double> draws, std::size_t chains, Split split) {
  clear();
  const auto add = [&](std::span<double> piece) {
    if (piece.empty()) return;
    const simd::Centring centring = simd::centre(piece);
    series_.emplace_back(piece);
    means_.push_back(centring.mean);
    squares_ += centring.sum_of_squares;
  };
  const std::size_t whole = draws.size() / chains;
  for (std::size_t c = 0; c < chains; ++c) {
    const std::span<double> chain = draws.subspan(c * whole, whole);
    if (split == Split::no) {
      add(chain);
    } else {
      add(chain.first(whole / 2));
      add(chain.last(whole / 2));
    }
  }
}

void Pieces::cut_about_common_mean(std::span<double> draws, std::size_t chains) {
  clear();
  const simd::Centring centring = simd::centre(draws);
  for (std::size_t c = 0; c < chains; ++c) series_.push_back(Chains{draws, chains}[c]);
  means_.assign(chains, centring.mean);
  squares_ = centring.sum_of_squares;
}

VarianceParts Pieces::variance_parts() const {
  if (length() < 2) return {};
  const auto n = static_cast<double>(length());
  const double between = n * variance(means_);
  return {.within = mean_square() * n / (n - 1), .between = between, .pooled = mean_square() + between / n};
}

double Pieces::rhat() const {
  const VarianceParts parts = variance_parts();
  return std::sqrt(parts.pooled / parts.within);
}

double Pieces::rhat_nested(std::size_t superchains) const {
  if (series_.empty()) return undefined;
  if (superchains < 2 || series_.size() % superchains != 0) {
    fail("nested R-hat needs two or more superchains of equal size, and {} chains do not make {}",
         series_.size(), superchains);
  }
  const std::size_t members = series_.size() / superchains;
  if (members == 1 && length() == 1) return undefined;
  double within = length() > 1 ? variance_parts().within : 0;
  std::vector<double> chain_means = means_;
  std::vector<double> superchain_means;
  for (std::size_t k = 0; k < superchains; ++k) {
    const simd::Centring group = simd::centre(std::span(chain_means).subspan(k * members, members));
    superchain_means.push_back(group.mean);
    if (members > 1) within += group.sum_of_squares / static_cast<double>((members - 1) * superchains);
  }
  return std::sqrt(1 + variance(superchain_means) / within);
}

double Pieces::least_time() const { return 1 / std::log10(count()); }

double Pieces::time() const {
  constexpr std::size_t unread_lags = 5;  // the last rest on too few products
  const VarianceParts parts = variance_parts();
  if (length() < 3 || !(parts.pooled > 0)) return undefined;
  // Nothing can be estimated from so few lags. Half the draws is the cautious figure that R's posterior
  // gives.
  if (length() <= unread_lags) return std::max(2.0, least_time());

  Autocovariance covariance(series_);
  const auto correlation = [&](std::size_t lag) {
    return 1 - (parts.within - covariance.at(lag)) / parts.pooled;
  };
  double time = -1;
  double smallest_pair = 2;
  for (std::size_t lag = 0;; lag += 2) {
    const double at_lag = correlation(lag);
    const double even = lag == 0 ? 1 : at_lag;
    const double pair = even + correlation(lag + 1);
    if (pair <= 0 || lag + unread_lags >= length()) {
      // Ending on the even lag steadies the estimate for antithetic chains.
      if (even > 0 || pair >= 0) time += even;
      return std::max(time, least_time());
    }
    smallest_pair = std::min(smallest_pair, pair);
    time += 2 * smallest_pair;
    covariance.expect_decay(lag, pair / 2);
  }
}

}  // namespace mixwell::diagnostics
