#include "mixwell/finite/structure/matrices.h"

#include <numeric>

#include "mixwell/random/stream.h"
#include "mixwell/simd/matrix.h"

namespace mixwell::finite {
namespace {

constexpr Index strip = 16;  // rows at a time, so that every cache line of a dense matrix is used whole

bool is_large_and_full(Index states, Index entries, Index places) {
  constexpr Index large = 400;
  constexpr Index sparsest = 4;  // one entry in so many
  return states >= large && sparsest * entries > places;
}

}  // namespace

void for_each_row(const Dense& matrix, const std::function<void(Index, std::span<const double>)>& use) {
  Matrix rows(matrix.cols(), std::min(strip, matrix.rows()));
  for (Index first = 0; first < matrix.rows(); first += strip) {
    const Index count = std::min(strip, matrix.rows() - first);
    for (Index j = 0; j < matrix.cols(); ++j) {
      for (Index i = 0; i < count; ++i) rows(j, i) = matrix(first + i, j);
    }
    for (Index i = 0; i < count; ++i)
      use(first + i, std::span<const double>(rows.col(i).data(), rows.rows()));
  }
}

SparseMatrix to_sparse(const Dense& matrix) {
  SparseMatrix sparse(matrix.rows(), matrix.cols());
  sparse.reserve((matrix.array() != 0).count() + 1);
  for_each_row(matrix, [&](Index i, std::span<const double> row) {
    int end = sparse.outerIndexPtr()[i];
    for (int j = 0; j < std::ssize(row); ++j) {
      // A zero is written too, and then overwritten, which spares a branch that cannot be predicted.
      sparse.innerIndexPtr()[end] = j;
      sparse.valuePtr()[end] = row[j];
      end += row[j] != 0 ? 1 : 0;
    }
    sparse.outerIndexPtr()[i + 1] = end;
  });
  sparse.resizeNonZeros(sparse.nonZeros());
  return sparse;
}

Matrix to_dense(const SparseMatrix& matrix) {
  Matrix dense(matrix.rows(), matrix.cols());
  Matrix rows(strip, matrix.cols());
  for (Index first = 0; first < matrix.rows(); first += strip) {
    const Index count = std::min(strip, matrix.rows() - first);
    rows.setZero();
    for (Index i = 0; i < count; ++i) {
      for (Move move(matrix, first + i); move; ++move) rows(i, move.col()) = move.value();
    }
    dense.middleRows(first, count) = rows.topRows(count);
  }
  return dense;
}

SparseMatrix transposed(const SparseMatrix& matrix) {
  SparseMatrix result(matrix.cols(), matrix.rows());
  result.resizeNonZeros(matrix.nonZeros());
  std::vector<int> next(matrix.cols() + 1);
  for (Index i = 0; i < matrix.rows(); ++i) {
    for (Move move(matrix, i); move; ++move) ++next[move.col() + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::ranges::copy(next, result.outerIndexPtr());
  for (int i = 0; i < matrix.rows(); ++i) {
    for (Move move(matrix, i); move; ++move) {
      const int place = next[move.col()]++;
      result.innerIndexPtr()[place] = i;
      result.valuePtr()[place] = move.value();
    }
  }
  return result;
}

bool is_large_and_full(const Dense& matrix) {
  constexpr Index between_sampled_columns = 37;
  const auto sample =
      matrix(Eigen::seq(0, matrix.rows() - 1), Eigen::seq(0, matrix.cols() - 1, between_sampled_columns));
  return is_large_and_full(matrix.rows(), (sample.array() != 0).count(), sample.size());
}

bool is_large_and_full(const SparseMatrix& matrix) {
  return is_large_and_full(matrix.rows(), matrix.nonZeros(), matrix.size());
}

Vector row_sums(const SparseMatrix& matrix) {
  Vector sums(matrix.rows());
  for (Index i = 0; i < matrix.rows(); ++i) {
    sums[i] = Vector::Map(matrix.valuePtr() + matrix.outerIndexPtr()[i], matrix.row(i).nonZeros()).sum();
  }
  return sums;
}

Index count_empty_rows(const SparseMatrix& matrix) {
  Index count = 0;
  for (Index i = 0; i < matrix.rows(); ++i) count += matrix.row(i).nonZeros() == 0 ? 1 : 0;
  return count;
}

void multiply(const SparseMatrix& a, const Vector& x, Vector& y) {
  y.resize(a.rows());
  for (Index i = 0; i < a.rows(); ++i) {
    double sum = 0;
    for (Move move(a, i); move; ++move) sum += move.value() * x[move.col()];
    y[i] = sum;
  }
}

void add_product(Eigen::Ref<Matrix> c, const Dense& a, const Dense& b) {
  const auto size = [](Index count) { return static_cast<std::size_t>(count); };
  simd::multiply_add({c.data(), size(c.rows()), size(c.cols()), size(c.outerStride())},
                     {a.data(), size(a.rows()), size(a.cols()), size(a.outerStride())},
                     {b.data(), size(b.rows()), size(b.cols()), size(b.outerStride())});
}

Matrix product(const Dense& a, const Dense& b) {
  Matrix c = Matrix::Zero(a.rows(), b.cols());
  add_product(c, a, b);
  return c;
}

double step_work(const SparseMatrix& a) {
  constexpr Index passes_over_the_vector = 4;
  return static_cast<double>(a.nonZeros() + passes_over_the_vector * a.rows());
}
double step_work(const Dense& a) {
  constexpr double entries_in_a_visit = 8;
  return static_cast<double>(a.size()) / entries_in_a_visit;
}

Vector scattered(Index size) {
  Vector values(size);
  Stream(Seed(0)).fill(Variate::uniform, std::span(values.data(), size));
  return values;
}

}  // namespace mixwell::finite
