#include "verification/diagnosis/correlations.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <queue>
#include <tuple>

#include "mixwell/diagnostics/diagnostics.h"
#include "mixwell/diagnostics/inverse_cdf.h"

namespace mixwell::diagnosis {
namespace {

using Eigen::Index;

constexpr std::size_t pairs_measured = 20;

// These bound the cost of screening.
constexpr std::size_t most_with_distances = 500;   // variables
constexpr Index most_screened_pairs = 12'500'000;  // all those of 5000 variables
constexpr Index least_neighbours = 64;
constexpr Index screening_products = 2'000'000'000;
constexpr Index fewest_screened_draws = 128;
constexpr Index most_screened_draws = 20'000;

/// A variable, or its distance from its median: a banana or a funnel has no correlation but in those.
struct Feature {
  const SharedVariable* variable;
  bool distance = false;

  [[nodiscard]] std::string name() const {
    return distance ? "|" + variable->summary->name + " - median|" : variable->summary->name;
  }
};

/// At `count` evenly spaced draws, with a mean of 0 and an sd of 1; or all 0. Two sets of draws are clipped
/// alike, at about 3.3 sd of a normal law, so that a long tail neither raises an alarm nor hides a fault.
Eigen::ArrayXd standardised(const Feature& feature, std::span<const double> draws, Index count) {
  const diagnostics::Summary& summary = *feature.variable->summary;
  const double range = summary.q95.value - summary.q5.value;
  const double margin = feature.variable->other.draws.empty() ? HUGE_VAL : range / 2;
  Eigen::ArrayXd values(count);
  const double stride = static_cast<double>(draws.size()) / static_cast<double>(count);
  for (Index i = 0; i < count; ++i) {
    const double draw = draws[static_cast<std::size_t>(static_cast<double>(i) * stride)];
    values[i] =
        (std::clamp(draw, summary.q5.value - margin, summary.q95.value + margin) - summary.q50.value) / range;
  }
  if (feature.distance) values = values.abs();
  values -= values.mean();
  constexpr double rounding_noise = 1e-9;
  const double sd = std::sqrt(values.square().mean());
  if (sd > rounding_noise && std::isfinite(sd)) return values / sd;
  return Eigen::ArrayXd::Zero(count);
}

/// A column for each feature, so that the product of two is their correlation.
Eigen::MatrixXf unit_columns(std::span<const Feature> features, diagnostics::Chains SharedVariable::*side,
                             Index most_draws) {
  const Index count = std::min(std::ssize((features[0].variable->*side).draws), most_draws);
  Eigen::MatrixXf columns(count, std::ssize(features));
  for (Index f = 0; f < columns.cols() && count > 0; ++f) {
    const Eigen::ArrayXd values = standardised(features[f], (features[f].variable->*side).draws, count);
    columns.col(f) = (values / std::sqrt(static_cast<double>(count))).cast<float>();
  }
  return columns;
}

struct Suspect {
  double score;
  Index first, second;
  bool operator>(const Suspect& other) const {
    return std::tie(score, first, second) > std::tie(other.score, other.first, other.second);
  }
};

/// Rough correlations of both sides, from as many draws as the cost allows.
class Screen {
 public:
  static constexpr Index block_size = 128;

  /// Each feature is paired with the `reach` before it.
  Screen(std::span<const Feature> features, const JointAnswers& stated, Index reach, Index draws)
      : features_(features),
        stated_(stated),
        reach_(reach),
        own_(unit_columns(features, &SharedVariable::own, draws)),
        other_(unit_columns(features, &SharedVariable::other, draws)) {
    for (const Feature& feature : features)
      noise_.push_back(1 / std::fmin(feature.variable->least_ess, static_cast<double>(draws)));
  }

  /// The pairs that differ most, of those whose second feature is in this block.
  [[nodiscard]] std::vector<Suspect> suspects(Index block) const {
    const Index start = block * block_size;
    const Index end = std::min(start + block_size, own_.cols());
    const Index top = std::max<Index>(start - reach_, 0);
    const auto correlations = [&](const Eigen::MatrixXf& columns) -> Eigen::MatrixXf {
      return columns.middleCols(top, end - top).transpose() * columns.middleCols(start, end - start);
    };
    const Eigen::MatrixXf ours = correlations(own_);
    const Eigen::MatrixXf theirs = other_.rows() > 0 ? correlations(other_) : Eigen::MatrixXf();
    std::priority_queue<Suspect, std::vector<Suspect>, std::greater<>> kept;
    for (Index j = start; j < end; ++j) {
      const SharedVariable* second = features_[j].variable;
      for (Index i = std::max<Index>(j - reach_, 0); i < j && features_[i].variable != second; ++i) {
        const double expected = other_.rows() > 0
                                    ? theirs(i - top, j - start)
                                    : stated_.correlations[second->place][features_[i].variable->place];
        const double size = score(ours(i - top, j - start), expected) / std::max(noise_[i], noise_[j]);
        if (kept.size() == pairs_measured && !(size > kept.top().score)) continue;
        kept.push({size, i, j});
        if (kept.size() > pairs_measured) kept.pop();
      }
    }
    std::vector<Suspect> found;
    for (; !kept.empty(); kept.pop()) found.push_back(kept.top());
    return found;
  }

