#include "verification/invariance/statistics.h"

#include <fmt/format.h>

#include <cmath>

#include "mixwell/simd/features.h"

namespace mixwell::invariance {
namespace {

using Rows = std::vector<std::vector<double>>;

constexpr std::array tail_levels{0.02, 0.98, 0.002, 0.998};
/// A constant may vary by this share of its size.
constexpr double rounding = 1e-12;

inline std::array<double, features_of_one> features_at(const Quantity& quantity, double value, double z) {
  const double size = std::abs(z);
  return {z,
          z * z,
          size,
          z * size,
          static_cast<double>(value < quantity.tails[0]),
          static_cast<double>(value > quantity.tails[1]),
          static_cast<double>(value < quantity.tails[2]),
          static_cast<double>(value > quantity.tails[3])};
}

/// Exact states and their terms, each indexed [element][draw].
struct Pilot {
  explicit Pilot(const ExactDraws& exact) {
    constexpr std::size_t at_once = 64;
    constexpr std::size_t most_numbers = std::size_t{1} << 23U;
    const std::size_t size = exact.model().state_size();
    const std::size_t term_count = exact.model().definition().log_density.size() + 1;
    count = std::clamp<std::size_t>(most_numbers / size / at_once, 32, 256) * at_once;
    states.resize(size * count);
    terms.resize(term_count * count);
    formula::Tape draw(exact.draw(), at_once);
    formula::Tape evaluate(exact.terms(), at_once);
    simd::Buffer some_states(size * at_once);
    simd::Buffer some_terms(term_count * at_once);
    Stream stream(Seed(0).derive("pilot"));
    for (std::size_t first = 0; first < count; first += at_once) {
      draw.run({}, {some_states.data()}, &stream);
      evaluate.run({some_states.data()}, {some_terms.data()});
      for (std::size_t i = 0; i < size; ++i)
        std::copy_n(&some_states[i * at_once], at_once, &states[i * count + first]);
      for (std::size_t i = 0; i < term_count; ++i)
        std::copy_n(&some_terms[i * at_once], at_once, &terms[i * count + first]);
    }
    exact.check(states, terms);
  }

  [[nodiscard]] std::vector<double> outlying_state() const {
    constexpr std::size_t candidates = 16;
    const auto densities = std::span(terms).last(count).first(candidates);
    const auto draw = static_cast<std::size_t>(std::ranges::min_element(densities) - densities.begin());
    std::vector<double> state;
    for (std::size_t i = draw; i < states.size(); i += count) state.push_back(states[i]);
    return state;
  }

  std::size_t count;
  std::vector<double> states, terms;
};

/// Sets the sd and the extreme from `value(draw)`.
template <class ValueOf>
Statistic scaled(Statistic statistic, std::size_t count, const ValueOf& value) {
  const double first = value(0);
  double sum = 0;
  double squares = 0;
  double least = 0;
  double most = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const double x = value(i) - first;
    sum += x;
    squares += x * x;
    least = std::min(least, x);
    most = std::max(most, x);
  }
  const double mean = sum / static_cast<double>(count);
  statistic.sd = std::sqrt(std::max(0.0, squares / static_cast<double>(count) - mean * mean));
  statistic.extreme = std::max(most - mean, mean - least) / statistic.sd;
  return statistic;
}

void keep_if_varying(const Statistic& statistic, Statistics& statistics) {
  constexpr double least_sd = 1e-6;
  if (statistic.sd > least_sd) statistics.all.push_back(statistic);
}

/// Adds the quantity with its statistics, and its z to `z`, unless it is constant.
void add_quantity(Quantity quantity, std::span<const double> values, Statistics& statistics, Rows& z) {
  std::vector<double> ranked(values.begin(), values.end());
  const auto quantile = [&](double p) {
    const auto at = ranked.begin() + static_cast<std::ptrdiff_t>(p * static_cast<double>(ranked.size()));
    std::ranges::nth_element(ranked, at);
    return *at;
  };
  quantity.centre = quantile(0.5);
  const double negligible = rounding * std::abs(quantity.centre);
  quantity.spread = (quantile(0.84) - quantile(0.16)) / 2;  // a normal's sd
  if (quantity.spread <= negligible)
    quantity.spread = scaled({}, values.size(), [&](std::size_t i) { return values[i]; }).sd;
  if (quantity.spread <= negligible) return;
  // Just beyond the quantile, so that rounding cannot carry an atom there into the tail.
  std::ranges::transform(tail_levels, quantity.tails.begin(), [&](double p) {
    const double at = quantile(p);
    return at + std::copysign(rounding * at, p - 0.5);
  });

  std::vector<double>& own = z.emplace_back();
  for (const double value : values) own.push_back(quantity.standardised(value));
  const std::size_t index = statistics.quantities.size();
  for (std::size_t f = 0; f < features_of_one; ++f) {
    const auto value = [&](std::size_t i) { return features_at(quantity, values[i], own[i])[f]; };
    keep_if_varying(
        scaled({static_cast<Feature>(f), index, index, index * features_of_one + f}, values.size(), value),
        statistics);
  }
  statistics.quantities.push_back(std::move(quantity));
}

/// All pairs of a few elements. Of more, neighbours first and then those further apart, up to a limit.
void add_pairs(Statistics& statistics, const Rows& z) {
  constexpr std::size_t enough = 96;
  for (std::size_t lag = 1; lag < statistics.elements && statistics.pairs.size() < enough; ++lag) {
    for (std::size_t a = 0, b = lag; b < statistics.elements; ++a, ++b) {
      const std::size_t slot = statistics.slots();
      const auto product = [&](std::size_t i) { return z[a][i] * z[b][i]; };
      const auto size = [&](std::size_t i) { return std::abs(product(i)); };
      keep_if_varying(scaled({Feature::product, a, b, slot}, z[a].size(), product), statistics);
      keep_if_varying(scaled({Feature::size_product, a, b, slot + 1}, z[a].size(), size), statistics);
      statistics.pairs.emplace_back(a, b);
    }
  }
}

std::string label_of(const models::StateVariable& variable, std::size_t offset) {
  if (variable.input->scalar()) return variable.name;
  return fmt::format("{}[{}]", variable.name,
                     fmt::join(formula::indices_of(variable.input->shape, offset), ","));
}

std::string label_of_term(const formula::Formula& term, std::size_t index) {
  const formula::Syntax& root = term.root();
  if (root.kind == formula::Syntax::Kind::draw) return "log-density-of-" + root.children[0].text;
  return index == 0 ? "log-density" : fmt::format("log-density-{}", index + 1);
}

}  // namespace

