#include "mixwell/finite/spectrum/gram_schmidt.h"

#include "mixwell/finite/structure/matrices.h"

namespace mixwell::finite {

Vector orthogonalise(Eigen::Ref<Vector> x, const Dense& basis) {
  // Gram–Schmidt loses orthogonality to rounding, and a second pass restores it.
  constexpr int passes = 2;
  Vector coefficients = Vector::Zero(basis.cols());
  for (int pass = 0; pass < passes && basis.cols() > 0; ++pass) {
    const Vector parts = product(as_row(x), basis).transpose();
    add_product(Matrix::Map(x.data(), x.size(), 1), basis, -parts);
    coefficients += parts;
  }
  return coefficients;
}

}  // namespace mixwell::finite
