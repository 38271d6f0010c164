#pragma once

// A test of draws that needs no reference. If they follow the target, a Metropolis step accepts a move as
// often as it accepts the inverse move.

#include "mixwell/models/formula_target.h"

namespace mixwell::comparison {

/// Threads may share it.
class BalanceProbe {
 public:
  explicit BalanceProbe(const models::Model& model)
      : BalanceProbe(model, model.density(model.parameter_indices())) {}

  /// Differences of the two rates of acceptance, each with a mean of 0 under the target: for a stretch of all
  /// the unconstrained coordinates, and then for shifts of one. `states` are indexed [element][draw][chain].
  [[nodiscard]] std::vector<double> imbalances(std::span<const double> states, std::size_t chains,
                                               std::size_t draws) const;

 private:
  BalanceProbe(const models::Model& model, const models::Model::Density& density);

  formula::Program unconstrain_;
  models::CompiledTarget target_;
};

}  // namespace mixwell::comparison
