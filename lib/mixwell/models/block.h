#pragma once

// Some of a model's variables, as one vector that a kernel can move.

#include "mixwell/models/formula_target.h"
#include "mixwell/samplers/batch.h"

namespace mixwell::models {

class Block {
 public:
  /// Throws if there is nothing to move.
  Block(const Model& model, std::vector<std::size_t> variables, Model::Scale scale, Gradient gradient);

  /// The density of the vector, given the rest of the state as its context.
  [[nodiscard]] const CompiledTarget& target() const { return target_; }
  [[nodiscard]] std::size_t widest() const { return widest_; }
  /// The parameter that a coordinate of the vector belongs to.
  [[nodiscard]] const std::string& name_at(std::size_t coordinate) const {
    return names_.upper_bound(coordinate)->second;
  }

 private:
  friend class BlockPosition;
  struct Span {
    std::size_t offset, size;
  };

  Model::Density density_;
  CompiledTarget target_;
  formula::Program unconstrain_, constrain_;
  std::vector<Span> spans_;  // of the state, which its variables fill
  std::size_t size_ = 0;     // of all those
  std::size_t widest_ = 0;
  /// Where the block starts in the state, if a kernel can move it there with no transform or copy.
  std::optional<std::size_t> in_place_;
  /// Each parameter's name, by the first coordinate past it.
  std::map<std::size_t, std::string> names_;
};

/// A block's vector for each chain of a batch. Its user keeps it and the declared state in step.
class BlockPosition {
 public:
  BlockPosition(const Block& block, Batch& batch);

  /// Indexed [element][chain]. The address never changes.
  [[nodiscard]] double* data() const { return position_; }

  void read_state() {
    if (!block_.in_place_) unconstrain_.run({batch_.state.data()}, {position_});
  }
  void write_state() {
    if (!block_.in_place_) place(declare(position_), batch_.state);
  }

  /// The whole state as it would be at another position. It lasts until the next call.
  [[nodiscard]] const double* state_at(const double* position);

 private:
  const double* declare(const double* position);
  void place(const double* declared, simd::Buffer& state) const;

  const Block& block_;
  Batch& batch_;
  simd::Buffer own_position_;
  double* position_;
  simd::Buffer declared_, other_state_;
  formula::Tape unconstrain_, constrain_;
};

}  // namespace mixwell::models
