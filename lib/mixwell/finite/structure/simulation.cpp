#include "mixwell/finite/structure/simulation.h"

#include <algorithm>
#include <array>

#include "mixwell/finite/structure/matrices.h"

namespace mixwell::finite {

namespace {

constexpr unsigned state_bits = 16;
constexpr double whole_share = 0x1p47;

}  // namespace

Simulator::Simulator(const Dense& transitions) : size_(static_cast<int>(transitions.rows())) {
  if (size_ > 1 << state_bits) fail("paths are drawn for up to {} states, not {}", 1 << state_bits, size_);
  cells_.reserve(transitions.size());
  std::vector<double> shares(size_);
  std::vector<int> others(size_);
  std::vector<int> light(size_);
  std::vector<int> heavy(size_);
  for_each_row(transitions, [&](Index /*state*/, std::span<const double> chances) {
    // What rounding leaves of a column goes to the likeliest move, and never to an impossible one.
    std::ranges::fill(others, static_cast<int>(std::ranges::max_element(chances) - chances.begin()));
    int lights = 0;
    int heavies = 0;
    for (int j = 0; j < std::ssize(chances); ++j) {
      shares[j] = chances[j] * static_cast<double>(chances.size());
      light[lights] = heavy[heavies] = j;
      lights += shares[j] < 1 ? 1 : 0;
      heavies = j + 1 - lights;
    }
    while (lights > 0 && heavies > 0) {
      const int giver = heavy[--heavies];
      double left = shares[giver];
      while (lights > 0 && left >= 1) {
        others[light[--lights]] = giver;
        left -= 1 - shares[light[lights]];
      }
      shares[giver] = left;
      if (left < 1) light[lights++] = giver;
    }
    for (std::size_t j = 0; j < chances.size(); ++j) {
      const auto share = static_cast<std::int64_t>(std::min(shares[j], 1.0) * whole_share);
      cells_.push_back(static_cast<std::uint64_t>(share << state_bits | others[j]));
    }
  });
}

inline int Simulator::step(int state, double uniform) const {
  const double scaled = uniform * size_;
  const int column = std::min(static_cast<int>(scaled), size_ - 1);
  const std::uint64_t cell = cells_[Index{state} * size_ + column];
  const auto place = static_cast<std::int64_t>((scaled - column) * whole_share);
  const int other = static_cast<std::uint16_t>(cell);
  const int is_own =
      place < static_cast<std::int64_t>(cell >> state_bits) ? -1 : 0;  // a mask, to spare a branch
  return other ^ ((other ^ column) & is_own);
}

// Each step waits for the memory that the one before it names. So segments of the path run side by side from
// a guess, and each is then run again from its true start until the two meet, which most chains soon do.
void Simulator::run(Index start, std::span<const double> uniforms, std::span<int> states) const {
  if (start < 0 || start >= size_) fail("there is no state {}; the chain has {}", start + 1, size_);
  constexpr std::size_t segments = 12;
  const std::size_t length = states.size() / segments;
  std::array<int, segments> guesses{};
  guesses.fill(static_cast<int>(start));
  for (std::size_t t = 0; t < length; ++t) {
    for (std::size_t k = 0; k < segments; ++k) {
      guesses[k] = states[k * length + t] = step(guesses[k], uniforms[k * length + t]);
    }
  }
  for (std::size_t t = 0; t < states.size(); ++t) {
    const int state = step(t == 0 ? static_cast<int>(start) : states[t - 1], uniforms[t]);
    const bool met = t < segments * length && state == states[t];
    states[t] = state;
    if (met) t += length - 1 - t % length;
  }
}

}  // namespace mixwell::finite
