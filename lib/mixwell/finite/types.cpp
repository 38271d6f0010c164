#include "mixwell/finite/types.h"

#include <random>

#include "mixwell/simd/matrix.h"

namespace mixwell::finite {

SparseMatrix to_sparse(const Matrix& matrix) {
  SparseMatrix sparse(matrix.rows(), matrix.cols());
  sparse.reserve((matrix.array() != 0).count());
  for (Index i = 0; i < matrix.rows(); ++i) {
    sparse.startVec(i);
    for (Index j = 0; j < matrix.cols(); ++j) {
      if (matrix(i, j) != 0) sparse.insertBack(i, j) = matrix(i, j);
    }
  }
  sparse.finalize();
  return sparse;
}

SparseMatrix transposed(const SparseMatrix& matrix) { return matrix.transpose(); }

Vector row_sums(const SparseMatrix& matrix) {
  Vector sums;
  multiply(matrix, Vector::Ones(matrix.cols()), sums);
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

Matrix product(const Eigen::Ref<const Matrix>& a, const Eigen::Ref<const Matrix>& b) {
  const auto size = [](Index count) { return static_cast<std::size_t>(count); };
  Matrix c = Matrix::Zero(a.rows(), b.cols());
  simd::multiply_add({c.data(), size(c.rows()), size(c.cols()), size(c.rows())},
                     {a.data(), size(a.rows()), size(a.cols()), size(a.outerStride())},
                     {b.data(), size(b.rows()), size(b.cols()), size(b.outerStride())});
  return c;
}

double step_work(const SparseMatrix& a) { return static_cast<double>(a.nonZeros() + 4 * a.rows()); }

Vector scattered(Index size) {
  std::mt19937 bits;
  Vector values(size);
  for (double& value : values) value = (static_cast<double>(bits()) + 0.5) * 0x1p-32;
  return values;
}

}  // namespace mixwell::finite
