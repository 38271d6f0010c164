#include "verification/invariance/interplay.h"

#include <cmath>

namespace mixwell::invariance {
namespace {

/// Alters one chain of a state.
using Change = std::function<void(simd::Buffer& state, std::size_t chain)>;

/// A batch that is past its warm-up, with some chains changed.
class Twin {
 public:
  Twin(const Trial& trial, Seed seed, const Change& change, const std::function<bool(std::size_t)>& changes)
      : chains_(trial.exact_start, trial.sampler, 0, trial.chains, seed) {
    chains_.advance(trial.warmup);
    chains_.restart(trial.exact_start, 0);
    for (std::size_t chain = 0; chain < trial.chains; ++chain) {
      changed_.push_back(changes(chain));
      if (changed_.back()) change(chains_.batch().state, chain);
    }
    models::Charges unpaid(trial.chains);
    const formula::Scoped charged(models::current_charges, &unpaid);
    chains_.kernel().restart();
  }

  const simd::Buffer& step() {
    chains_.advance(1);
    return chains_.batch().state;
  }

  void restart(const models::Start& start) { chains_.restart(start, 0); }

  /// Of a place in the state.
  [[nodiscard]] bool was_changed(std::size_t i) const { return changed_[i % changed_.size()]; }

 private:
  models::ChainBatch chains_;
  std::vector<bool> changed_;
};

/// The transitions after which the change first shows in another chain.
std::optional<std::size_t> spreads_in(const Trial& trial, const Change& change, std::size_t most, Seed seed) {
  Twin original(trial, seed, change, [](std::size_t /*chain*/) { return false; });
  // Every chain is kept while its neighbours are changed, and while the other half is.
  std::array twins{Twin(trial, seed, change, [](std::size_t chain) { return chain % 2 == 0; }),
                   Twin(trial, seed, change, [](std::size_t chain) { return chain % 2 == 1; }),
                   Twin(trial, seed, change, [&](std::size_t chain) { return 2 * chain < trial.chains; }),
                   Twin(trial, seed, change, [&](std::size_t chain) { return 2 * chain >= trial.chains; })};
  for (std::size_t transitions = 1; transitions <= most; ++transitions) {
    const simd::Buffer& expected = original.step();
    for (Twin& twin : twins) {
      const simd::Buffer& state = twin.step();
      for (std::size_t i = 0; i < state.size(); ++i) {
        if (state[i] != expected[i] && !twin.was_changed(i)) return transitions;
      }
    }
  }
  return std::nullopt;
}

Batch other_starts(const Trial& trial, Seed seed) {
  Batch others(trial.chains, trial.exact_start.state_size());
  Stream stream(seed.derive("others"));
  trial.exact_start.apply(others, 0, stream);
  return others;
}

Change nudge_towards(const Batch& others, const Trial& trial) {
  return [&](simd::Buffer& state, std::size_t chain) {
    constexpr double share = 1e-6;  // it seldom turns a decision, and single precision still sees it
    for (const Quantity& element : std::span(trial.statistics.quantities).first(trial.statistics.elements)) {
      const std::size_t i = element.source * trial.chains + chain;
      if (state[i] != std::round(state[i])) state[i] += share * (others.state[i] - state[i]);
    }
  };
}

}  // namespace

Interplay find_interplay(const Trial& trial, std::size_t transitions, Seed seed) {
  const Batch others = other_starts(trial, seed);
  const auto replace = [&](simd::Buffer& state, std::size_t chain) {
    for (std::size_t i = chain; i < state.size(); i += trial.chains) state[i] = others.state[i];
  };
  const auto first = spreads_in(trial, replace, transitions, seed.derive("chains"));
  if (!first) return Interplay::none;
  return spreads_in(trial, nudge_towards(others, trial), *first + draws_after_start, seed.derive("chains"))
             ? Interplay::certain
             : Interplay::possible;
}

bool remembers(const Trial& trial, std::size_t transitions, Seed seed) {
  const Batch others = other_starts(trial, seed);
  const auto after_a_new_start = [&](bool nudged) {
    Twin twin(trial, seed.derive("chains"), nudge_towards(others, trial),
              [=](std::size_t /*chain*/) { return nudged; });
    for (std::size_t i = 0; i < transitions; ++i) twin.step();
    twin.restart(trial.exact_start);
    for (std::size_t i = 1; i < draws_after_start; ++i) twin.step();
    return simd::Buffer(twin.step());
  };
  return !std::ranges::equal(after_a_new_start(false), after_a_new_start(true));
}

}  // namespace mixwell::invariance
