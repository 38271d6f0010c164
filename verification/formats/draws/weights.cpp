#include "verification/formats/draws/weights.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mixwell/error.h"
#include "verification/formats/draws/columns/dialects.h"
#include "verification/formats/draws/options.h"
#include "verification/formats/text/delimited.h"

namespace mixwell {
namespace {

using Role = Column::Role;
using Weights = std::vector<double>;
using Columns = std::vector<Column>;

double sum_of(const Weights& values) { return std::reduce(values.begin(), values.end()); }
double mean_of(const Weights& values) { return sum_of(values) / static_cast<double>(values.size()); }

/// In standard deviations from their mean; zeros if they are constant.
Weights standardised(Weights values) {
  const double mean = mean_of(values);
  double squares = 0;
  for (const double x : values) squares += (x - mean) * (x - mean);
  const double sd = std::sqrt(squares / static_cast<double>(values.size()));
  for (double& x : values) x = sd > 0 ? (x - mean) / sd : 0;
  return values;
}

bool may_be_weights(const Weights& values) {
  return std::ranges::all_of(values, [](double x) { return x >= 0 && std::isfinite(x); });
}

bool sums_to_one(const Weights& values) { return std::abs(sum_of(values) - 1) < 1e-3; }

/// The lengths of stays: whole numbers from 1 that grow rarer as they grow, beside rows that never repeat.
bool are_stays(const Columns& columns, std::size_t place) {
  const Weights& values = columns[place].values;
  if (!std::ranges::all_of(values, [](double x) { return x >= 1 && is_whole(x); })) return false;
  const auto count = [&](double x) { return std::ranges::count(values, x); };
  const double longest = std::ranges::max(values);
  if (longest == 1 || 4 * count(longest) > count(1) || count(2) > 2 * count(1)) return false;
  std::size_t repeats = 0;
  for (std::size_t r = 1; r < values.size(); ++r) {
    repeats += static_cast<std::size_t>(std::ranges::all_of(columns, [&](const Column& column) {
      return &column == &columns[place] || column.role != Role::variable ||
             column.values[r] == column.values[r - 1];
    }));
  }
  return repeats <= values.size() / 100;
}

/// Whether the second column rises with the distance of the later ones from their means, as -log L does.
bool second_is_a_misfit(const Columns& columns) {
  Weights distances(columns[1].values.size());
  for (const Column& column : std::span(columns).subspan(2)) {
    const Weights z = standardised(column.values);
    for (std::size_t r = 0; r < z.size(); ++r) distances[r] += z[r] * z[r];
  }
  distances = standardised(distances);
  const Weights misfits = standardised(columns[1].values);
  const auto rows = static_cast<double>(misfits.size());
  const double correlation =
      std::inner_product(misfits.begin(), misfits.end(), distances.begin(), 0.0) / rows;
  return correlation > std::max(0.1, 3 / std::sqrt(rows));
}

[[noreturn]] void ask(const Column& column, std::size_t place) {
  fail(
      "column {} ({}) may hold the weights of the rows; add --weights {} if it does, or --weights {} if it "
      "is "
      "a variable",
      place + 1, excerpt(column.name), place + 1, DrawsOptions::no_weights);
}

/// GetDist's layout, which CosmoMC, MontePython, MultiNest and PolyChord write: a weight, -log L, the rest.
void find_in_bare_table(Columns& columns) {
  constexpr std::size_t fewest_rows = 20;
  const Weights& first = columns[0].values;
  if (columns.size() < 3 || first.size() < fewest_rows || !may_be_weights(first)) return;
  const Weights& second = columns[1].values;
  if (std::ranges::all_of(second, is_whole)) return;
  if (are_stays(columns, 0)) {
    if (!second_is_a_misfit(columns)) ask(columns[0], 0);
  } else if (!sums_to_one(first) && !(std::ranges::max(first) <= 1 && second.front() > second.back() &&
                                      std::ranges::is_sorted(second, std::greater()))) {
    return;
  }
  columns[0].role = Role::weight;
  columns[1].name = "minuslogpost";
  for (std::size_t c = 2; c < columns.size(); ++c) columns[c].name = fmt::format("x[{}]", c - 1);
}

/// Importance weights are scaled to a sum or a mean of 1, or else spread widely above 0.
bool look_like_importance_weights(const Weights& values) {
  const double mean = mean_of(values);
  const double mean_square = std::inner_product(values.begin(), values.end(), values.begin(), 0.0) /
                             static_cast<double>(values.size());
  return std::abs(mean - 1) < 1e-5 || mean_square > 1.25 * mean * mean;
}

/// Returns whether the name leaves a doubt that the user should hear of.
bool find_by_name(Columns& columns, std::size_t place) {
  Column& column = columns[place];
  if (is_one_of(column.name, "log_weight logweight logw log_w lnw lw")) return true;
  const bool plainly =
      is_one_of(column.name, "weight weights wt multiplicity multiplicities mult repeats n_repeats");
  if (!plainly && !is_one_of(column.name, "w count counts freq frequency")) return false;
  if (!may_be_weights(column.values)) return false;
  if (sums_to_one(column.values) && column.values.size() > 2) {
    column.role = Role::weight;
  } else if (are_stays(columns, place)) {
    if (!plainly) ask(column, place);
    column.role = Role::weight;
  } else if (plainly && look_like_importance_weights(column.values)) {
    ask(column, place);
  }
  return column.role == Role::variable &&
         (plainly || (is_one_of(column.name, "w") && look_like_importance_weights(column.values)));
}

void take_as_asked(Columns& columns, const std::string& asked) {
  for (Column& column : columns) {
    if (column.role == Role::weight) column.role = Role::variable;
  }
  if (asked == DrawsOptions::no_weights) return;
  auto found = std::ranges::find(columns, asked, &Column::name);
  for (std::size_t c = 0; c < columns.size() && found == columns.end(); ++c) {
    if (asked == fmt::to_string(c + 1)) found = columns.begin() + static_cast<std::ptrdiff_t>(c);
  }
  if (found == columns.end())
    fail("it has no column {}; give --weights the name or the number of one", excerpt(asked));
  found->role = Role::weight;
}

/// How many draws each weight stands for.
std::vector<std::size_t> multiplicities_of(const Column& weights, std::size_t variables) {
  const Weights& values = weights.values;
  if (!may_be_weights(values) || sum_of(values) == 0)
    fail("the weights in {} must be numbers, none negative and not all 0; mend them", excerpt(weights.name));
  double unit = 1;
  if (!std::ranges::all_of(values, is_whole)) {
    unit = HUGE_VAL;
    for (const double weight : values) unit = weight > 0 ? std::min(unit, weight) : unit;
  }
  const auto is_multiple = [&](double weight) {
    constexpr double printed_to = 1e-5;
    const double count = weight / unit;
    return unit == 1 ? is_whole(count)
                     : count < 1e4 && std::abs(count - std::round(count)) <= printed_to * count;
  };
  if (const auto odd = std::ranges::find_if_not(values, is_multiple); odd != values.end()) {
    fail(
        "the weights in {}, such as {}, do not count repeats: they come from importance or nested sampling, "
        "to which R-hat and ESS do not apply; give the Markov chain as it was before it was reweighted, or "
        "add --weights {} if this is a variable",
        excerpt(weights.name), *odd, DrawsOptions::no_weights);
  }
  constexpr double most_repeats = 1e4;
  constexpr double most_values = 2e9;
  const double total = sum_of(values) / unit;
  if (mean_of(values) / unit > most_repeats || total * static_cast<double>(variables) > most_values) {
    fail(
        "the weights in {} stand for {:.0f} draws, but the limits are {:.0f} draws a row and {:.0f} values "
        "in all; "
        "thin the chain",
        excerpt(weights.name), total, most_repeats, most_values);
  }
  std::vector<std::size_t> counts;
  for (const double weight : values) counts.push_back(std::llround(weight / unit));
  return counts;
}

}  // namespace

std::optional<std::string> find_weights(Columns& columns, bool has_names,
                                        const std::optional<std::string>& asked) {
  if (asked) {
    take_as_asked(columns, *asked);
  } else if (!has_names) {
    find_in_bare_table(columns);
  }
  if (asked || std::ranges::count(columns, Role::variable, &Column::role) < 2) return std::nullopt;
  // A program that records its sampler's moves writes a row for every draw.
  const auto settles_it = [](const Column& column) {
    return column.role == Role::weight || column.role == Role::divergent || column.name == ".chain";
  };
  std::optional<std::string> note;
  if (std::ranges::any_of(columns, settles_it)) return note;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    if (columns[c].role != Role::variable) continue;
    if (find_by_name(columns, c))
      note = fmt::format("took {} as a variable, not as the weights of the rows; --weights changes that",
                         excerpt(columns[c].name));
    if (columns[c].role == Role::weight) return std::nullopt;
  }
  return note;
}

void repeat_draws(DrawsPart& part, const Column& weights) {
  const std::vector<std::size_t> counts = multiplicities_of(weights, part.draws.variables.size());
  std::vector<std::size_t> places;
  std::size_t row = 0;
  for (std::size_t& length : part.lengths) {
    const std::size_t before = places.size();
    for (const std::size_t end = row + length; row < end; ++row)
      places.insert(places.end(), counts[row], row);
    length = places.size() - before;
    if (length == 0) fail("all the weights of one chain are 0; delete its rows");
  }
  part.select(places);
  part.draws.notes.push_back(
      fmt::format("took {} as the number of draws that each row stands for: {} rows are {} draws",
                  excerpt(weights.name), counts.size(), places.size()));
}

}  // namespace mixwell
