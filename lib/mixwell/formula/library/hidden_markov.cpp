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

template <class Term>
double log_sum_over(std::size_t count, Term term) {
  double largest = -infinity;
  for (std::size_t i = 0; i < count; ++i) largest = std::max(largest, term(i));
  if (largest == -infinity) return largest;
  double total = 0;
  for (std::size_t i = 0; i < count; ++i) total += std::exp(term(i) - largest);
  return largest + std::log(total);
}

std::vector<double> logarithms_of(std::span<const double> values) {
  std::vector<double> logs(values.size());
  std::ranges::transform(values, logs.begin(), [](double value) { return std::log(value); });
  return logs;
}

/// Gives the scaled emissions, the scaled forward weights, whether both are logarithms, and the log
/// likelihood, one after another.
class ForwardPass {
 public:
  explicit ForwardPass(const Node& node)
      : size_(node.arguments[0]->size),
        states_(node.arguments[2]->size),
        exponentiate_(simd::Op::exp, {size_, 1}, nullptr, simd::each(nullptr)),
        predicted_(states_),
        shifts_(size_ / states_) {}

  void operator()(const Frame& frame) {
    const bool valid = is_stochastic(frame.in[1].span(), states_) && is_stochastic(frame.in[2].span(), 1);
    const std::optional<double> quick = by_scaling(frame);
    frame.out[2 * size_] = quick ? 0 : 1;
    const double log_likelihood = quick ? *quick : by_logarithms(frame);
    frame.out[2 * size_ + 1] = valid ? log_likelihood : -infinity;
  }

 private:
  // A weight above the first, times a chance above the second, does not underflow.
  static constexpr double least_weight = 1e-150;
  static constexpr double least_chance = 1e-100;

  void scale_emissions(const double* log_omega, double* omega) {
    for (std::size_t t = 0, at = 0; at < size_; ++t, at += states_) {
      double largest = log_omega[at];
      for (std::size_t k = 1; k < states_; ++k) largest = std::max(largest, log_omega[at + k]);
      for (std::size_t k = 0; k < states_; ++k) omega[at + k] = log_omega[at + k] - largest;
      shifts_[t] = largest;
    }
    exponentiate_.in[0] = exponentiate_.out = omega;
    exponentiate_();
  }

  [[nodiscard]] bool loses_a_state(const double* log_omega, const double* alpha) const {
    for (std::size_t k = 0; k < states_; ++k) {
      if (alpha[k] < least_weight && predicted_[k] > 0 && log_omega[k] > -infinity) return true;
    }
    return false;
  }

  /// A weight that underflows is soon made up for if every state leads to every other. If not, it may be all
  /// that explains later data, and this gives nothing.
  std::optional<double> by_scaling(const Frame& frame) {
    const auto chances = frame.in[1].span();
    if (std::ranges::any_of(chances, [](double p) { return p > 0 && p < least_chance; })) return std::nullopt;
    const bool has_zeros = std::ranges::find(chances, 0.0) != chances.end();
    const double* log_omega = frame.in[0].data;
    double* omega = frame.out;
    double* alpha = frame.out + size_;
    scale_emissions(log_omega, omega);
    double log_scale = 0;
    for (std::size_t t = 0, at = 0; at < size_; ++t, at += states_) {
      double total = 0;
      for (std::size_t k = 0; k < states_; ++k) {
        predicted_[k] =
            t == 0 ? frame.in[2](k)
                   : std::inner_product(alpha + at - states_, alpha + at, &chances[k * states_], 0.0);
        total += alpha[at + k] = omega[at + k] * predicted_[k];
      }
      constexpr double faint = 0x1p-64;
      log_scale += total < faint || shifts_[t] == -infinity
                       ? rescale(predicted_, log_omega + at, omega + at, alpha + at)
                       : shifts_[t];
      if (has_zeros && loses_a_state(log_omega + at, alpha + at)) return std::nullopt;
    }
    return log_scale + std::log(std::accumulate(alpha + size_ - states_, alpha + size_, 0.0));
  }

