#pragma once

#include <memory>
#include <optional>
#include <type_traits>

#include "mixwell/samplers/kernel.h"

namespace mixwell {

/// What the kernels of one batch of chains share.
struct Batch {
  Batch(std::size_t count, std::size_t state_size)
      : chains(count), state(count * state_size), iteration(count) {}

  /// The target lives as long as the batch, which counts its gradients.
  Target& adopt(std::unique_ptr<Target> target) { return *targets.emplace_back(std::move(target)); }

  std::size_t chains;
  simd::Buffer state;
  simd::Buffer iteration;  // from 1, warm-up included; the same in every chain
  std::vector<std::unique_ptr<Target>> targets;
};

/// A function that makes a kernel. It remembers how the class that the function returns treats chains.
template <class... Arguments>
struct MakerOf : std::function<std::unique_ptr<Kernel>(Arguments...)> {
  MakerOf() = default;
  template <class Make>
  requires std::is_invocable_v<Make&, Arguments...> MakerOf(Make make)  // NOLINT(google-explicit-constructor)
      : std::function<std::unique_ptr<Kernel>(Arguments...)>(std::move(make)),
        batching(std::invoke_result_t<Make&, Arguments...>::element_type::batching) {}

  Batching batching = Batching::independent;
  /// It wants batches of one only so that each chain tunes itself, and can also do that in a wider batch, if
  /// the target has `for_one_chain`.
  bool tunes_abreast = false;
};

/// Makes a kernel that moves `position`, which holds unconstrained values.
using KernelMaker = MakerOf<Target&, double* /*position*/, Batch&>;

/// Makes a kernel's setting for each batch.
struct SettingMaker : std::function<Setting(Batch&)> {
  using function::function;
  SettingMaker(double value)  // NOLINT(google-explicit-constructor)
      : function([value](Batch& batch) { return Setting(batch.chains, value); }), fixed(value) {}

  std::optional<double> fixed;
};

}  // namespace mixwell
