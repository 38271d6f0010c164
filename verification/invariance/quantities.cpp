#include "verification/invariance/quantities.h"

#include <fmt/format.h>

#include <cmath>

namespace mixwell {

const std::array<Feature, 4> features{{
    {"mean", "{0}", [](double z) { return z; }},
    {"variance", "{0}^2", [](double z) { return z * z; }},
    {"width", "abs({0})", [](double z) { return std::abs(z); }},
    {"skew", "{0} * abs({0})", [](double z) { return z * std::abs(z); }},
}};

namespace {

constexpr double cut_off = 4;

std::vector<Quantity> list_quantities(const models::Model& joint, const ExactDraws& exact,
                                      const std::vector<std::string>& moved) {
  std::vector<Quantity> quantities;
  const std::size_t share = std::max<std::size_t>(1, most_tested_elements / moved.size());
  for (const std::string& name : moved) {
    const formula::Value input = joint.variables()[joint.variable_index(name)].input;
    const std::vector<std::size_t> order = formula::reading_order(input->shape);
    const std::size_t count = std::min(share, order.size());
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t offset = order[count == 1 ? 0 : i * (order.size() - 1) / (count - 1)];
      const std::string label =
          input->scalar()
              ? name
              : fmt::format("{}[{}]", name, fmt::join(formula::indices_of(input->shape, offset), ","));
      quantities.push_back({label, label, true});
    }
  }
  // These tie the elements to one another and to the data.
  if (joint.state_size() == 1) return quantities;
  for (const auto& statement : exact.statements)
    quantities.push_back({"the log density of " + statement.name, statement.log_density});
  return quantities;
}

double sd_of(std::span<const double> values, double (*function)(double)) {
  const auto n = static_cast<double>(values.size());
  double mean = 0;
  double variance = 0;
  for (const double value : values) mean += (function(value) - function(values[0])) / n;
  for (const double value : values) variance += std::pow(function(value) - function(values[0]) - mean, 2) / n;
  return std::sqrt(variance);
}

void standardise(Quantity& quantity, std::vector<double> sample) {
  std::ranges::sort(sample);
  const auto quantile = [&](double p) {
    return sample[static_cast<std::size_t>(p * static_cast<double>(sample.size()))];
  };
  const double centre = quantile(0.5);
  double spread = (quantile(0.84) - quantile(0.16)) / 2;  // a normal's sd
  if (spread == 0) spread = sd_of(sample, features[0].of);
  // A constant may vary by rounding.
  constexpr double rounding = 1e-12;
  if (spread <= rounding * std::abs(centre)) return;
  const int digits = 4 + static_cast<int>(std::log10(1 + std::abs(centre) / spread));
  quantity.formula = fmt::format("min(max(({} {} {:.{}g}) / {:.4g}, -{}), {})", quantity.formula,
                                 centre < 0 ? '+' : '-', std::abs(centre), digits, spread, cut_off, cut_off);
  for (double& value : sample) value = std::clamp((value - centre) / spread, -cut_off, cut_off);
  for (std::size_t i = 0; i < features.size(); ++i) quantity.sds[i] = sd_of(sample, features[i].of);
}

}  // namespace

std::vector<Quantity> choose_quantities(models::Model& joint, const ExactDraws& exact,
                                        const std::vector<std::string>& moved, const std::string& place) {
  std::vector<Quantity> quantities = list_quantities(joint, exact, moved);
  std::vector<std::string> formulas;
  for (const Quantity& quantity : quantities) formulas.push_back(quantity.formula);
  const auto sample = exact.sample(joint, formulas, place);
  for (std::size_t i = 0; i < quantities.size(); ++i) standardise(quantities[i], sample[i]);
  std::erase_if(quantities, [](const Quantity& quantity) { return quantity.sds[0] == 0; });
  if (std::ranges::none_of(quantities, &Quantity::is_parameter))
    fail("{}: the parameters took one value in every exact draw, so there is nothing to test", place);
  return quantities;
}

}  // namespace mixwell
