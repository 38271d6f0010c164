#pragma once

#include "mixwell/models/model.h"

namespace mixwell {

/// How to draw exactly from a model, by taking its `~` statements forwards.
struct ExactDraws {
  struct Statement {
    std::string name;         // on the left of the ~
    std::string draw;         // a formula for a run's `start`
    std::string log_density;  // a formula of the state
    std::string is_inside;    // the same: whether the draw is finite and did not round to an edge
    formula::Formula term;
    /// If the name is data: its type as a parameter. The joint law of the parameters and of such simulated
    /// data is kept by any sampler that keeps every posterior.
    std::string simulated_type;
  };

  /// Throws, and says why, if the model has no such draws.
  explicit ExactDraws(const models::Model& model);

  /// The values of some scalar formulas of the state, indexed [formula][draw], from a fixed seed. `joint` has
  /// the simulated data among its parameters. Throws if more than a trace of the draws are lost to rounding.
  [[nodiscard]] std::vector<std::vector<double>> sample(models::Model& joint,
                                                        std::vector<std::string> formulas,
                                                        const std::string& place) const;

  std::vector<Statement> statements;
};

}  // namespace mixwell
