#include <unsupported/Eigen/MatrixFunctions>

#include "mixwell/finite/laws/evolution.h"
#include "mixwell/formula/operations/functions.h"

namespace mixwell::formula {
namespace {

using Matrix = Eigen::MatrixXd;

Matrix exponential_of(const Matrix& a) {
  if (a.allFinite()) return a.exp();
  return Matrix::Constant(a.rows(), a.cols(), std::numeric_limits<double>::quiet_NaN());
}

/// Rates of moving between states, with one more state for what the rows lose. Nothing if they are not rates.
std::optional<Matrix> as_generator(const Matrix& a) {
  const Eigen::Index n = a.rows();
  Matrix rates = Matrix::Zero(n + 1, n + 1);
  rates.topLeftCorner(n, n) = a;
  for (Eigen::Index i = 0; i < n; ++i) {
    const double rounding =
        static_cast<double>(n) * std::numeric_limits<double>::epsilon() * std::abs(a(i, i));
    const double loss = -a.row(i).sum();
    if (loss < -rounding || (a.row(i).array() < 0).count() > (a(i, i) < 0 ? 1 : 0)) return std::nullopt;
    rates(i, n) = loss > rounding ? loss : 0;
  }
  return rates;
}

/// Each squaring would double the error in the sums of the rows, so they are put back to 1.
Matrix transitions_of(const Matrix& rates) {
  const int squarings = std::ilogb(rates.cwiseAbs().maxCoeff()) + 1;
  Matrix transitions = exponential_of(rates * std::ldexp(1.0, -squarings)).cwiseMax(0.0);
  for (int i = 0; i < squarings; ++i) transitions = finite::two_steps(transitions);
  return transitions.topLeftCorner(rates.rows() - 1, rates.rows() - 1);
}

/// The usual way loses a digit for each tenfold in the size of the entries. A chain's rates need not.
Matrix careful_exponential_of(const Matrix& a) {
  constexpr double stiff = 1000;
  if (a.allFinite() && a.cwiseAbs().maxCoeff() > stiff) {
    if (const auto rates = as_generator(a)) return transitions_of(*rates);
    if (const auto rates = as_generator(a.transpose())) return transitions_of(*rates).transpose();
  }
  return exponential_of(a);
}

Eigen::Map<const Matrix> square(const Argument& argument) {
  const auto n = static_cast<Eigen::Index>(std::sqrt(static_cast<double>(argument.size)));
  return {argument.data, n, n};
}

void write(const Matrix& result, const Frame& frame) { std::copy_n(result.data(), result.size(), frame.out); }

/// From A and the adjoint G of exp(A), that of A is the top right block of exp([[A', G], [0, A']]).
void compute_adjoint(const Frame& frame) {
  const auto a = square(frame.in[0]);
  const auto adjoint = square(frame.in[1]);
  const Eigen::Index n = a.rows();
  // The block is linear in G, whose size must not decide how often the matrix is squared.
  const double scale = std::max(adjoint.cwiseAbs().sum(), std::numeric_limits<double>::min());
  Matrix blocks = Matrix::Zero(2 * n, 2 * n);
  blocks.topLeftCorner(n, n) = blocks.bottomRightCorner(n, n) = a.transpose();
  blocks.topRightCorner(n, n) = adjoint / scale;
  write(scale * exponential_of(blocks).topRightCorner(n, n), frame);
}

const Operation adjoint_of_exponential{.name = "the gradient of matrix_exp",
                                       .prepare = stateless(compute_adjoint)};

const Operation matrix_exponential{
    .name = "matrix_exp",
    .prepare =
        stateless([](const Frame& frame) { write(careful_exponential_of(square(frame.in[0])), frame); }),
    .adjoint = [](const Backward& at) {
      return at.result->graph->add(adjoint_of_exponential, at.result->shape, {at[0], at.adjoint});
    }};

}  // namespace

void add_matrix_exponential(Functions& functions) {
  functions.add("matrix_exp", 1, [](const Call& x) {
    return x.graph.add(matrix_exponential, x[0]->shape, {x.square_matrix(0)});
  });
}

}  // namespace mixwell::formula
