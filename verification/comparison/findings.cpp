#include "verification/comparison/findings.h"

#include <cmath>

namespace mixwell::comparison {
namespace {

constexpr double largest_rhat = 1.01;
constexpr double negligible_bias = 0.01;  // in standard deviations of what is averaged
constexpr double reference_errors = 5;

const Table& table_named(const ExperimentResult& result, const std::string& name) {
  return *std::ranges::find(result.tables, name, &Table::name);
}

std::optional<Estimate> cell(const Table& table, const std::string& heading,
                             decltype(&Table::rows) rows = &Table::verdict_rows) {
  const auto column = std::ranges::find(table.columns, heading);
  if (column == table.columns.end()) return std::nullopt;
  return (table.*rows)[0][column - table.columns.begin()];
}

Estimate from_log(const Estimate& log) {
  return {std::exp(log.value), std::exp(log.low), std::exp(log.high), log.replicates};
}

struct Moment {
  std::string name;
  double tolerance;
};

/// In the order of the measure "moments".
std::vector<Moment> moments_of(const Problem& target) {
  std::vector<Moment> means;
  std::vector<Moment> squares;
  Moment all{"all second moments together", 0};
  for (const Answer& answer : target.reference) {
    const Measured sd = answer.statistics[1].value();
    const double mean_error = answer.statistics[0].value().error_up / sd.value;
    const double square_error = 2 * sd.error_up / sd.value / std::sqrt(answer.kurtosis.value_or(3) - 1);
    means.push_back({"the mean of " + answer.name, negligible_bias + reference_errors * mean_error});
    squares.push_back(
        {"the second moment of " + answer.name, negligible_bias + reference_errors * square_error});
    all.tolerance += squares.back().tolerance / static_cast<double>(target.reference.size());
  }
  means.insert(means.end(), squares.begin(), squares.end());
  means.push_back(all);
  return means;
}

/// Keeps the largest error among those that are shown to be bias, or else the largest of all.
void judge_bias(Standing& standing, const Table& errors, const Problem& target) {
  const std::vector<Moment> moments = moments_of(target);
  std::pair worst(false, -1.0);
  for (std::size_t i = 0; i < moments.size(); ++i) {
    const Estimate& error = errors.verdict_rows[i][0];
    const std::pair size(std::max(error.low, -error.high) > moments[i].tolerance, std::abs(error.value));
    if (!(size > worst)) continue;
    worst = size;
    standing.measures["bias"] = error;
    standing.moment = moments[i].name;
  }
  standing.biased = worst.first;
}

void read_standing(Standing& standing, const ExperimentResult& result, const Problem& target) {
  const Table& table = table_named(result, standing.entry.sampler->run);
  if (cell(table, finite_column).value().value != 1) {
    standing.entry.error = not_finite;
    return;
  }
  for (const Measure& measure : measures) {
    for (const auto& [rows, into] :
         {std::pair(&Table::rows, &standing.measures), std::pair(&Table::verdict_rows, &standing.judged)}) {
      auto estimate = cell(table, column_of(measure), rows);
      if (!estimate) continue;
      if (measure.kind == Measure::Kind::cost) estimate = from_log(*estimate);
      estimate->low = std::max(estimate->low, 0.0);
      (*into)[measure.key] = *estimate;
    }
  }
  standing.converged =
      standing.judged["rhat"].value <= largest_rhat && standing.judged[measures[0].key].value > 0;
  if (!target.reference.empty())
    judge_bias(standing, table_named(result, moments_table(*standing.entry.sampler)), target);
}

bool disagree(const Table& a, const Table& b) {
  return !std::ranges::equal(a.verdict_rows, b.verdict_rows, [](const auto& x, const auto& y) {
    return !(x[0].low > y[0].high || y[0].low > x[0].high);
  });
}

/// `advantage` is the end of the log ratio's interval that favours `a` least, signed so that more is better.
bool beats(const Standing& a, const Standing& b, const Measure& measure, double advantage) {
  if (measure.kind == Measure::Kind::ess) return advantage > 0 && a.sound();
  if (advantage > 0) return true;
  // A sampler that never reached a small error needs more than it spent.
  const double spent = b.measures.at("warmup_gradients").value + b.measures.at("sampling_gradients").value;
  return b.judged.at("final_error").low > small_error && a.judged.at(measure.key).high < spent;
}

void add_ratios(std::vector<Ratio>& ratios, const Standing& a, const Standing& b,
                const ExperimentResult& result) {
  const Table& table = table_named(result, ratios_table(*a.entry.sampler, *b.entry.sampler));
  for (const Measure& measure : measures) {
    const auto logs = cell(table, measure.heading);
    if (!logs) continue;
    const bool more = measure.kind == Measure::Kind::ess;
    Outcome outcome = Outcome::no_difference_shown;
    if (beats(a, b, measure, more ? logs->low : -logs->high)) outcome = Outcome::better;
    if (beats(b, a, measure, more ? -logs->high : logs->low)) outcome = Outcome::worse;
    ratios.push_back({a.entry.sampler, b.entry.sampler, &measure, from_log(*logs), outcome});
  }
}

std::optional<Win> win_of(const Ratio& ratio) {
  if (ratio.outcome == Outcome::no_difference_shown || std::isnan(ratio.estimate.value)) return std::nullopt;
  return ratio.outcome == Outcome::better ? Win{ratio.first, ratio.second, ratio.measure}
                                          : Win{ratio.second, ratio.first, ratio.measure};
}

std::size_t count_wins(const Findings& findings, const Entrant* Win::*role, const Entrant* sampler) {
  return std::ranges::count_if(findings.wins(), [&](const Win& win) {
    return win.measure == measures.data() && win.*role == sampler;
  });
}

/// Joins each sampler's points, in a colour that it keeps on every target.
Figure curves_of(Figure figure, const Contest& contest) {
  Series level{.style = styles::line, .label = "small error", .colour = contest.entries.size()};
  std::vector<double> costs;
  figure.y = {error_label, true};
  for (Series& points : std::exchange(figure.series, {})) {
    const auto entry =
        std::ranges::find(contest.entries, points.label, [](const Entry& each) { return each.sampler->run; });
    points.label = entry->sampler->label;
    points.colour = entry - contest.entries.begin();
    for (auto* logs : {&points.y, &points.low, &points.high}) {
      for (double& each : *logs) each = std::exp(each);
    }
    costs.insert(costs.end(), points.x.begin(), points.x.end());
    figure.series.push_back({styles::path, "", points.colour, points.x, points.y});
    figure.series.push_back(std::move(points));
  }
  level.x = {std::ranges::min(costs), std::ranges::max(costs)};
  level.y = {small_error, small_error};
  figure.series.insert(figure.series.begin(), level);
  return figure;
}

}  // namespace

std::string Standing::status() const {
  if (failed()) return "failed";
  if (!converged) return biased ? "biased, not converged" : "not converged";
  if (biased) return "biased";
  return disputed ? "disputed" : "sound";
}

const char* name_of(Outcome outcome) {
  if (outcome == Outcome::no_difference_shown) return "no difference shown";
  return outcome == Outcome::better ? "better" : "worse";
}

std::vector<Win> Findings::wins() const {
  std::vector<Win> all;
  for (const Ratio& ratio : ratios) {
    if (const auto win = win_of(ratio)) all.push_back(*win);
  }
  return all;
}

Findings findings_of(const Contest& contest, const ExperimentResult* result) {
  Findings findings{contest.target, contest.budget};
  for (const Entry& entry : contest.entries) findings.standings.push_back({entry});
  if (result == nullptr) return findings;
  std::vector<std::pair<Standing*, Standing*>> pairs;
  for (Standing& b : findings.standings) {
    if (!b.failed()) read_standing(b, *result, *contest.target);
  }
  for (auto a = findings.standings.begin(); a != findings.standings.end(); ++a) {
    for (auto b = a + 1; b != findings.standings.end(); ++b) {
      if (!a->failed() && !b->failed()) pairs.emplace_back(&*a, &*b);
    }
  }
  const auto moments = [&](const Standing* each) -> const Table& {
    return table_named(*result, moments_table(*each->entry.sampler));
  };
  for (const auto& [a, b] : pairs) {
    if (contest.target->reference.empty() && a->converged && b->converged && disagree(moments(a), moments(b)))
      a->disputed = b->disputed = true;
  }
  for (const auto& [a, b] : pairs) add_ratios(findings.ratios, *a, *b, *result);
  for (Standing& each : findings.standings) {
    if (each.sound()) each.rank = 1 + count_wins(findings, &Win::loser, each.entry.sampler);
  }
  std::ranges::stable_sort(findings.standings, {}, [](const Standing& each) {
    return std::tuple(each.failed(), !each.sound(), each.rank,
                      each.sound() ? -each.measures.at(measures[0].key).value : 0);
  });
  for (const Figure& figure : result->figures) findings.figures.push_back(curves_of(figure, contest));
  return findings;
}

std::vector<Overall> ranking_of(const std::vector<Findings>& findings) {
  std::map<const Entrant*, Overall> records;
  for (const Findings& each : findings) {
    for (const Standing& standing : each.standings) {
      Overall& record = records[standing.entry.sampler];
      record.sampler = standing.entry.sampler;
      record.first += standing.rank == 1 ? 1 : 0;
      record.wins += count_wins(each, &Win::winner, record.sampler);
      record.sound += standing.sound() ? 1 : 0;
      record.failed += standing.failed() ? 1 : 0;
    }
  }
  std::vector<Overall> ranking;
  for (const auto& [sampler, record] : records) ranking.push_back(record);
  std::ranges::stable_sort(ranking, std::greater{},
                           [](const Overall& each) { return std::tuple(each.first, each.wins, each.sound); });
  return ranking;
}

}  // namespace mixwell::comparison
