#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include "mixwell/samplers/target.h"

namespace mixwell::models {

/// Some of the chains of a batch, such as those that have reached a statement.
class ChainSet {
 public:
  /// All of them.
  explicit ChainSet(std::size_t chains) : flags_(chains, 1), chains_(chains), count_(chains) {}

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] bool all() const { return count_ == chains_; }
  [[nodiscard]] bool none() const { return count_ == 0; }
  [[nodiscard]] bool has(std::size_t chain) const { return flags_[chain] != 0; }
  /// 1 or 0 for each chain.
  [[nodiscard]] const double* flags() const { return flags_.data(); }
  /// There must be one.
  [[nodiscard]] std::size_t first() const { return std::ranges::find(flags_, 1.0) - flags_.begin(); }

  void choose(const ChainSet& others) {
    if (&others == this) return;
    copy_numbers(others.flags(), chains_, flags_.data());
    count_ = others.count_;
  }

  /// Becomes those of `among`, which may be this set, that pass a test. It is made of every chain.
  template <class Test>
  void choose(const ChainSet& among, Test test) {
    if (chains_ == 1) return set_single(among.all() && test(0));
    choose(among);
    narrow(test);
    recount();
  }

  /// Becomes those of `among` that are not `left_out`, which is a part of it. Either may be this set.
  void choose_others(const ChainSet& among, const ChainSet& left_out) {
    count_ = among.count_ - left_out.count_;
    std::ranges::transform(among.flags_, left_out.flags_, flags_.begin(), std::minus{});
  }

  /// Becomes those of `among` whose parts of two arrays, [element][chain], are the same.
  void choose_equal(const ChainSet& among, std::size_t elements, const double* a, const double* b) {
    const auto all_equal = [=, size = elements * chains_] {
      return size <= few ? std::equal(a, a + size, b) : std::memcmp(a, b, size * sizeof(double)) == 0;
    };
    if (chains_ == 1) return set_single(among.all() && all_equal());
    choose(among);
    if (none() || all_equal()) return;
    for (std::size_t i = 0; i < elements; ++i, a += chains_, b += chains_) {
      narrow([=](std::size_t chain) { return a[chain] == b[chain]; });
      // Points that differ mostly do so at once.
      if (i == 0 && elements > few && recount() == 0) return;
    }
    recount();
  }

  /// As std::copy_n, but without its call where that takes longer than the copy.
  static void copy_numbers(const double* from, std::size_t count, double* to) {
    if (count > few) {
      std::copy_n(from, count, to);
      return;
    }
    for (std::size_t i = 0; i < few && i < count; ++i) to[i] = from[i];
  }

 private:
  static constexpr std::size_t few = 4;

  void set_single(bool in) {
    count_ = in ? 1 : 0;
    flags_[0] = in ? 1 : 0;
  }

  // These two have no branches, so that they can use vectors.
  template <class Test>
  void narrow(Test test) {
    double* flags = flags_.data();
    for (std::size_t chain = 0, chains = chains_; chain < chains; ++chain)
      flags[chain] = std::min(flags[chain], test(chain) ? 1.0 : 0.0);
  }
  std::size_t recount() {
    std::uint64_t count = 0;
    // The lowest bit of the exponent tells 1 from 0.
    for (const double flag : flags_) count += std::bit_cast<std::uint64_t>(flag) >> 52U & 1U;
    return count_ = count;
  }

  simd::Buffer flags_;
  std::size_t chains_, count_;
};

/// Copies some chains' parts of one array, [element][chain], to another.
class ChainCopy {
 public:
  explicit ChainCopy(Grid grid)
      : size_(grid.size()),
        select_(simd::Op::select, grid, nullptr, simd::each_chain(nullptr), simd::each(nullptr),
                simd::each(nullptr)) {}

  void operator()(const ChainSet& chains, const double* from, double* to) {
    if (chains.none()) return;
    if (chains.all()) return all(from, to);
    select_.out = to;
    select_.in = {chains.flags(), from, to};
    select_();
  }

  void all(const double* from, double* to) const { ChainSet::copy_numbers(from, size_, to); }

 private:
  std::size_t size_;
  simd::Loop select_;
};

}  // namespace mixwell::models
