#pragma once

// A sampler is a kernel compiled against a model. Every such kernel moves the model's declared state.

#include "mixwell/models/charges.h"
#include "mixwell/models/formula_target.h"
#include "mixwell/samplers/batch.h"

namespace mixwell::models {

using mixwell::Batch;

struct Sampler {
  /// Called for every batch, from any thread.
  std::function<std::unique_ptr<Kernel>(Batch&)> make;
  std::size_t widest = 1;  // the largest array that one chain works on
  bool random = true;
  bool one_chain_only = false;  // it needs batches of one
  bool population = false;      // it needs all of a run's chains in one batch
  /// Some of its code is not the library's, and may let the chains of a batch affect one another.
  bool foreign = false;
  /// How many variates it draws depends on all the chains of a batch, as it does with `if` and `while`.
  bool branches = false;
  bool uses_gradients = false;
  bool has_state = false;        // beside the model's, which `Kernel::restart` draws afresh
  bool has_tuned = false;        // values that a file learns during warm-up, and keeps across starts
  std::size_t least_chains = 1;  // of a population; `make` refuses fewer
  NamedFormulas settings;        // those of a file, as they are in force
  /// What its constant formulas asked of a target while they were compiled. Each chain starts with this bill.
  Charges preparation{1};
  /// Its kernel, if that knows only a Target, and so can move another.
  KernelMaker generic;
  /// In spite of `one_chain_only`, it is quicker in wider batches if it is the whole of a run's sampler.
  bool tunes_abreast = false;
};

/// The names that a sampler's formulas see: the state, the model's `let`, the constants, and the iteration
/// `t`.
class SamplerScope {
 public:
  explicit SamplerScope(const Model& model);
  SamplerScope(const SamplerScope&) = delete;
  SamplerScope& operator=(const SamplerScope&) = delete;

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] Scope& with_state() const { return *with_state_; }
  [[nodiscard]] Scope& without_state() { return with_iteration_; }

  [[nodiscard]] Value iteration() const { return iteration_; }

  /// What the constant formulas so far have asked of a target.
  [[nodiscard]] Charges& preparation() { return preparation_; }

  /// A program whose inputs are a batch's state and iteration.
  [[nodiscard]] formula::Program program(const std::vector<Values>& outputs) const;

 private:
  const Model& model_;
  Value iteration_;
  Charges preparation_{1};
  Scope with_iteration_;
  std::unique_ptr<Scope> with_state_;
};

/// What a setting must be, and how a message says so.
struct Requirement {
  bool (*holds)(double);
  const char* description;
};
extern const Requirement positive_number, positive_count;

/// A number that may be random or depend on `t`, but not on the state, which would break invariance.
[[nodiscard]] SettingMaker compile_setting(const Formula& formula, SamplerScope& scope,
                                           Requirement requirement);

/// Runs a kernel on some variables, given the rest of the state, at a cost that does not grow with the rest.
[[nodiscard]] Sampler on_block(const Model& model, std::vector<std::size_t> variables, Model::Scale scale,
                               Gradient gradient, KernelMaker make);

/// Runs a generic kernel on the unconstrained values of some parameters.
[[nodiscard]] Sampler on_unconstrained(const Model& model, std::vector<std::size_t> parameters,
                                       Gradient gradient, KernelMaker make);

struct Proposal {
  Values state;          // the whole proposed state
  Value log_correction;  // log q(x | proposed) - log q(proposed | x)
};

/// From laws such as `x ~ lognormal(log(x), s)`, all drawn given the current state.
[[nodiscard]] Proposal proposal_from_laws(SamplerScope& scope, const std::vector<Formula>& proposals);

/// From a formula for each proposed variable. `log_correction` also sees `proposed.x`.
[[nodiscard]] Proposal proposal_from_moves(SamplerScope& scope, const NamedFormulas& moves,
                                           const Formula& log_correction);

/// Metropolis–Hastings.
[[nodiscard]] Sampler hastings(SamplerScope& scope, const Proposal& proposal);

/// `x[i] ~ distribution(...)` or `x[i] = formula`, always taken.
[[nodiscard]] Sampler assignment(SamplerScope& scope, const Formula& update);

[[nodiscard]] Sampler in_turn(std::vector<Sampler> updates);

}  // namespace mixwell::models
