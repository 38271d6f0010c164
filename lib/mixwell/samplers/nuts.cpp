#include "mixwell/samplers/nuts.h"

#include <array>
#include <bit>
#include <cmath>
#include <typeinfo>

#include "mixwell/error.h"
#include "mixwell/samplers/nuts_crowd.h"

namespace mixwell {
namespace {

using Place = Trajectory::Place;

constexpr std::uint64_t bit(Place place) { return std::uint64_t{1} << place; }

/// Two for the tree and for each level of a subtree, the two choices, the newest point and a spare.
std::size_t places_for(unsigned max_depth) {
  if (max_depth < 1 || max_depth > Nuts::deepest)
    fail("the depth limit must be from 1 to {}, not {}", Nuts::deepest, max_depth);
  return 2 * std::size_t{max_depth} + 4;
}

}  // namespace

Nuts::Nuts(Target& target, double* position, Setting step, unsigned max_depth)
    : position_(position),
      step_(std::move(step)),
      max_depth_(max_depth),
      trajectory_(target, places_for(max_depth)) {}

Place Nuts::spare_place() const { return static_cast<Place>(places_for(max_depth_) - 1); }

void Nuts::restart() { trajectory_.start(chosen_.place, position_); }

void Nuts::step(Stream& stream) {
  step_.refresh(stream);
  signed_step_ = *step_.values();
  stream.fill(Variate::normal, trajectory_.momentum(chosen_.place));
  first_energy_ = energy_of_unit_weight_ = trajectory_.energy(chosen_.place);
  chosen_ = {chosen_.place, first_energy_, 1};
  moved_ = acceptance_ = divergent_ = leapfrogs_ = 0;

  Stretch tree{chosen_.place, chosen_.place};
  unsigned depth = 0;
  while (depth < max_depth_) {
    const auto reverses = static_cast<std::size_t>(uniform(stream) < 0.5);
    const std::array ends{tree.first, tree.last};
    tree = {ends[reverses], ends[1 - reverses]};
    signed_step_ *= std::array{1.0, -1.0}[reverses];
    candidate_ = {chosen_.place, 0, 0};
    former_candidate_ = chosen_.place;
    Stretch added{};
    if (!grow(depth, tree.last, bit(tree.first) | bit(tree.last) | bit(chosen_.place), stream, added)) break;
    ++depth;
    const double weight = chosen_.weight + candidate_.weight;
    if (uniform(stream) < chance_of_subtree(chosen_.weight, candidate_.weight)) {
      chosen_ = candidate_;
      moved_ = 1;
    }
    chosen_.weight = weight;
    if (turned(trajectory_, tree, added, signed_step_)) break;
    tree.last = added.last;
  }

  depth_ = depth;
  acceptance_ /= leapfrogs_;
  energy_error_ = chosen_.energy - first_energy_;
  std::ranges::copy(trajectory_.position(chosen_.place), position_);
}

bool Nuts::grow(unsigned depth, Place from, Held held, Stream& stream, Stretch& grown) {
  if (depth == 0) return add_point(from, held, stream, grown);
  Stretch earlier{};
  Stretch later{};
  if (!grow(depth - 1, from, held, stream, earlier)) return false;
  if (!grow(depth - 1, earlier.last, held | bit(earlier.first) | bit(earlier.last), stream, later))
    return false;
  grown = {earlier.first, later.last};
  return !turned(trajectory_, earlier, later, signed_step_);
}

bool Nuts::add_point(Place from, Held held, Stream& stream, Stretch& grown) {
  const auto place = static_cast<Place>(std::countr_one(held | bit(former_candidate_)));
  former_candidate_ = candidate_.place;
  const std::optional<double> reached = leap(trajectory_, from, place, signed_step_);
  grown = {place, place};
  ++leapfrogs_;
  if (!reached) return false;
  const double energy = *reached;
  if (!std::isfinite(energy) || energy - first_energy_ > divergence_threshold) {
    divergent_ = 1;
    return false;
  }

  // Far out in a tail the energy can fall by more than a weight can express.
  constexpr double largest_log_weight = 300;
  if (energy_of_unit_weight_ - energy > largest_log_weight) {
    const double shrinkage = std::exp(energy - std::exchange(energy_of_unit_weight_, energy));
    chosen_.weight *= shrinkage;
    candidate_.weight *= shrinkage;
  }
  const double weight = std::exp(energy_of_unit_weight_ - energy);
  acceptance_ +=
      std::min(1.0, energy_of_unit_weight_ == first_energy_ ? weight : std::exp(first_energy_ - energy));

  // By an index, as a branch on chance would often undo the step that has begun meanwhile.
  const auto taken = static_cast<std::size_t>(uniform(stream) < chance_of_state(candidate_.weight, weight));
  candidate_ = {std::array{candidate_.place, place}[taken], std::array{candidate_.energy, energy}[taken],
                candidate_.weight + weight};
  return true;
}

// Judged by its ends alone, a trajectory that has come full circle would seem not to have turned.
bool Nuts::turned(Trajectory& trajectory, Stretch earlier, Stretch later, double step) {
  if (later.first == later.last) return trajectory.turned(earlier.first, later.last, step);
  return trajectory.any_turned(earlier.first, earlier.last, later.first, later.last, step);
}

CrowdMaker Nuts::for_crowd(std::span<const double> variances) {
  const std::optional<double> size = step_.steady();
  if (typeid(*this) != typeid(Nuts) || !size || !trajectory_.uses_leapfrog()) return {};
  return [size = *size, limit = max_depth_, metric = simd::Buffer(variances.begin(), variances.end())](
             const Crowd& crowd) { return std::make_unique<NutsCrowd>(crowd, size, limit, metric); };
}

const double* Nuts::statistic(Statistic which) {
  switch (which) {
    case Statistic::accepted:
      return &moved_;
    case Statistic::accept_prob:
      return &acceptance_;
    case Statistic::energy:
      return &chosen_.energy;
    case Statistic::energy_error:
      return &energy_error_;
    case Statistic::divergent:
      return &divergent_;
    case Statistic::leapfrogs:
      return &leapfrogs_;
    case Statistic::depth:
      return &depth_;
    case Statistic::step:
      return step_.values();
  }
  return nullptr;
}

}  // namespace mixwell
