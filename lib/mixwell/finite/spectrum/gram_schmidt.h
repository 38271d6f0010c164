#pragma once

#include "mixwell/finite/structure/types.h"

namespace mixwell::finite {

/// Takes out of `x` its parts along the orthonormal columns of `basis`, and returns their coefficients.
Vector orthogonalise(Eigen::Ref<Vector> x, const Dense& basis);

}  // namespace mixwell::finite
