#include "mixwell/samplers/automatic/bends.h"

#include <cmath>

namespace mixwell {

double Bend::apply(double& value, double other, Slopes& slopes) const {
  const double u = (other - centre) * inverse_scale;
  if (kind == Kind::shift) {
    value += a * u + b * (u * u - 1);
    slopes = {1, (a + 2 * b * u) * inverse_scale, 0};
    return 0;
  }
  if (kind == Kind::scale) {
    const double factor = std::exp(a * u);
    const double offset = (value - b) * factor;
    value = b + offset;
    slopes = {factor, offset * a * inverse_scale, a * inverse_scale};
    return a * u;
  }
  const double sinh = std::sinh((value - b) / a);
  const double cosh = std::sqrt(1 + sinh * sinh);
  value = b + a * sinh;
  slopes = {cosh, 0, sinh / (cosh * a)};
  return std::log(cosh);
}

Bend::Slopes Bend::undo(double& value, double other) const {
  const double u = (other - centre) * inverse_scale;
  if (kind == Kind::shift) {
    value -= a * u + b * (u * u - 1);
    return {1, (a + 2 * b * u) * inverse_scale, 0};
  }
  const double offset = value - b;
  if (kind == Kind::scale) {
    const double factor = std::exp(a * u);
    value = b + offset / factor;
    return {factor, offset * a * inverse_scale, a * inverse_scale};
  }
  const double sinh = offset / a;
  const double cosh = std::sqrt(1 + sinh * sinh);
  value = b + a * std::asinh(sinh);
  return {cosh, 0, sinh / (cosh * a)};
}

[[gnu::flatten]] void Bend::undo_all(std::span<double> values, const double* others, double* at_moved,
                                     double* at_by) const {
  // With a copy, whose kind is known and which no store can change, the loop over shifts is vectorised.
  const auto undo_as = [&](Kind known) {
    const Bend bend{known, moved, by, centre, inverse_scale, a, b};
    for (std::size_t t = 0; t < values.size(); ++t)
      pull_back(bend.undo(values[t], others[t]), at_moved[t], at_by[t]);
  };
  kind == Kind::shift ? undo_as(Kind::shift) : undo_as(kind);
}

Straightened::Straightened(Target& original, double* original_position)
    : Target(original.grid()),
      original_(original),
      original_position_(original_position),
      position_(grid().elements),
      trial_(grid().elements) {}

void Straightened::set_bends(std::vector<Bend> bends) {
  bends_ = std::move(bends);
  slopes_.resize(bends_.size());
  read_original();
}

void Straightened::read_original() {
  std::copy_n(original_position_, position_.size(), position_.begin());
  for (const Bend& bend : bends_) bend.undo(position_[bend.moved], position_[bend.by]);
}

void Straightened::write_original() {
  std::ranges::copy(position_, original_position_);
  apply_all(original_position_);
}

double Straightened::apply_all(double* position) {
  double log_jacobian = 0;
  for (std::size_t i = bends_.size(); i-- > 0;)
    log_jacobian += bends_[i].apply(position[bends_[i].moved], position[bends_[i].by], slopes_[i]);
  return log_jacobian;
}

void Straightened::to_original(double* position, double* gradient) {
  apply_all(position);
  for (std::size_t i = bends_.size(); i-- > 0;) {
    gradient[bends_[i].by] -= slopes_[i].jacobian;
    gradient[bends_[i].moved] /= slopes_[i].own;
    gradient[bends_[i].by] -= gradient[bends_[i].moved] * slopes_[i].cross;
  }
}

void Straightened::evaluate(const double* position, double* value, double* gradient) {
  std::copy_n(position, trial_.size(), trial_.begin());
  const double log_jacobian = apply_all(trial_.data());
  if (gradient == nullptr) {
    original_.log_density(trial_.data(), value);
  } else {
    original_.gradient(trial_.data(), value, gradient);
    for (std::size_t i = 0; i < bends_.size(); ++i)
      pull_back(slopes_[i], gradient[bends_[i].moved], gradient[bends_[i].by]);
  }
  if (value != nullptr) *value += log_jacobian;
}

}  // namespace mixwell
