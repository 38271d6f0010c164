#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "mixwell/simd/variates.h"

namespace mixwell {

using simd::Variate;

/// Names a stream by a path from the user's seed. Different paths give unrelated streams.
class Seed {
 public:
  explicit Seed(std::uint64_t seed);

  [[nodiscard]] Seed derive(std::uint64_t index) const;
  [[nodiscard]] Seed derive(std::string_view name) const;
  [[nodiscard]] std::uint64_t key() const { return key_; }

 private:
  std::uint64_t key_;
};

/// A reproducible source of variates. They are drawn a block at a time, so single ones are cheap too.
class Stream {
 public:
  explicit Stream(Seed seed);

  /// In (0, 1), ends excluded.
  double uniform() { return next(Variate::uniform); }
  double exponential() { return next(Variate::exponential); }
  double normal() { return next(Variate::normal); }

  double next(Variate variate) {
    Reserve& reserve = reserves_[static_cast<std::size_t>(variate)];
    if (reserve.used == Reserve::size) refill(variate);
    return reserve.values[reserve.used++];
  }

  void fill(Variate variate, std::span<double> out) {
    if (!substreams_.empty()) return interleave(variate, out);
    if (out.size() >= simd::variate_block) return fill_many(variate, out);
    for (double& value : out) value = next(variate);
  }

  /// Where the single variates of this chain must come from.
  Stream& of(std::size_t chain) {
    return substreams_.empty() ? *this : substreams_[chain / chains_per_substream_];
  }

 private:
  friend class Streams;

  struct Reserve {
    static constexpr std::size_t size = 128;
    std::size_t used = size;
    std::array<double, size> values;
  };

  void refill(Variate variate);
  void fill_many(Variate variate, std::span<double> out);
  void interleave(Variate variate, std::span<double> out);

  simd::Generator generator_;
  std::array<Reserve, 3> reserves_;
  std::span<Stream> substreams_;
  std::size_t chains_per_substream_ = 1;
  std::vector<double> of_one_substream_;
};

/// For a batch that holds several replicates side by side, with `chains` of each. Each replicate gets the
/// variates of its own substream, just as if it were alone.
class Streams {
 public:
  Streams(std::size_t replicates, std::size_t chains, const std::function<Seed(std::size_t)>& seed);
  Streams(const Streams&) = delete;
  Streams& operator=(const Streams&) = delete;
  ~Streams() = default;

  /// It may only `fill` arrays, [element][chain], and give the stream `of` a chain.
  Stream& all() { return streams_.back(); }
  Stream& substream(std::size_t replicate) { return streams_[replicate]; }

 private:
  std::vector<Stream> streams_;
};

}  // namespace mixwell
