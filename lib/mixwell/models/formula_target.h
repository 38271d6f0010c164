#pragma once

#include "mixwell/formula/tape/program.h"
#include "mixwell/models/model.h"
#include "mixwell/samplers/target.h"

namespace mixwell::models {

using mixwell::Gradient;

/// A log density compiled once, from which each batch makes its own Target.
class CompiledTarget {
 public:
  /// The density is a function of `position`, and perhaps of `context`, which no kernel of this target moves.
  CompiledTarget(Value log_density, const Values& position, const Values& context, Gradient gradient);

  [[nodiscard]] std::size_t dimension() const { return dimension_; }
  [[nodiscard]] std::size_t widest() const { return value_.widest(); }

  /// Whether it needs no context, and one chain leaves the vectors nearly empty where a batch would fill
  /// them.
  [[nodiscard]] bool is_narrow() const { return narrow_; }

  /// `context` must outlive the target.
  [[nodiscard]] std::unique_ptr<Target> instantiate(std::size_t chains, const double* context) const;

 private:
  class Instance;
  struct Gradients {
    formula::Program alone, with_value;
  };

  std::size_t dimension_ = 0;
  formula::Program value_;
  std::optional<Gradients> gradients_;
  bool narrow_ = false;
};

}  // namespace mixwell::models
