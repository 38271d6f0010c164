#include "verification/experiment/doubt/kinks.h"

#include <bit>

#include "verification/experiment/doubt/leeways.h"
#include "verification/experiment/inspect/node_kinds.h"

namespace mixwell {
namespace {

using simd::Op;

/// The jackknife says nothing of a quotient or logarithm whose argument may be 0.
void add_poles(Resampler& resampler, const Values& nodes, Sample& sample) {
  constexpr double errors = 4;
  Values arguments;
  for (const Value node : nodes) {
    const std::optional<Op> op = loop_of(node);
    if ((op == Op::divide || op == Op::log) && node->arguments.back()->random)
      arguments.push_back(node->arguments.back());
  }
  if (arguments.empty()) return;
  const Sample values = Resampler(resampler, arguments).pseudo_values();
  Leeways near_zero;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    for (std::size_t element = 0; element < arguments[i]->size; ++element) {
      const Shift value(values.of(i, element));
      if (value.error > 0 && !value.clear())
        set(near_zero, arguments[i], element, {errors * value.error, errors * value.error});
    }
  }
  add_propagated(resampler, near_zero, &Doubts::kink, sample);
}

constexpr double stress = 4;  // standard errors
constexpr std::size_t patterns = 16;

/// The sum of an element's two changes as the averages move both ways, for each pattern of moves. They are 0
/// for a straight formula.
using Bends = std::array<double, patterns>;

/// A pattern sets half of the replicates against the other half, and so moves the averages as their noise
/// does.
std::vector<Bends> bends_of(Resampler& resampler, const std::vector<double>& whole) {
  constexpr double rounding = 1e-12;
  const std::vector<double>& means = resampler.means();
  std::vector<double> noise(means.size());
  std::vector<Bends> bends(whole.size());
  for (std::size_t pattern = 1; pattern <= patterns; ++pattern) {
    for (std::size_t i = 0; i < noise.size(); ++i) {
      noise[i] = 0;
      for (std::size_t replicate = 0; replicate < resampler.count(); ++replicate) {
        const double deviation = resampler.columns()[i][replicate] - means[i];
        noise[i] += std::popcount(replicate & pattern) % 2 == 0 ? deviation : -deviation;
      }
      noise[i] *= stress / static_cast<double>(resampler.count());
    }
    const std::vector<double> up = resampler.evaluate([&](std::size_t i) { return means[i] + noise[i]; });
    const std::vector<double>& down = resampler.evaluate([&](std::size_t i) { return means[i] - noise[i]; });
    for (std::size_t j = 0; j < whole.size(); ++j) {
      const double bend = (up[j] - whole[j]) + (down[j] - whole[j]);
      if (std::isfinite(bend) && std::abs(bend) > rounding * std::abs(whole[j])) bends[j][pattern - 1] = bend;
    }
  }
  return bends;
}

/// `correction` is what the jackknife added to the formula of the averages, against its bias.
Leeway leeway_of(const Bends& bends, double correction, bool may_jump, bool has_corner) {
  // The true averages may be t standard errors away, where the second-order term is t^2 times as large.
  constexpr double critical_square = 20;
  const auto [least, most] = std::ranges::minmax(bends);
  if (least == 0 && most == 0 && !may_jump && !has_corner) return {};
  const Shift bend(bends);
  const double curvature = critical_square * bend.error * std::sqrt(patterns) / (2 * stress * stress);
  Leeway leeway{least < 0 ? curvature : 0, most > 0 ? curvature : 0};
  // The correction can outweigh the spread: at a turning point, and wildly so at a near tie.
  leeway = leeway + Leeway{std::max(0.0, correction), std::max(0.0, -correction)};
  // The truth may lie across a jump. A corner that bends upwards makes the estimate too large.
  if (may_jump) leeway = leeway + Leeway{std::max(0.0, -least), std::max(0.0, most)};
  for (const double each : may_jump || has_corner ? bends : Bends())
    leeway = leeway + Leeway{std::max(0.0, each) / (2 * patterns), std::max(0.0, -each) / (2 * patterns)};
  return leeway;
}

}  // namespace

void add_kinks(Resampler& resampler, Sample& sample) {
  const Values nodes = formula::dependencies(resampler.quantities());
  add_poles(resampler, nodes, sample);
  if (std::ranges::all_of(nodes, [](Value node) { return !node->random || node->operation == nullptr; }))
    return;
  const bool may_jump = std::ranges::any_of(nodes, [](Value node) {
    return (loop_of(node) == Op::select && node->arguments[0]->random) ||
           (node->random && is_named(node, {"sort_indices_asc", "%", "fmod", "floor", "ceil", "round"}));
  });
  const bool has_corner = std::ranges::any_of(nodes, [](Value node) {
    return node->random &&
           is_named(node, {"abs", "sqrt", "pow", "fmin", "fmax", "argmax", "argmin", "median", "quantile"});
  });
  const std::vector<double> whole = resampler.evaluate([&](std::size_t i) { return resampler.means()[i]; });
  const std::vector<Bends> bends = bends_of(resampler, whole);
  for (std::size_t j = 0; j < whole.size(); ++j) {
    const double correction = Shift(sample.of(0, j)).mean - whole[j];
    sample.doubts[j].kink = sample.doubts[j].kink + leeway_of(bends[j], correction, may_jump, has_corner);
  }
}

}  // namespace mixwell
