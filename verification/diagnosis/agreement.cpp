#include "verification/diagnosis/agreement.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "mixwell/diagnostics/inverse_cdf.h"
#include "mixwell/error.h"
#include "verification/diagnosis/workspaces.h"
#include "verification/formats/draws/stan_csv.h"
#include "verification/formats/text/delimited.h"
#include "verification/formats/text/words.h"

namespace mixwell::report {
namespace {

using diagnostics::Analysis;
using diagnostics::Summary;

constexpr double false_alarm_rate = 1e-4;  // for all comparisons together, if the errors were exact
constexpr double rounding = 1e-9;

/// Below this ESS or above this R-hat, the errors themselves are too rough to confirm anything.
constexpr double least_ess = 100;
constexpr double greatest_rhat = 1.05;

bool errors_are_sound(const Summary& summary) {
  if (summary.constant) return true;
  return summary.ess_bulk >= least_ess && !(summary.ess_tail < least_ess) && summary.rhat <= greatest_rhat;
}

/// The usual MCSE of a quantile rests on a few draws next to it, and is 0 among ties. The distance to the
/// quantiles `z_limit` errors away in probability is what the verdict turns on, so measure that.
Measured quantile_of(Analysis& analysis, double probability, double ess, double z_limit) {
  const double value = analysis.quantile_value(probability);
  if (std::isnan(ess)) return {value, ess, ess};
  const double tail = std::erfc(z_limit / std::sqrt(2.0)) / 2;
  const double below = ess * probability;
  const double low = diagnostics::beta_quantile(below, ess - below + 1, tail);
  const double high = 1 - diagnostics::beta_quantile(ess - below, below + 1, tail);
  return {value, (value - analysis.quantile_value(low)) / z_limit,
          (analysis.quantile_value(high) - value) / z_limit};
}

Answer answer_of(diagnostics::Chains chains, const Summary& summary, Analysis& analysis, double z_limit) {
  const auto exact = [](double value) { return Measured{value, 0, 0}; };
  if (summary.constant) {
    return {"",
            {exact(summary.mean), exact(0), exact(summary.mean), exact(summary.mean), exact(summary.mean)}};
  }
  analysis.reset(chains);
  const auto at = [&](double probability, double ess) {
    constexpr double caution = 0.75;  // the ESS of a tail is itself rough
    return quantile_of(analysis, probability, caution * (std::isnan(ess) ? summary.ess_bulk : ess), z_limit);
  };
  // Draws that missed a long tail understate both a moment and its error. So allow for a few more draws
  // like the most extreme, as the verdict on a claim does.
  constexpr double unseen_draws = 12;
  const double share = unseen_draws / std::fmin(summary.ess_mean, summary.ess_tail) / z_limit;
  const double below = summary.mean - analysis.quantile_value(0);
  const double above = analysis.quantile_value(1) - summary.mean;
  const double furthest = std::max(below, above);
  const double sd_error = std::fmax(summary.mcse_sd, 0);  // undefined for an even split between two values
  return {"",
          {Measured{summary.mean, summary.mcse_mean + share * below, summary.mcse_mean + share * above},
           Measured{summary.sd, sd_error + share * summary.sd,
                    sd_error + share * furthest * std::max(furthest / summary.sd / 2, 1.0)},
           at(0.05, summary.q5.ess), at(0.5, summary.q50.ess), at(0.95, summary.q95.ess)}};
}

/// Python counts from 0 and Stan from 1; matched by name, every element would meet its neighbour.
void require_same_first_index(const Draws& draws, const std::vector<std::string>& names) {
  struct Range {
    bool from_zero = false;
    std::size_t elements = 0;
  };
  std::unordered_map<std::string, std::array<Range, 2>> arrays;
  const auto add = [&](const std::string& name, std::size_t side) {
    const std::size_t bracket = name.find('[');
    if (bracket == std::string::npos) return;
    Range& range = arrays[name.substr(0, bracket)].at(side);
    range.from_zero = range.from_zero || name[bracket + 1] == '0';
    ++range.elements;
  };
  for (const Variable& variable : draws.variables) add(bracketed_name(variable.name), 0);
  for (const std::string& name : names) add(name, 1);
  for (const auto& [base, sides] : arrays) {
    if (sides[0].elements == sides[1].elements && sides[0].from_zero != sides[1].from_zero) {
      fail("the {} indices of {} start at 0 and the others at 1; renumber them",
           sides[0].from_zero ? "draws'" : "reference's", excerpt(base));
    }
  }
}

/// A variable of the reference, and its place among the draws.
struct Match {
  std::size_t own, other;
};

std::vector<Match> match(const Draws& draws, const Reference& reference, std::vector<std::string>& missing) {
  std::unordered_map<std::string, std::size_t> places;
  for (std::size_t v = 0; v < draws.variables.size(); ++v)
    places.emplace(bracketed_name(draws.variables[v].name), v);
  std::vector<std::string> names;
  for (const Answer& answer : reference.answers) names.push_back(bracketed_name(answer.name));
  for (const Variable& variable : reference.draws.variables) names.push_back(bracketed_name(variable.name));

  require_same_first_index(draws, names);

  std::vector<Match> matches;
  for (std::size_t r = 0; r < names.size(); ++r) {
    // Programs drop different constants from a log density.
    if (names[r] == "lp__" && reference.answers.empty()) continue;
    if (const auto place = places.find(names[r]); place != places.end()) {
      matches.push_back({place->second, r});
    } else {
      missing.push_back(shortened(names[r], 60));
    }
  }
  if (matches.empty()) {
    fail(
        "the draws have none of the reference's variables: they begin with {} and it with {}; rename the "
        "columns",
        excerpt(draws.variables.front().name), excerpt(names.empty() ? "nothing" : names.front()));
  }
  std::ranges::sort(matches, {}, &Match::own);
  return matches;
}

struct Finding {
  std::vector<Comparison> comparisons;
  bool sound = true;
  double resolution = 0;  // the shift of the mean that is just noticed, in sd
};

Finding compare_answers(const Answer& own, const Answer& other, double z_limit) {
  Finding finding;
  for (std::size_t s = 0; s < compared_statistics.size(); ++s) {
    const std::optional<Measured>& ours = own.statistics.at(s);
    const std::optional<Measured>& theirs = other.statistics.at(s);
    if (!ours || !theirs) continue;
    const double difference = ours->value - theirs->value;
    double error = difference > 0 ? std::hypot(ours->error_down, theirs->error_up)
                                  : std::hypot(ours->error_up, theirs->error_down);
    // Among ties the reference may lie exactly at the end of the interval, which counts as inside.
    error = error * (1 + rounding) + (error == 0 ? rounding * std::abs(theirs->value) : 0);
    const double z = difference == 0 && !std::isnan(error) ? 0 : difference / error;
    finding.comparisons.push_back(
        {own.name, compared_statistics.at(s), ours->value, theirs->value, error, z});
    finding.sound = finding.sound && !std::isnan(z);
    if (s == 0) finding.resolution = z_limit * error / own.statistics[1].value_or(Measured{}).value;
  }
  return finding;
}

void conclude(Agreement& agreement, const std::vector<Finding>& findings) {
  std::size_t far = 0;
  std::size_t unsound = 0;
  std::string first_unsound;
  double resolution = 0;
  for (const Finding& finding : findings) {
    // Rough errors can still rule out an answer that is far enough off.
    const double limit = agreement.z_limit * (finding.sound ? 1 : 3);
    far += std::ranges::count_if(finding.comparisons,
                                 [&](const Comparison& c) { return std::abs(c.z) > limit; });
    if (!finding.sound && unsound++ == 0) first_unsound = shortened(finding.comparisons.front().variable, 60);
    if (std::isfinite(finding.resolution)) resolution = std::max(resolution, finding.resolution);
    agreement.comparisons.insert(agreement.comparisons.end(), finding.comparisons.begin(),
                                 finding.comparisons.end());
  }
  std::ranges::stable_sort(agreement.comparisons, std::greater(),
                           [](const Comparison& c) { return std::fmax(std::abs(c.z), 0); });
  const std::string compared = fmt::format("{} of {}", counted(agreement.comparisons.size(), "statistic"),
                                           counted(findings.size(), "variable"));
  const std::string limit = number(agreement.z_limit, 2);
  if (far > 0) {
    agreement.verdict = Agreement::Verdict::disagrees;
    agreement.explanation = fmt::format(
        "The draws disagree with the reference: {} of the {} {} more than {} standard errors from it. Check "
        "the "
        "model, its Jacobians and the accept step.",
        far, compared, far == 1 ? "lies" : "lie", limit);
  } else if (unsound > 0) {
    agreement.explanation = fmt::format(
        "The comparison with the reference is inconclusive: the Monte Carlo errors of {}{} cannot be "
        "trusted. "
        "Both sides need finite draws, an ESS of {} and an R-hat of {} or less; run longer.",
        first_unsound, unsound > 1 ? fmt::format(" and {} more", unsound - 1) : "", least_ess, greatest_rhat);
  } else {
    agreement.verdict = Agreement::Verdict::agrees;
    agreement.explanation = fmt::format(
        "The draws agree with the reference to within {} standard errors on {}.", limit, compared);
    if (resolution > 0) {
      agreement.explanation +=
          fmt::format(" A mean that is off by less than {} sd could pass; more draws narrow that.",
                      number(resolution, 2));
    }
  }
}

}  // namespace

const char* Agreement::verdict_name() const {
  if (verdict == Verdict::inconclusive) return "inconclusive";
  return verdict == Verdict::agrees ? "agrees" : "disagrees";
}

Agreement compare(const Draws& draws, std::span<const Summary> summaries, const Reference& reference) {
  Agreement agreement;
  const std::vector<Match> matches = match(draws, reference, agreement.missing);
  const auto tails = static_cast<double>(2 * matches.size() * compared_statistics.size());
  agreement.z_limit = -diagnostics::normal_quantile(false_alarm_rate / tails);

  std::vector<Finding> findings(matches.size());
  for_each_variable(matches.size(), [&](std::size_t m, Analysis& workspace) {
    bool sound = true;
    const auto measure = [&](diagnostics::Chains chains, const Summary& summary) {
      sound = sound && errors_are_sound(summary);
      return answer_of(chains, summary, workspace, agreement.z_limit);
    };
    const auto measure_other = [&](std::size_t v) {
      const diagnostics::Chains chains = reference.draws.view(reference.draws.variables[v].values);
      return measure(chains, summarise(chains, workspace));
    };
    const auto [v, r] = matches[m];
    Answer own = measure(draws.view(draws.variables[v].values), summaries[v]);
    own.name = draws.variables[v].name;
    findings[m] = compare_answers(own, reference.answers.empty() ? measure_other(r) : reference.answers[r],
                                  agreement.z_limit);
    findings[m].sound = findings[m].sound && sound;
  });
  conclude(agreement, findings);
  return agreement;
}

}  // namespace mixwell::report
