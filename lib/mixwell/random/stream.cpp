#include "mixwell/random/stream.h"

namespace mixwell {
namespace {

/// The output function of SplitMix64, a bijection.
std::uint64_t mix(std::uint64_t z) {
  z += 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27U)) * 0x94d049bb133111eb;
  return z ^ (z >> 31U);
}

}  // namespace

Seed::Seed(std::uint64_t seed) : key_(mix(seed)) {}

// The parent is mixed once more than the index, so that the two cannot change places.
Seed Seed::derive(std::uint64_t index) const { return Seed(mix(key_) ^ mix(index)); }

Seed Seed::derive(std::string_view name) const {
  Seed seed = derive(~std::uint64_t{name.size()});
  for (const char letter : name) seed = seed.derive(static_cast<unsigned char>(letter));
  return seed;
}

Stream::Stream(Seed seed) {
  std::uint64_t count = 0;
  for (auto& lanes : generator_.words) {
    for (std::uint64_t& word : lanes) word = mix(seed.key() ^ mix(++count));
  }
}

void Stream::fill_many(Variate variate, std::span<double> out) {
  const std::size_t whole = out.size() - out.size() % simd::variate_block;
  simd::draw(generator_, variate, out.first(whole));
  for (double& value : out.subspan(whole)) value = next(variate);
}

}  // namespace mixwell