const char* name_of(Feature feature) {
  constexpr std::array names{"mean",       "variance",       "width",          "skew",    "lower-tail",
                             "upper-tail", "far-lower-tail", "far-upper-tail", "product", "size-product"};
  return names.at(static_cast<std::size_t>(feature));
}

Statistics::Statistics(const ExactDraws& exact, const std::vector<std::size_t>& moved,
                       const std::string& place) {
  const Pilot pilot(exact);
  const auto row = [&](std::span<const double> rows, std::size_t i) {
    return rows.subspan(i * pilot.count, pilot.count);
  };
  const models::Model& model = exact.model();
  outlying_state = pilot.outlying_state();
  Rows z;
  for (const std::size_t index : moved) {
    const models::StateVariable& variable = model.variables()[index];
    for (const std::size_t offset : formula::reading_order(variable.input->shape)) {
      const std::size_t source = variable.offset + offset;
      add_quantity({Quantity::Kind::element, label_of(variable, offset), source}, row(pilot.states, source),
                   *this, z);
    }
  }
  elements = quantities.size();
  if (elements == 0)
    fail("{}: the parameters took one value in every exact draw, so there is nothing to test", place);

  // The rest tie the elements to one another and to the data.
  const auto& terms = model.definition().log_density;
  for (std::size_t i = 0; i < terms.size() && model.state_size() > 1; ++i)
    add_quantity({Quantity::Kind::log_density, label_of_term(terms[i], i), i}, row(pilot.terms, i), *this, z);
  if (elements > 2) {
    std::vector<double> sum(pilot.count);
    for (std::size_t i = 0; i < elements; ++i) std::ranges::transform(sum, z[i], sum.begin(), std::plus());
    add_quantity({Quantity::Kind::sum, "sum-of-elements"}, sum, *this, z);
  }
  add_pairs(*this, z);
}

Meter::Meter(const ExactDraws& exact, const Statistics& statistics, std::size_t states)
    : statistics_(statistics),
      states_(states),
      tape_(exact.terms(), states),
      terms_((exact.model().definition().log_density.size() + 1) * states),
      z_(statistics.quantities.size() * states),
      sum_of_z_(states),
      parts_(statistics.slots() * simd::parts_of_a_sum) {}

void Meter::add(const double* states) {
  const std::size_t count = states_;
  added_ += count;
  tape_.run({states}, {terms_.data()});
  outside_ +=
      std::ranges::count_if(std::span(terms_).last(count), [](double x) { return !std::isfinite(x); });

  double* parts = parts_.data();
  double* row = z_.data();
  for (const Quantity& quantity : statistics_.quantities) {
    const bool is_element = quantity.kind == Quantity::Kind::element;
    if (quantity.kind == Quantity::Kind::sum)
      simd::Loop(simd::Op::sum, {statistics_.elements, count}, sum_of_z_.data(), simd::each(z_.data()))();
    const double* values = quantity.kind == Quantity::Kind::sum
                               ? sum_of_z_.data()
                               : (is_element ? states : terms_.data()) + quantity.source * count;
    simd::add_features({quantity.centre, 1 / quantity.spread, Quantity::cut_off, quantity.tails},
                       {values, count}, row, parts);
    parts += features_of_one * simd::parts_of_a_sum;
    row += count;
  }
  for (const auto& [a, b] : statistics_.pairs) {
    simd::add_products(z(a), z(b).data(), parts);
    parts += 2 * simd::parts_of_a_sum;
  }
}

std::vector<double> Meter::means() const {
  std::vector<double> means(statistics_.slots());
  for (std::size_t slot = 0; slot < means.size(); ++slot)
    means[slot] = simd::total_of(parts_.data(), slot) / static_cast<double>(added_);
  return means;
}

}  // namespace mixwell::invariance
