#include "mixwell/models/steps/halves.h"

#include <cmath>
#include <numeric>

#include "mixwell/error.h"

namespace mixwell::models {
namespace {

std::size_t draw_below(std::size_t count, Stream& stream) {
  return std::min(static_cast<std::size_t>(stream.of(0).uniform() * static_cast<double>(count)), count - 1);
}

}  // namespace

Halves::Halves(std::size_t chains)
    : order_(chains), ranks_(chains), shifts_(chains), all_(chains), moving_(chains) {
  std::iota(order_.begin(), order_.end(), 0);
}

void Halves::split(Stream& stream) {
  for (std::size_t i = order_.size(); i > 0; --i) {
    std::swap(order_[i - 1], order_[draw_below(i, stream)]);
    ranks_[order_[i - 1]] = i - 1;
  }
}

const ChainSet& Halves::let_move(std::size_t half, Stream& stream) {
  const std::size_t middle = order_.size() / 2;
  resting_ = half == 0 ? std::span(order_).subspan(middle) : std::span(order_).first(middle);
  moving_.choose(all_, [&](std::size_t chain) { return (ranks_[chain] < middle) == (half == 0); });
  for (std::size_t chain = 0; chain < order_.size(); ++chain) {
    if (moving_.has(chain)) shifts_[chain] = draw_below(resting_.size(), stream);
  }
  return moving_;
}

std::size_t Halves::other(std::size_t chain, double k) const {
  const std::size_t most = order_.size() / 2;
  if (!(k >= 1 && k <= static_cast<double>(most) && k == std::floor(k)))
    fail("there is no other({}); with {} chains, they are numbered from 1 to {}", k, order_.size(), most);
  return resting_[(shifts_[chain] + static_cast<std::size_t>(k) - 1) % resting_.size()];
}

}  // namespace mixwell::models
