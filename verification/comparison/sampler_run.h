#pragma once

// One sampler on one target, compiled and ready to make replicates.

#include "verification/comparison/observation.h"
#include "verification/comparison/pairing.h"
#include "verification/comparison/probes/balance.h"
#include "verification/comparison/state_function.h"
#include "verification/experiment/execute/workload.h"

namespace mixwell::comparison {

struct RunSettings {
  std::uint64_t seed = 1;
  models::Lengths lengths;
  std::optional<MetricKind>
      metric;  // for a sampler that could learn one, and says nothing of it or of its step
  bool timed = false;
};

/// Its replicates are flattened Observations, with the draws of the run `sampler.run` in an experiment that
/// has the target's name.
class SamplerRun final : public Workload {
 public:
  /// Throws if the sampler is misconfigured, or its chains cannot start.
  SamplerRun(Problem target, Entrant sampler, const RunSettings& settings, const Registry& registry);

  [[nodiscard]] const SamplerFacts& facts() const { return facts_; }

  [[nodiscard]] std::string packed() const override;
  [[nodiscard]] std::uint64_t hash() const override;
  [[nodiscard]] std::size_t together() const override;
  void make(std::span<const std::size_t> replicates, const Replicator::Receiver& receive) const override;

  /// The memory that one thread needs, roughly.
  [[nodiscard]] static double bytes(const Problem& target, const models::Lengths& lengths);

 private:
  enum Stored {
    variables,
    state,
    evaluations,
    divergent,
    warmup_evaluations,
    warmup_seconds,
    seconds,
    kinds
  };

  void choose_what_is_stored();
  void add_log_density(Observation& seen, std::span<const double> states) const;

  Problem target_;
  Entrant sampler_;
  RunSettings settings_;
  Pairing pairing_;
  SamplerFacts facts_;
  std::optional<models::Run> run_;
  std::array<Value, kinds> stored_;  // empty where there is nothing to store
  std::optional<models::Recording> recording_;
  std::optional<StateFunction> variables_;  // unless they are stored
  std::optional<StateFunction> log_density_;
  std::optional<BalanceProbe> balance_;
};

/// The inverse of `packed`.
[[nodiscard]] std::unique_ptr<Workload> unpack_sampler_run(std::string_view packed, const Registry& registry);

}  // namespace mixwell::comparison
