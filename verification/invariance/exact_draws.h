#pragma once

// Exact draws from a model, which take its `~` statements forwards.

#include "mixwell/formula/tape/program.h"
#include "verification/invariance/targets.h"

namespace mixwell::invariance {

/// How one variable is drawn.
struct Draw {
  /// A draw of a positive law can round to the edge of its range, where no chain can start. It is moved to
  /// this or to `highest`.
  static constexpr double lowest = 1e-300;

  std::string name;
  formula::Formula formula;  // a `~` statement, or else the draw itself
  formula::Shape shape;
  bool is_data = false;
  bool folded = false;            // the variable is the size of a draw
  std::optional<double> highest;  // of a positive law

  [[nodiscard]] bool is_statement() const { return formula.root().kind == formula::Syntax::Kind::draw; }
};

/// A model with its simulated data as further parameters. Any sampler that keeps every posterior keeps this
/// joint law (Geweke's test).
struct JointModel {
  /// Throws, and says why, if the target has no exact draws.
  explicit JointModel(const TestTarget& target);

  std::string place;
  models::ModelDefinition definition;
  std::size_t parameters;  // of the target itself, which come first
  std::vector<Draw> draws;
};

/// A joint model in a graph of its own.
class ExactDraws {
 public:
  explicit ExactDraws(const JointModel& joint);

  [[nodiscard]] models::Model& model() { return model_; }
  [[nodiscard]] const models::Model& model() const { return model_; }
  /// For a Start: one for each variable, in order.
  [[nodiscard]] const formula::NamedFormulas& starts() const { return starts_; }
  /// It has no input, and gives a state.
  [[nodiscard]] const formula::Program& draw() const { return draw_; }
  /// From a state, it gives each term of the log density and then the whole, which heeds the types too.
  [[nodiscard]] const formula::Program& terms() const { return terms_; }

  /// Throws if more than a trace of these states, [element][draw], are lost to rounding.
  void check(std::span<const double> states, std::span<const double> terms) const;

 private:
  formula::Program compile_draws();
  formula::Program compile_terms();

  const JointModel& joint_;
  formula::Graph graph_;
  formula::Scope constants_;
  models::Model model_;
  formula::NamedFormulas starts_;
  formula::Program draw_, terms_;
};

}  // namespace mixwell::invariance