 private:
  /// About the squared difference of their Fisher transforms.
  static double score(double a, double b) {
    constexpr double least_slack = 1e-3;
    const double difference = (a - b) / (1 - (a + b) * (a + b) / 4 + least_slack);
    return difference * difference;
  }

  std::span<const Feature> features_;
  const JointAnswers& stated_;
  Index reach_;
  Eigen::MatrixXf own_, other_;
  std::vector<double> noise_;
};

/// A correlation, and how single draws bear on it. Its error is that of the mean of their influences.
struct Correlation {
  double value = 0;
  double influence_sd = 0;
  double largest_influence = 0;
  double ess = 0;
};

Correlation correlation_of(const Feature& first, const Feature& second,
                           diagnostics::Chains SharedVariable::*side) {
  const diagnostics::Chains chains = first.variable->*side;
  const Index count = std::ssize(chains.draws);
  const Eigen::ArrayXd x = standardised(first, chains.draws, count);
  const Eigen::ArrayXd y = standardised(second, (second.variable->*side).draws, count);
  const double value = (x * y).mean();
  const Eigen::ArrayXd influence = x * y - value / 2 * (x.square() + y.square());
  const double ess = diagnostics::ess_mean({{influence.data(), chains.draws.size()}, chains.count});
  return {value, std::sqrt(influence.square().mean()), influence.abs().maxCoeff(),
          std::isnan(ess) ? std::fmin(first.variable->least_ess, second.variable->least_ess) : ess};
}

PairComparison compare_pair(const Feature& first, const Feature& second, const JointAnswers& stated,
                            double z_limit) {
  const bool drawn = !first.variable->other.draws.empty();
  const Correlation own = correlation_of(first, second, &SharedVariable::own);
  Correlation other;
  if (drawn) {
    other = correlation_of(first, second, &SharedVariable::other);
  } else {
    other.value = stated.correlations[second.variable->place][first.variable->place];
    other.influence_sd = 1 - other.value * other.value;  // as under a normal law
  }
  // If the sides agree, each may have missed what the other saw, and a few more draws like the most extreme.
  const double unseen_draws = drawn ? 4 : 12;
  const auto error_at = [&](double ess) {
    constexpr double caution = 0.75;  // an ESS is itself rough
    return std::max(own.influence_sd, other.influence_sd) / std::sqrt(caution * ess) +
           unseen_draws * std::max(own.largest_influence, other.largest_influence) / ess / z_limit;
  };
  constexpr double from_rounded_files = 1e-4;
  return {first.name() + ", " + second.name(), own.value, other.value,
          std::hypot(error_at(own.ess), drawn ? error_at(other.ess) : stated.correlation_error,
                     from_rounded_files),
          first.variable->sound && second.variable->sound};
}

}  // namespace

PairComparisons compare_pairs(std::span<const SharedVariable> variables, const JointAnswers& stated,
                              double chance_of_false_alarm, const DiagnoseOptions& options) {
  if (variables.size() < 2) return {};
  const bool drawn = !variables[0].other.draws.empty();
  if (!drawn && stated.correlations.empty()) return {};
  std::vector<Feature> features;
  for (const SharedVariable& variable : variables) {
    features.push_back({&variable});
    if (drawn && variables.size() <= most_with_distances) features.push_back({&variable, true});
  }
  const Index count = std::ssize(features);
  PairComparisons result{.all = count * (count - 1) / 2 <= most_screened_pairs};
  const Index reach = result.all ? count - 1 : std::max(most_screened_pairs / count, least_neighbours);
  // A variable is not paired with its own distance.
  const Index pairs = count * reach - reach * (reach + 1) / 2 - (count - std::ssize(variables));
  result.screened = pairs;
  result.z_limit = -diagnostics::normal_quantile(chance_of_false_alarm / 2 / static_cast<double>(pairs));

  const Screen screen(features, stated, reach,
                      std::clamp(screening_products / pairs, fewest_screened_draws, most_screened_draws));
  constexpr std::string_view activity = "comparing correlations";
  std::vector<std::vector<Suspect>> blocks((count + Screen::block_size - 1) / Screen::block_size);
  diagnostics::for_each_variable(blocks.size(), options, activity,
                                 [&](std::size_t block, diagnostics::Analysis&) {
                                   blocks[block] = screen.suspects(static_cast<Index>(block));
                                 });
  std::vector<Suspect> suspects;
  for (const auto& block : blocks) suspects.insert(suspects.end(), block.begin(), block.end());
  std::sort(suspects.begin(), suspects.end(), std::greater<>());
  result.furthest.resize(std::min(suspects.size(), pairs_measured));
  diagnostics::for_each_variable(
      result.furthest.size(), options, activity, [&](std::size_t i, diagnostics::Analysis&) {
        result.furthest[i] =
            compare_pair(features[suspects[i].first], features[suspects[i].second], stated, result.z_limit);
      });
  return result;
}

}  // namespace mixwell::diagnosis
