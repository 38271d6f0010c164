#pragma once

#include "mixwell/formula/distributions/careful.h"

namespace mixwell::formula {

/// A family of distributions, written in the formula language. Its formulas see the parameters, and y.
class Distribution {
 public:
  struct Definition {
    std::string name;
    std::vector<std::string> parameters;
    std::string valid;    // of the parameters
    std::string support;  // of y
    std::string log_density;
    /// Where that formula keeps its digits, and the call of a careful function that takes its place
    /// elsewhere.
    Ordinary ordinary;
    std::string careful;
    std::string draw;  // y is 0 here, in the shape to be drawn; empty if the parameters do not tell the law
    /// Empty for a family with an `outcome`. An empty cdf is exp(lcdf).
    std::string cdf, lcdf, lccdf;
    /// The family that takes the logit of the last parameter, and is used if that is at hand.
    std::string by_logit;
    enum Kind { continuous, discrete } kind = continuous;
    /// For a family over vectors, or with a vector as its parameter: the shape of a draw, as zeros.
    std::string outcome;
  };

  explicit Distribution(const Definition& definition);

  [[nodiscard]] const std::string& name() const { return name_; }

  /// By element, unless the family is over vectors. It is -infinity outside the support, and wherever the
  /// parameters are invalid; constant parameters that are invalid are an error.
  [[nodiscard]] Value log_density(Value y, const Values& parameters) const;

  /// Independent draws in at least this shape: NaN where the parameters are invalid.
  [[nodiscard]] Value draw(Graph& graph, const Values& parameters, const Shape& shape) const;

  /// Throws if `y` is data that the family cannot have produced.
  void check_data(Value y, const Values& parameters) const;

  /// Adds name_lpdf or name_lpmf, name_rng, name_cdf, name_lcdf and name_lccdf.
  void add_to(Functions& functions) const;

 private:
  [[nodiscard]] Values arguments(Value y, const Values& parameters) const;
  [[nodiscard]] Value evaluate(const BuiltIn& formula, Value y, const Values& parameters) const;
  [[nodiscard]] Value validity(const Values& parameters) const;

  std::string name_, by_logit_;
  std::vector<std::string> names_;  // y, then the parameters
  bool discrete_;
  BuiltIn valid_, support_;
  GuardedFormula log_density_;
  std::optional<BuiltIn> draw_, cdf_, lcdf_, lccdf_, outcome_;
};

/// The table of families.
[[nodiscard]] std::vector<Distribution::Definition> families();

/// Throws with a suggestion if there is none of this name.
[[nodiscard]] const Distribution& find_distribution(std::string_view name);

}  // namespace mixwell::formula
