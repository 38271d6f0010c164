#include "mixwell/samplers/nuts_crowd.h"

#include <bit>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "mixwell/samplers/integrator.h"

namespace mixwell {

using simd::Trees;
static_assert(Crowd::block == Trees::block);

namespace {

/// A test for 0 that compiles to no branch, which could not be predicted.
bool has_ended(double step) { return std::bit_cast<std::uint64_t>(step) << 1U == 0; }

}  // namespace

NutsCrowd::NutsCrowd(const Crowd& crowd, double step, unsigned max_depth, simd::Buffer variances)
    : target_(crowd.target),
      position_(crowd.position),
      chains_(target_.grid().chains),
      lanes_(crowd.lanes),
      step_(step),
      max_depth_(max_depth),
      variances_(std::move(variances)),
      trees_{.dimension = target_.grid().elements, .lanes = lanes_.target->grid().chains},
      outcomes_(trees_.outcome_rows() * chains_),
      normals_(trees_.dimension * chains_),
      keys_(2 * chains_),
      places_(2 * std::size_t{max_depth} * 3 * trees_.dimension * trees_.lanes),
      candidate_(trees_.candidate_rows() * trees_.lanes),
      scratch_(2 * trees_.lanes),
      log_densities_(trees_.lanes),
      chain_in_slot_(chains_),
      vacant_(chains_),
      movers_(chains_) {
  const std::size_t lanes = trees_.lanes;
  if (lanes % Trees::block != 0 || chains_ % Trees::block != 0)
    throw std::logic_error("a crowd must fill whole vectors");
  variances_.resize(trees_.dimension, 1);
  for (const double variance : variances_) momentum_sds_.push_back(1 / std::sqrt(variance));
  trees_.variances = variances_.data();
  trees_.momentum_sds = momentum_sds_.data();
  trees_.candidate = candidate_.data();
  trees_.scratch = scratch_.data();
  forest_.resize((chains_ + lanes - 1) / lanes * lanes * trees_.rows());
  for (std::size_t slot = 0; slot < chains_; ++slot)
    column_offsets_.push_back(slot / lanes * lanes * trees_.rows() + slot % lanes);
}

void NutsCrowd::restart() {
  std::copy_n(position_, target_.grid().size(), outcome(Trees::choice));
  target_.gradient(position_, outcome(Trees::log_density), outcome(Trees::choice + trees_.dimension));
}

void NutsCrowd::step(Stream& stream) {
  stream.fill(Variate::normal, normals_);
  stream.fill(Variate::uniform, keys_);

  // Closing ranks does not pay until many trees have ended. When it is done changes no draw.
  unsigned depth = usual_depth();
  std::size_t used = 0;
  for (std::size_t chain = 0; chain < chains_; chain += trees_.lanes) {
    const std::size_t count = std::min(trees_.lanes, chains_ - chain);
    std::iota(chain_in_slot_.data() + used, chain_in_slot_.data() + used + count, chain);
    turn_to(used, count);
    passes_.plant(trees_,
                  {outcome(Trees::log_density) + chain, &normals_[chain], &keys_[chain], chains_, step_});
    bool grows = true;
    for (unsigned done = 0; done < depth && grows; ++done) grows = double_trees(done);
    passes_.report(trees_, outcomes_.data() + chain, chains_);
    if (!grows) continue;  // the next trees take these slots, which are in the cache
    vacate(used, count);
    used += count;
  }
  for (std::size_t left = close_ranks(used); left > 0; left = close_ranks(left), ++depth) {
    for (std::size_t slot = 0; slot < left; slot += trees_.lanes) {
      const std::size_t count = std::min(trees_.lanes, left - slot);
      turn_to(slot, count);
      std::fill(trees_.row(Trees::step) + count, trees_.row(Trees::step) + trees_.busy, 0);
      double_trees(depth);
      note_outcomes(slot, vacate(slot, count));
    }
  }
  std::copy_n(outcome(Trees::choice), target_.grid().size(), position_);
}

unsigned NutsCrowd::usual_depth() {
  const std::span<const double> some(outcome(Trees::leapfrogs), std::min<std::size_t>(chains_, 64));
  unsigned depth = 1;
  const auto went_on = [&](double leapfrogs) { return leapfrogs >= (1U << depth); };
  while (2 * std::ranges::count_if(some, went_on) >= std::ssize(some)) ++depth;
  return depth;
}

void NutsCrowd::turn_to(std::size_t slot, std::size_t count) {
  trees_.kept = column(slot);
  trees_.busy = (count + Trees::block - 1) / Trees::block * Trees::block;
  if (lanes_.seat) lanes_.seat(std::span(chain_in_slot_).subspan(slot, count));
}

bool NutsCrowd::double_trees(unsigned depth) {
  const simd::Stretches tree{trees_.first(), depth == 0 ? trees_.first() : trees_.last()};
  std::fill_n(trees_.candidate, trees_.busy, 0);
  Held held = 0;
  simd::Stretches added{};
  if (!grow(depth, tree.last, held, added)) return false;
  passes_.choose(trees_);
  if (depth + 1 == max_depth_) {
    std::fill_n(trees_.row(Trees::step), trees_.busy, 0);
    return false;
  }
  if (!passes_.end_at_turns(trees_, tree, added)) return false;
  passes_.extend(trees_, added.last);
  return true;
}

bool NutsCrowd::grow(unsigned depth, const double* from, Held& held, simd::Stretches& grown) {
  const std::size_t rows = trees_.dimension * trees_.lanes;
  if (depth == 0) {
    const int place = std::countr_one(held);
    held |= Held{1} << place;
    double* point = places_.data() + 3 * rows * static_cast<std::size_t>(place);
    grown = {point, point};
    passes_.depart(trees_, from, point);
    lanes_.target->gradient(point, log_densities_.data(), point + rows);
    return passes_.arrive(trees_, point, log_densities_.data(), divergence_threshold);
  }
  simd::Stretches earlier{};
  simd::Stretches later{};
  if (!grow(depth - 1, from, held, earlier) || !grow(depth - 1, earlier.last, held, later)) return false;
  grown = {earlier.first, later.last};
  if (depth > 1) {
    for (const double* inner : {earlier.last, later.first})
      held &= ~(Held{1} << (static_cast<std::size_t>(inner - places_.data()) / (3 * rows)));
  }
  return passes_.end_at_turns(trees_, earlier, later);
}

std::span<const std::size_t> NutsCrowd::vacate(std::size_t slot, std::size_t count) {
  const double* steps = trees_.row(Trees::step);
  std::size_t* vacant = vacant_.data() + vacancies_;
  std::size_t ended = 0;
  for (std::size_t lane = 0; lane < count; ++lane) {
    vacant[ended] = slot + lane;
    ended += has_ended(steps[lane]) ? 1 : 0;
  }
  vacancies_ += ended;
  return {vacant, ended};
}

void NutsCrowd::note_outcomes(std::size_t slot, std::span<const std::size_t> ended) {
  const std::size_t rows = trees_.outcome_rows();  // an even number
  // A few rows at a time, which share the look-ups and stay in the cache.
  const std::size_t lanes = trees_.lanes;
  const std::size_t chains = chains_;
  const auto copy_rows = [&]<std::size_t Count>(std::size_t row) {
    const double* all_from = trees_.row(Trees::first_energy + row);
    double* all_to = outcome(Trees::first_energy + row);
    for (const std::size_t each : ended) {
      const double* from = all_from + (each - slot);
      double* to = all_to + chain_in_slot_[each];
#pragma GCC unroll 8
      for (std::size_t r = 0; r < Count; ++r) to[r * chains] = from[r * lanes];
    }
  };
  std::size_t row = 0;
  for (; row + 4 <= rows; row += 4) copy_rows.operator()<4>(row);
  if (row < rows) copy_rows.operator()<2>(row);
}

std::size_t NutsCrowd::close_ranks(std::size_t count) {
  const std::size_t left = count - std::exchange(vacancies_, 0);
  if (left == 0) return 0;
  const std::size_t lanes = trees_.lanes;
  const std::size_t numbers = trees_.rows() * lanes;
  std::size_t moves = 0;
  for (std::size_t slot = left; slot < count; ++slot) {
    movers_[moves] = slot;
    moves += has_ended(column(slot)[Trees::step * lanes]) ? 0 : 1;
  }
  for (std::size_t i = 0; i < moves; ++i) {
    const double* from = column(movers_[i]);
    double* to = column(vacant_[i]);
#pragma GCC unroll 4
    for (std::size_t at = 0; at < numbers; at += lanes) to[at] = from[at];
    chain_in_slot_[vacant_[i]] = chain_in_slot_[movers_[i]];
  }
  return left;
}

const double* NutsCrowd::statistic(Statistic which) {
  const auto combined = [&](Trees::Row a, Trees::Row b, const auto& operation) {
    reported_.resize(chains_);
    std::transform(outcome(a), outcome(a) + chains_, outcome(b), reported_.begin(), operation);
    return reported_.data();
  };
  switch (which) {
    case Statistic::accepted:
      return outcome(Trees::moved);
    case Statistic::accept_prob:
      return combined(Trees::acceptance, Trees::leapfrogs, std::divides());
    case Statistic::energy:
      return outcome(Trees::energy);
    case Statistic::energy_error:
      return combined(Trees::energy, Trees::first_energy, std::minus());
    case Statistic::divergent:
      return outcome(Trees::divergent);
    case Statistic::leapfrogs:
      return outcome(Trees::leapfrogs);
    case Statistic::depth:
      return outcome(Trees::depth);
    case Statistic::step:
      reported_.assign(chains_, step_);
      return reported_.data();
  }
  return nullptr;
}

}  // namespace mixwell
