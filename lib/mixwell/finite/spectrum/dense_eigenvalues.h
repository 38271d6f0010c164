#pragma once

// Eigen's solvers, which are slow to compile, in one place. All throw Unsolved if they do not converge.

#include <vector>

#include "mixwell/finite/structure/types.h"

namespace mixwell::finite {

[[nodiscard]] Vector symmetric_eigenvalues(const Matrix& matrix);
[[nodiscard]] Eigen::VectorXcd general_eigenvalues(const Matrix& matrix);

struct Eigenpairs {
  Vector values;  // ascending
  Matrix vectors;
};

[[nodiscard]] Eigenpairs symmetric_eigenpairs(const Matrix& matrix);

struct RitzValue {
  double modulus;
  double last_component;  // the size of that of its eigenvector of unit length
};

/// The eigenvalues of a projected matrix. A complex pair counts once.
[[nodiscard]] std::vector<RitzValue> ritz_values(const Matrix& projection);

}  // namespace mixwell::finite
