#pragma once

#include <cstddef>

namespace mixwell::simd {

/// Column-major: element (i, j) is `data[i + j * stride]`.
struct MatrixView {
  double* data;
  std::size_t rows, columns, stride;
};

struct ConstMatrixView {
  const double* data;
  std::size_t rows, columns, stride;
};

/// C += A·B. The shapes must agree, and no element of C may be one of A or B. The order of the sums depends
/// on the shapes alone, never on a vector's width.
void multiply_add(const MatrixView& c, const ConstMatrixView& a, const ConstMatrixView& b);

}  // namespace mixwell::simd
