// The likelihood of a hidden Markov model by the forward recursion, and its gradient by the backward one.

#include <cmath>
#include <limits>
#include <numeric>

#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/arrays.h"
#include "mixwell/formula/operations/functions.h"

namespace mixwell::formula {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Whether each of the `rows` rows is a probability distribution.
bool is_stochastic(std::span<const double> matrix, std::size_t rows) {
  for (std::size_t row = 0; row < rows; ++row) {
    double total = 0;
    for (std::size_t i = row; i < matrix.size(); i += rows) total += matrix[i] >= 0 ? matrix[i] : infinity;
    if (!(std::abs(total - 1) < 1e-8)) return false;
  }
  return true;
}

/// Chooses the scale of one time's emissions so that its likeliest state has a forward weight of 1. Returns
/// the logarithm of what it divided them by.
double rescale(std::span<const double> predicted, const double* log_omega, double* omega, double* alpha) {
  const auto possible = [&](std::size_t k) { return predicted[k] >= std::numeric_limits<double>::min(); };
  double shift = -infinity;
  for (std::size_t k = 0; k < predicted.size(); ++k) {
    if (possible(k)) shift = std::max(shift, std::log(predicted[k]) + log_omega[k]);
  }
  for (std::size_t k = 0; k < predicted.size(); ++k) {
    omega[k] = possible(k) && shift > -infinity ? std::exp(log_omega[k] - shift) : 0;
    alpha[k] = omega[k] * predicted[k];
  }
  return shift;
}

/// Gives the scaled emissions, the scaled forward weights and the log likelihood, one after another.
Step prepare_forward(const Node& node) {
  const std::size_t size = node.arguments[0]->size;
  return [exponentiate = simd::Loop(simd::Op::exp, {size, 1}, nullptr, simd::each(nullptr)), size,
          predicted = std::vector<double>(node.arguments[2]->size),
          shifts = std::vector<double>(node.arguments[0]->shape[1])](const Frame& frame) mutable {
    const std::size_t states = predicted.size();
    const double* log_omega = frame.in[0].data;
    const double* gamma = frame.in[1].data;
    double* omega = frame.out;
    double* alpha = frame.out + size;
    for (std::size_t t = 0, at = 0; at < size; ++t, at += states) {
      double largest = log_omega[at];
      for (std::size_t k = 1; k < states; ++k) largest = std::max(largest, log_omega[at + k]);
      for (std::size_t k = 0; k < states; ++k) omega[at + k] = log_omega[at + k] - largest;
      shifts[t] = largest;
    }
    exponentiate.in[0] = exponentiate.out = omega;
    exponentiate();
    double log_scale = 0;
    for (std::size_t t = 0, at = 0; at < size; ++t, at += states) {
      double total = 0;
      for (std::size_t k = 0; k < states; ++k) {
        predicted[k] = t == 0 ? frame.in[2](k)
                              : std::inner_product(alpha + at - states, alpha + at, gamma + k * states, 0.0);
        total += alpha[at + k] = omega[at + k] * predicted[k];
      }
      constexpr double faint = 0x1p-64;
      log_scale += total < faint || shifts[t] == -infinity
                       ? rescale(predicted, log_omega + at, omega + at, alpha + at)
                       : shifts[t];
    }
    const bool valid = is_stochastic(frame.in[1].span(), states) && is_stochastic(frame.in[2].span(), 1);
    alpha[size] =
        valid ? log_scale + std::log(std::accumulate(alpha + size - states, alpha + size, 0.0)) : -infinity;
  };
}

/// From the forward pass and Gamma, the derivatives by log_omega, Gamma and rho, one after another.
Step prepare_backward(const Node& node) {
  return [beta = std::vector<double>(node.arguments[1]->shape[0])](const Frame& frame) mutable {
    const std::size_t states = beta.size();
    const std::size_t size = frame.in[0].size / 2;
    const double* omega = frame.in[0].data;
    const double* alpha = omega + size;
    const double* gamma = frame.in[1].data;
    double* by_gamma = frame.out + size;
    double* by_prediction = by_gamma + states * states;  // at the first time, the prediction is rho
    std::fill_n(by_gamma, states * states, 0);
    std::ranges::fill(beta, 1 / std::accumulate(alpha + size - states, alpha + size, 0.0));
    for (std::size_t at = size - states;; at -= states) {
      for (std::size_t k = 0; k < states; ++k) {
        frame.out[at + k] = alpha[at + k] * beta[k];
        by_prediction[k] = omega[at + k] * beta[k];
      }
      if (at == 0) return;
      for (std::size_t j = 0; j < states; ++j) {
        double total = 0;
        for (std::size_t k = 0; k < states; ++k) {
          total += gamma[j + k * states] * by_prediction[k];
          by_gamma[j + k * states] += alpha[at - states + j] * by_prediction[k];
        }
        beta[j] = total;
      }
    }
  };
}

const Operation forward{.name = "hmm_marginal", .prepare = prepare_forward};
const Operation backward{.name = "the gradient of hmm_marginal", .prepare = prepare_backward};

/// Its arguments are log_omega, Gamma, rho and their forward pass, which value and gradient thus share.
const Operation marginal{
    .name = "hmm_marginal",
    .prepare = stateless([](const Frame& frame) { *frame.out = frame.in[3].span().back(); }),
    .adjoint = [](const Backward& at) {
      if (at.index == 3) return Value();
      const std::array offsets{std::size_t{0}, at[0]->size, at[0]->size + at[1]->size};
      const Value all = at.result->graph->add(backward, {offsets[2] + at[2]->size}, {at[3], at[1]});
      return at.adjoint * view(all, offsets.at(at.index), at[at.index]->shape);
    }};

Value hmm_marginal(const Call& call) {
  const Value log_omega = call.with_axes(0, 2);
  const Value gamma = call.square_matrix(1);
  const Value rho = call.with_axes(2, 1);
  const std::size_t states = gamma->shape[0];
  if (log_omega->shape[0] != states || rho->size != states) {
    fail(
        "mismatched shapes: with {} states, hmm_marginal(log_omega, Gamma, rho) needs a row of log_omega and "
        "an element of rho for each, not {} and {}",
        states, describe(log_omega->shape), describe(rho->shape));
  }
  if ((gamma->constant && !is_stochastic(gamma->values, states)) ||
      (rho->constant && !is_stochastic(rho->values, 1))) {
    fail(
        "hmm_marginal(log_omega, Gamma, rho) needs rho and each row of Gamma to be probabilities that sum to "
        "1");
  }
  if (log_omega->size == 0) return call.graph.constant(0.0);
  const Value pass = call.graph.add(forward, {2 * log_omega->size + 1}, call.arguments);
  return call.graph.add(marginal, {}, {log_omega, gamma, rho, pass});
}

}  // namespace

void add_hidden_markov(Functions& functions) { functions.add("hmm_marginal", 3, hmm_marginal); }

}  // namespace mixwell::formula