  /// The weights of each time sum to 1.
  [[nodiscard]] double by_logarithms(const Frame& frame) const {
    const std::vector<double> gamma = logarithms_of(frame.in[1].span());
    double* omega = frame.out;
    double* alpha = frame.out + size_;
    double log_likelihood = 0;
    for (std::size_t at = 0; at < size_ && log_likelihood > -infinity; at += states_) {
      for (std::size_t k = 0; k < states_; ++k) {
        const auto from = [&](std::size_t j) { return alpha[at - states_ + j] + gamma[j + k * states_]; };
        alpha[at + k] =
            frame.in[0](at + k) + (at == 0 ? std::log(frame.in[2](k)) : log_sum_over(states_, from));
      }
      const double shift = log_sum_over(states_, [&](std::size_t k) { return alpha[at + k]; });
      for (std::size_t i = at; i < at + states_; ++i) {
        omega[i] = frame.in[0](i) - shift;
        alpha[i] -= shift;
      }
      log_likelihood += shift;
    }
    return log_likelihood;
  }

  std::size_t size_, states_;
  simd::Loop exponentiate_;
  std::vector<double> predicted_, shifts_;
};

/// From the forward pass and Gamma, the derivatives by log_omega, Gamma and rho, one after another.
class BackwardPass {
 public:
  explicit BackwardPass(const Node& node)
      : size_(node.arguments[0]->size / 2 - 1), states_(node.arguments[1]->shape[0]), beta_(states_) {}

  void operator()(const Frame& frame) {
    std::fill_n(frame.out + size_, states_ * states_, 0);
    frame.in[0](2 * size_) == 0 ? by_scaling(frame) : by_logarithms(frame);
  }

 private:
  void by_scaling(const Frame& frame) {
    const double* omega = frame.in[0].data;
    const double* alpha = omega + size_;
    const double* gamma = frame.in[1].data;
    double* by_gamma = frame.out + size_;
    double* by_prediction = by_gamma + states_ * states_;  // at the first time, the prediction is rho
    std::ranges::fill(beta_, 1 / std::accumulate(alpha + size_ - states_, alpha + size_, 0.0));
    for (std::size_t at = size_ - states_;; at -= states_) {
      for (std::size_t k = 0; k < states_; ++k) {
        frame.out[at + k] = alpha[at + k] * beta_[k];
        by_prediction[k] = omega[at + k] * beta_[k];
      }
      if (at == 0) return;
      for (std::size_t j = 0; j < states_; ++j) {
        double total = 0;
        for (std::size_t k = 0; k < states_; ++k) {
          total += gamma[j + k * states_] * by_prediction[k];
          by_gamma[j + k * states_] += alpha[at - states_ + j] * by_prediction[k];
        }
        beta_[j] = total;
      }
    }
  }

  void by_logarithms(const Frame& frame) {
    // The slope by a chance of 0 may be past all doubles. It is kept finite, as it is mostly multiplied by 0.
    const auto slope = [](double log_slope) {
      constexpr double steepest = 690;
      return std::exp(std::min(log_slope, steepest));
    };
    const double* omega = frame.in[0].data;
    const double* alpha = omega + size_;
    const std::vector<double> gamma = logarithms_of(frame.in[1].span());
    double* by_gamma = frame.out + size_;
    const std::span by_prediction(by_gamma + states_ * states_, states_);
    std::ranges::fill(beta_, 0);
    for (std::size_t at = size_ - states_;; at -= states_) {
      for (std::size_t k = 0; k < states_; ++k) {
        frame.out[at + k] = std::exp(alpha[at + k] + beta_[k]);
        by_prediction[k] = omega[at + k] + beta_[k];
      }
      if (at == 0) break;
      for (std::size_t j = 0; j < states_; ++j) {
        for (std::size_t k = 0; k < states_; ++k)
          by_gamma[j + k * states_] += slope(alpha[at - states_ + j] + by_prediction[k]);
        beta_[j] =
            log_sum_over(states_, [&](std::size_t k) { return gamma[j + k * states_] + by_prediction[k]; });
      }
    }
    std::ranges::transform(by_prediction, by_prediction.begin(), slope);
  }

  std::size_t size_, states_;
  std::vector<double> beta_;
};

Step prepare_forward(const Node& node) { return ForwardPass(node); }
Step prepare_backward(const Node& node) { return BackwardPass(node); }

const Operation forward{.name = "the forward pass of hmm_marginal", .prepare = prepare_forward};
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
  const Value pass = call.graph.add(forward, {2 * log_omega->size + 2}, call.arguments);
  return call.graph.add(marginal, {}, {log_omega, gamma, rho, pass});
}

}  // namespace

void add_hidden_markov(Functions& functions) { functions.add("hmm_marginal", 3, hmm_marginal); }

}  // namespace mixwell::formula
