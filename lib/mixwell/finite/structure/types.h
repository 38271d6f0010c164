#pragma once

// Row i of a transition matrix holds the probabilities of leaving state i. States are numbered from 0, except
// in messages. Functions expect a matrix that has passed validation.h, and a sparse one to store no zeros.

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include "mixwell/error.h"

namespace mixwell::finite {

using Eigen::Index;
using Matrix = Eigen::MatrixXd;
using Dense = Eigen::Ref<const Matrix>;  // a matrix or a part of one, as an argument
using Vector = Eigen::VectorXd;
using SparseMatrix = Eigen::SparseMatrix<double, Eigen::RowMajor>;
using Move = SparseMatrix::InnerIterator;

/// The question is sound, but its answer could not be found to a precision that deserves trust.
class Unsolved : public Error {
 public:
  using Error::Error;
};

/// The work that one question may still spend on iterating, counted in visits to a sparse matrix's entries.
/// It is not a time, so that the answer does not depend on the machine.
class Budget {
 public:
  explicit Budget(double effort = 1) : left_(effort * usual) {}

  [[nodiscard]] static Budget of(double work) { return Budget(work / usual); }
  [[nodiscard]] Budget times(double factor) const {
    Budget more = *this;
    more.left_ *= factor;
    return more;
  }
  [[nodiscard]] bool spend(double work) {
    if (work > left_) return false;
    left_ -= work;
    return true;
  }

 private:
  static constexpr double usual = 3e9;
  double left_;
};

}  // namespace mixwell::finite
