#include "mixwell/random/stream.h"

#include <algorithm>
#include <stdexcept>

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

Streams::Streams(std::size_t replicates, std::size_t chains, const std::function<Seed(std::size_t)>& seed) {
  streams_.reserve(replicates + 1);
  for (std::size_t r = 0; r < replicates; ++r) streams_.emplace_back(seed(r));
  if (replicates == 1) return;
  Stream& combined = streams_.emplace_back(Seed(0));
  combined.substreams_ = std::span(streams_).first(replicates);
  combined.chains_per_substream_ = chains;
}

void Stream::refill(Variate variate) {
  if (!substreams_.empty()) throw std::logic_error("a single variate was drawn for several replicates");
  Reserve& reserve = reserves_[static_cast<std::size_t>(variate)];
  simd::draw(generator_, variate, reserve.values);
  reserve.used = 0;
}

void Stream::fill_many(Variate variate, std::span<double> out) {
  if (out.size() >= Reserve::size) {
    const std::size_t whole = out.size() - out.size() % simd::variate_block;
    simd::draw(generator_, variate, out.first(whole));
    out = out.subspan(whole);
  }
  Reserve& reserve = reserves_[static_cast<std::size_t>(variate)];
  while (!out.empty()) {
    if (reserve.used == Reserve::size) refill(variate);
    const std::size_t count = std::min(out.size(), Reserve::size - reserve.used);
    std::copy_n(reserve.values.begin() + reserve.used, count, out.begin());
    reserve.used += count;
    out = out.subspan(count);
  }
}

void Stream::interleave(Variate variate, std::span<double> out) {
  const std::size_t chains = chains_per_substream_;
  const std::size_t lanes = substreams_.size() * chains;
  if (out.size() == substreams_.size()) {
    for (std::size_t i = 0; i < lanes; ++i) out[i] = substreams_[i].next(variate);
    return;
  }
  if (out.size() == lanes) {
    for (std::size_t i = 0; i < substreams_.size(); ++i)
      substreams_[i].fill(variate, out.subspan(i * chains, chains));
    return;
  }
  of_one_substream_.resize(out.size() / substreams_.size());
  for (std::size_t i = 0; i < substreams_.size(); ++i) {
    substreams_[i].fill_many(variate, of_one_substream_);
    for (std::size_t chain = 0; chain < chains; ++chain) {
      for (std::size_t from = chain, to = i * chains + chain; to < out.size(); from += chains, to += lanes)
        out[to] = of_one_substream_[from];
    }
  }
}

}  // namespace mixwell
