#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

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

  void fill(Variate variate, std::span<double> out) {
    if (out.size() >= simd::variate_block) return fill_many(variate, out);
    for (double& value : out) value = next(variate);
  }

 private:
  struct Reserve {
    static constexpr std::size_t size = 128;
    std::array<double, size> values;
    std::size_t used = size;
  };

  double next(Variate variate) {
    Reserve& reserve = reserves_[static_cast<std::size_t>(variate)];
    if (reserve.used == Reserve::size) {
      simd::draw(generator_, variate, reserve.values);
      reserve.used = 0;
    }
    return reserve.values[reserve.used++];
  }

  void fill_many(Variate variate, std::span<double> out);

  simd::Generator generator_;
  std::array<Reserve, 3> reserves_;
};

}  // namespace mixwell
