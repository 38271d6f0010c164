#include "mixwell/samplers/metropolis.h"

namespace mixwell {

using simd::each;
using simd::Op;

Metropolis::Metropolis(Target& target, double* position)
    : target_(target),
      position_(position),
      proposal_(target.grid().size()),
      log_density_(target.grid().chains),
      proposal_log_density_(target.grid().chains),
      acceptance_(target.grid().chains) {
  const Grid chains{1, target.grid().chains};
  double* ratio = acceptance_.log_ratio();
  compare_ = {Op::subtract, chains, ratio, each(proposal_log_density_.data()), each(log_density_.data())};
  correct_ = {Op::add, chains, ratio, each(ratio), each(nullptr)};
  acceptance_.keep(target.grid().elements, position, proposal_.data());
  acceptance_.keep(1, log_density_.data(), proposal_log_density_.data());
}

void Metropolis::restart() { target_.log_density(position_, log_density_.data()); }

void Metropolis::step(Stream& stream) { judge_proposal(propose(stream), stream); }

void Metropolis::judge_proposal(const double* correction, Stream& stream) {
  target_.log_density(proposal_.data(), proposal_log_density_.data());
  if (log_density_.size() == 1) {
    *acceptance_.log_ratio() = proposal_log_density_[0] - log_density_[0];
  } else {
    compare_();
  }
  if (correction != nullptr) {
    correct_.in[1] = correction;
    correct_();
  }
  acceptance_.decide(stream);
}

RandomWalk::RandomWalk(Target& target, double* position, Setting step)
    : Metropolis(target, position),
      step_(std::move(step)),
      shift_(Op::multiply_add, target.grid(), proposal().data(), simd::each_chain(step_.values()),
             each(proposal().data()), each(position)) {}

// One narrow chain's step is so short that calls would take half of it.
[[gnu::flatten]] void RandomWalk::step(Stream& stream) { judge_proposal(propose(stream), stream); }

const double* RandomWalk::propose(Stream& stream) {
  step_.refresh(stream);
  if (proposal().size() == 1) {
    proposal()[0] = *step_.values() * stream.normal() + *shift_.in[2];
    return nullptr;
  }
  stream.fill(Variate::normal, proposal());
  shift_();
  return nullptr;
}

const double* RandomWalk::statistic(Statistic which) {
  return which == Statistic::step ? step_.values() : Metropolis::statistic(which);
}

}  // namespace mixwell
