#include "mixwell/finite/dense_eigenvalues.h"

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

Dominant dominant_eigenvalue(const Matrix& matrix) {
  const Eigen::EigenSolver<Matrix> solver(matrix);
  check(solver.info());
  Index first = 0;
  const double modulus = solver.eigenvalues().cwiseAbs().maxCoeff(&first);
  // A complex pair shares two columns: the real and the imaginary part.
  const auto parts =
      solver.pseudoEigenvectors().middleCols(first, solver.eigenvalues()[first].imag() > 0 ? 2 : 1);
  return {modulus, parts.bottomRows(1).norm() / parts.norm()};
}

}  // namespace mixwell::finite
