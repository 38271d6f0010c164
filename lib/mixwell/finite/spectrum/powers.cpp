#include "mixwell/finite/spectrum/powers.h"

#include <cmath>

#include "mixwell/finite/laws/solver.h"
#include "mixwell/finite/structure/matrices.h"

namespace mixwell::finite {
namespace {

constexpr Index most_stored_states = 3000;

/// A x and Aᵀ y.
Sides multiply_both(const SparseMatrix& a, const Sides& given) {
  Sides images;
  if (given[0].size() > 0) multiply(a, given[0], images[0]);
  images[1].setZero(given[1].size());
  for (Index i = 0; i < given[1].size(); ++i) {
    const double weight = given[1][i];
    for (Move move(a, i); move; ++move) images[1][move.col()] += move.value() * weight;
  }
  return images;
}

Sides multiply_both(const Dense& a, const Sides& given) {
  constexpr Index panel = 8;  // columns, which the second product finds in the cache
  Sides images{Vector::Zero(given[0].size()), Vector::Zero(given[1].size())};
  for (Index first = 0; first < a.cols(); first += panel) {
    const auto columns = a.middleCols(first, std::min(panel, a.cols() - first));
    if (given[1].size() > 0)
      add_product(Matrix::Map(&images[1][first], 1, columns.cols()), as_row(given[1]), columns);
    if (given[0].size() > 0) add_product(images[0], columns, given[0].segment(first, columns.cols()));
  }
  return images;
}

}  // namespace

double Powers::step_scale(int side) const { return std::exp(-log_scales_[side] / exponent_); }

void Powers::apply(Sides& vectors) const {
  if (is_stored()) {
    for (const int side : {0, 1}) {
      if (vectors[side].size() > 0) vectors[side] = product(stored_[side], vectors[side]);
    }
    return;
  }
  for (int step = 0; step < exponent_; ++step) {
    const Sides images = std::visit([&](const auto* a) { return multiply_both(*a, vectors); }, matrix_);
    if (vectors[0].size() > 0) vectors[0] = step_scale(0) * (images[0] - right_.dot(vectors[0]) * left_);
    if (vectors[1].size() > 0) vectors[1] = step_scale(1) * (images[1] - left_.dot(vectors[1]) * right_);
  }
}

double Powers::work() const {
  if (is_stored()) return step_work(stored_[0]);
  return exponent_ * std::visit([](const auto* a) { return step_work(*a); }, matrix_);
}

bool Powers::square(std::array<double, 2> moduli, Index products, Budget& budget) {
  const double squaring_work = cubic_work(size());
  if (!is_stored() && size() <= most_stored_states &&
      work() * static_cast<double>(products) > 2 * squaring_work)
    store(moduli);
  if (is_stored() && !budget.spend(squaring_work)) return false;
  for (const int side : {0, 1}) {
    const double modulus = moduli[side];
    if (modulus == 0) continue;
    if (is_stored()) {
      stored_[side] /= modulus;
      stored_[side] = product(stored_[side], stored_[side]);
    }
    log_scales_[side] = 2 * (log_scales_[side] + std::log(modulus));
  }
  exponent_ *= 2;
  return true;
}

double Powers::root(double modulus, int side) const {
  return std::exp((std::log(modulus) + log_scales_[side]) / exponent_);
}

void Powers::store(std::array<double, 2> moduli) {
  stored_[0] = std::visit([](const auto* a) { return Matrix(*a); }, matrix_);
  for (Index j = 0; j < size(); ++j) stored_[0].col(j) -= right_[j] * left_;
  stored_[1] = stored_[0].transpose();
  for (const int side : {0, 1}) {
    if (moduli[side] == 0) continue;
    stored_[side] *= step_scale(side);
    for (int done = 1; done < exponent_; done *= 2) stored_[side] = product(stored_[side], stored_[side]);
  }
}

}  // namespace mixwell::finite
