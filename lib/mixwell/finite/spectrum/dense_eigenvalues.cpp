#include "mixwell/finite/spectrum/dense_eigenvalues.h"

#include <Eigen/Eigenvalues>

namespace mixwell::finite {
namespace {

void check(Eigen::ComputationInfo outcome) {
  if (outcome != Eigen::Success) throw Unsolved("the QR iteration for the eigenvalues did not converge");
}

}  // namespace

Vector symmetric_eigenvalues(const Matrix& matrix) {
  const Eigen::SelfAdjointEigenSolver<Matrix> solver(matrix, Eigen::EigenvaluesOnly);
  check(solver.info());
  return solver.eigenvalues();
}

Eigenpairs symmetric_eigenpairs(const Matrix& matrix) {
  const Eigen::SelfAdjointEigenSolver<Matrix> solver(matrix);
  check(solver.info());
  return {solver.eigenvalues(), solver.eigenvectors()};
}

Eigen::VectorXcd general_eigenvalues(const Matrix& matrix) {
  const Eigen::EigenSolver<Matrix> solver(matrix, false);
  check(solver.info());
  return solver.eigenvalues();
}

std::vector<RitzValue> ritz_values(const Matrix& projection) {
  const Eigen::EigenSolver<Matrix> solver(projection);
  check(solver.info());
  std::vector<RitzValue> values;
  for (Index first = 0; first < projection.cols();) {
    // A complex pair shares two columns: the real and the imaginary part.
    const std::complex<double> value = solver.eigenvalues()[first];
    const auto parts = solver.pseudoEigenvectors().middleCols(first, value.imag() > 0 ? 2 : 1);
    values.push_back({std::abs(value), parts.bottomRows(1).norm() / parts.norm()});
    first += parts.cols();
  }
  return values;
}

}  // namespace mixwell::finite
