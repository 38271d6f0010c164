#pragma once

#include "mixwell/formula/tape/program.h"
#include "mixwell/models/model.h"

namespace mixwell::comparison {

/// A value that is worked out from stored states after a run. So no sampler's time pays for it, and many
/// draws share the vectors. Threads may share it.
class StateFunction {
 public:
  /// Whether the state is all that the value needs.
  [[nodiscard]] static bool can_give(const models::Model& model, formula::Value value);

  StateFunction(const models::Model& model, formula::Value value);

  /// `states` and the result are indexed [element][draw][chain], with `count` draws in all the chains.
  [[nodiscard]] simd::Buffer at(std::span<const double> states, std::size_t count) const;

 private:
  formula::Program program_;
  std::size_t size_;
};

}  // namespace mixwell::comparison
