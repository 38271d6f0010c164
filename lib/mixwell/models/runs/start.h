#pragma once

#include "mixwell/models/sampler.h"

namespace mixwell::models {

/// How chains get their first state. A parameter with no formula starts uniformly on (-2, 2), unconstrained.
class Start {
 public:
  /// Formulas see one another and `chain`, the chain's number. One that names no parameter declares more
  /// state in `model`. A scalar fills an array, with a draw for each element if it is random, and a list with
  /// an item for each of the `chains` is shared out among them. `place` opens messages.
  Start(Model& model, const NamedFormulas& formulas, std::size_t chains, std::string place);

  [[nodiscard]] bool random() const { return random_; }
  /// Whether chains are given starts of their own, by a list or by their numbers.
  [[nodiscard]] bool by_chain() const { return by_chain_; }
  [[nodiscard]] std::size_t state_size() const { return model_.state_size(); }

  /// What `apply` needs for batches of one size. Chains that start many times keep one.
  struct Workspace {
    Workspace(const Start& start, std::size_t first_chain, std::size_t chains);

    formula::Tape draw, check;
    simd::Buffer numbers, results;
  };

  /// Fills the batch's state. Throws if it cannot give every chain a finite log density.
  void apply(Batch& batch, Workspace& workspace, Stream& stream) const;
  void apply(Batch& batch, std::size_t first_chain, Stream& stream) const {
    Workspace workspace(*this, first_chain, batch.chains);
    apply(batch, workspace, stream);
  }

 private:
  struct Check {
    std::string description;
    Value value;  // finite if all is well
  };

  [[noreturn]] void explain(const Batch& batch, std::size_t chain, std::size_t failed_check) const;

  const Model& model_;
  std::string place_;
  bool random_ = false;
  bool by_chain_ = false;
  bool retries_ = false;
  std::vector<bool> redrawn_;  // for each element of the state: whether it follows from a default start
  std::vector<Check> checks_;
  std::optional<formula::Program> draw_, check_;
};

}  // namespace mixwell::models
