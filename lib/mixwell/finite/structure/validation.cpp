#include "mixwell/finite/structure/validation.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "mixwell/finite/structure/matrices.h"

namespace mixwell::finite {
namespace {

constexpr double arithmetic_error = 1e-12;
constexpr double single_precision_error = 1e-6;
constexpr double largest_rounding_error = 0.035;
constexpr int fewest_decimals = 2;
constexpr int most_typed_digits = 9;
constexpr double error_of_shifting = 1e-14;  // a decimal point, relative
constexpr double row_sum_of_rates = 1e-6;    // at most, relative to its diagonal

struct Precision {
  int decimals;
  double units;  // the sum of a unit in the last place of each entry
};

/// A row may have been rounded to a number of decimals or of significant digits; its longest entries show how
/// many. Longer ones still, such as 1/3, count as exact.
Precision precision_of(const SparseMatrix& matrix, Index row) {
  int decimals = fewest_decimals;
  std::vector<int> exponents;
  int most_digits = fewest_decimals;
  for (Move move(matrix, row); move; ++move) {
    const int exponent = static_cast<int>(std::floor(std::log10(move.value())));
    double shifted = move.value() / std::pow(10.0, exponent);
    for (int digits = 1; digits <= most_typed_digits; ++digits, shifted *= 10) {
      if (std::abs(shifted - std::round(shifted)) > error_of_shifting * shifted) continue;
      exponents.push_back(exponent);
      most_digits = std::max(most_digits, digits);
      decimals = std::max(decimals, digits - 1 - exponent);
      break;
    }
  }
  double sum = 0;
  for (const int exponent : exponents) {
    sum += std::pow(10.0, -std::clamp(most_digits - 1 - exponent, fewest_decimals, decimals));
  }
  return {decimals, sum};
}

bool sums_to_one(const SparseMatrix& matrix, Index row, double sum) {
  const double miss = std::abs(sum - 1);
  if (miss <= single_precision_error) return true;
  if (miss > largest_rounding_error) return false;
  const auto [decimals, units] = precision_of(matrix, row);
  // Halves are rounded up, so only a sum above 1 can reach its bound.
  if (sum > 1) return miss <= units / 2 + arithmetic_error;
  const bool may_be_cut_off = decimals > fewest_decimals;  // 0.666
  return miss < (may_be_cut_off ? units : units / 2) - arithmetic_error;
}

/// A NaN may pass, but shows in its row's sum.
bool is_square_and_not_negative(const Dense& matrix) {
  return matrix.size() > 0 && matrix.rows() == matrix.cols() && matrix.minCoeff() >= 0;
}

std::string numbered(Index state, const Names& names) {
  return names ? fmt::format("{} ({})", state + 1, names(state)) : fmt::format("{}", state + 1);
}

}  // namespace

void check_weights(const SparseMatrix& weights, const Names& names) {
  if (weights.rows() != weights.cols() || weights.rows() == 0) {
    fail("the matrix is {} by {}; it needs one row and one column for each state", weights.rows(),
         weights.cols());
  }
  for (Index i = 0; i < weights.rows(); ++i) {
    for (Move move(weights, i); move; ++move) {
      if (move.value() >= 0 && std::isfinite(move.value())) continue;
      const bool rates = move.col() == i && std::abs(row_sums(weights)[i]) < -row_sum_of_rates * move.value();
      fail("row {}, column {} is {}; {}", numbered(i, names), numbered(move.col(), names), move.value(),
           rates ? "for a matrix of rates Q, give I + Q / r, with r above every rate of leaving"
                 : "an entry must be finite and not negative");
    }
  }
}

Vector checked_row_sums(const Dense& weights) {
  Vector sums = product(weights, Vector::Ones(weights.cols()));
  if (!is_square_and_not_negative(weights) || !sums.allFinite()) check_weights(to_sparse(weights));
  return sums;
}

bool is_stochastic(const Dense& matrix) {
  return is_square_and_not_negative(matrix) &&
         ((product(matrix, Vector::Ones(matrix.cols())).array() - 1).abs() <= arithmetic_error).all();
}

bool rows_sum_to_one(const SparseMatrix& matrix) {
  const Vector sums = row_sums(matrix);
  for (Index i = 0; i < sums.size(); ++i) {
    if (!sums_to_one(matrix, i, sums[i])) return false;
  }
  return true;
}

bool columns_sum_to_one(const SparseMatrix& matrix) {
  // The total mostly spares transposing it.
  return std::abs(row_sums(matrix).mean() - 1) <= largest_rounding_error &&
         rows_sum_to_one(transposed(matrix));
}

std::string make_stochastic(SparseMatrix& transitions, const Names& names, bool allow_empty_rows) {
  check_weights(transitions, names);
  const Vector sums = row_sums(transitions);
  Index rescaled = 0;
  Index worst = 0;
  for (Index i = 0; i < sums.size(); ++i) {
    const double miss = std::abs(sums[i] - 1);
    if (miss <= arithmetic_error || (allow_empty_rows && sums[i] == 0)) continue;
    if (!sums_to_one(transitions, i, sums[i])) {
      fail("row {} sums to {:.10g}, not 1; {}", numbered(i, names), sums[i],
           columns_sum_to_one(transitions)
               ? "the columns sum to 1, so transpose the matrix: a row holds the moves out of one state"
           : sums[i] == 0 ? "a state that is never left has 1 on the diagonal"
                          : "rounding does not explain that, so correct its entries");
    }
    if (rescaled++ == 0 || miss > std::abs(sums[worst] - 1)) worst = i;
  }
  if (rescaled == 0) return "";
  normalise_rows(transitions);
  return fmt::format("Row {} sums to {:.13g}, as rounded entries do; it {} rescaled to sum to 1.",
                     numbered(worst, names), sums[worst],
                     rescaled == 1 ? "was" : fmt::format("and {} more were", rescaled - 1));
}

std::string make_stochastic(Matrix& transitions) {
  if (is_stochastic(transitions)) return "";
  SparseMatrix sparse = to_sparse(transitions);
  std::string note = make_stochastic(sparse);
  transitions = to_dense(sparse);
  return note;
}

Vector checked_distribution(const Vector& distribution, Index states) {
  if (distribution.size() != states) {
    fail("the distribution has {} entries, but the chain has {} states", distribution.size(), states);
  }
  if (!(distribution.array() >= 0).all()) fail("a distribution's entries must be numbers from 0 to 1");
  const double sum = distribution.sum();
  if (std::abs(sum - 1) > single_precision_error &&
      !sums_to_one(to_sparse(distribution.transpose()), 0, sum)) {
    fail("the distribution sums to {:.10g}, not 1; correct its entries", sum);
  }
  return distribution / sum;
}

void normalise_rows(SparseMatrix& weights) {
  for (Index i = 0; i < weights.rows(); ++i) {
    auto row = Vector::Map(weights.valuePtr() + weights.outerIndexPtr()[i], weights.row(i).nonZeros());
    if (row.size() == 0) continue;
    row /= row.sum();
    if (row.minCoeff() == 0)
      fail("the weights in row {} are too large or too far apart; rescale them", i + 1);
  }
}

}  // namespace mixwell::finite
