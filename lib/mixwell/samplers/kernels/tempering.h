#pragma once

#include <optional>

#include "mixwell/samplers/batch.h"

namespace mixwell {

struct TemperingOptions {
  static constexpr std::size_t most_replicas = 256;
  static constexpr double usual_width = 10;

  /// With the target and the reference. If it is left out, warm-up chooses it.
  std::optional<std::size_t> replicas;
  /// The least sd of the reference, on the unconstrained scale.
  double width = usual_width;
};

/// Non-reversible parallel tempering (Syed, Bouchard-Côté, Deligiannidis and Doucet, arXiv:1905.02939). One
/// chain is the top of its own ladder of replicas, whose densities are target^β reference^(1-β). The
/// reference is a wide normal, and the replica at β = 0 draws from it directly.
class Tempering : public Kernel {
 public:
  static constexpr Batching batching = Batching::one_chain;

  /// The warm-up that each replica's kernel is to be made for: the last round of this one's.
  [[nodiscard]] static std::size_t replica_warmup(std::size_t warmup) { return warmup - warmup / 2; }

  /// `make` gives a replica its kernel. The target counts the evaluations of all.
  Tempering(Target& target, double* position, Batch& batch, KernelMaker make, const TemperingOptions& options,
            std::size_t warmup);
  Tempering(const Tempering&) = delete;
  Tempering& operator=(const Tempering&) = delete;
  ~Tempering() override;

  void restart() override;
  void step(Stream& stream) override;
  /// Those of the move at β = 1.
  const double* statistic(Statistic which) override;
  std::vector<OwnStatistic> own_statistics() override;

 protected:
  /// What a swap weighs at a point: the slope by β of its tempered log density.
  [[nodiscard]] virtual double preference(double of_target, double of_reference) const {
    return of_target - of_reference;
  }

 private:
  struct Reference;
  class Replica;

  void build(const std::vector<double>& betas);
  [[nodiscard]] std::vector<double> first_ladder(Stream& stream);
  [[nodiscard]] std::vector<double> even_ladder() const;
  [[nodiscard]] double preference_of(const Replica& replica) const;
  void explore_and_swap(std::size_t count, Stream& stream);
  void count_round_trips();
  void learn();

  Target& target_;
  double* position_;
  Batch& batch_;
  KernelMaker make_;
  TemperingOptions options_;
  std::unique_ptr<Reference> reference_;
  std::vector<std::unique_ptr<Replica>> ladder_;  // by rising β
  std::vector<std::size_t> round_ends_;           // the next is the last
  std::vector<double> chances_;                   // of each replica's swap with the next
  std::size_t transitions_ = 0, swaps_ = 0;
  std::optional<std::size_t> changed_at_;  // the transitions before the target last changed

  // Sums over this round.
  double observed_ = 0;
  std::vector<double> rejections_;  // between each replica and the next
  simd::Buffer mean_, squares_;

  double barrier_ = 0, round_trips_ = 0, replicas_ = 0;
};

}  // namespace mixwell
