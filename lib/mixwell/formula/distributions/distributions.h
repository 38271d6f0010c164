#pragma once

#include "mixwell/formula/distributions/careful.h"

namespace mixwell::formula {

/// Where a family's values lie.
struct Support {
  /// In each element, for the first three. Ends are ignored, and `other` has ends that are parameters.
  enum class Kind { real, positive, unit_interval, simplex, correlation_factor, whole_numbers, other } kind;
  const char* condition;  // of y and the parameters
};

/// A family of distributions, written in the formula language. Its formulas see the parameters, and y.
class Distribution {
 public:
  struct Definition {
    std::string name;
    std::vector<std::string> parameters;
    std::string valid;  // of the parameters
    Support support;
    std::optional<std::size_t> centre;  // the parameter about which a law on the real line is symmetric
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
    /// For a family over vectors, or with a vector as its parameter: the shape of a draw, as zeros.
    std::string outcome;

    [[nodiscard]] bool discrete() const { return support.kind == Support::Kind::whole_numbers; }
  };

  explicit Distribution(const Definition& definition);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Support::Kind support() const { return support_kind_; }
  [[nodiscard]] std::optional<std::size_t> centre() const { return centre_; }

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
  Support::Kind support_kind_;
  std::optional<std::size_t> centre_;
  BuiltIn valid_, support_;
  GuardedFormula log_density_;
  std::optional<BuiltIn> draw_, cdf_, lcdf_, lccdf_, outcome_;
};

/// The table of families.
[[nodiscard]] std::vector<Distribution::Definition> families();

/// Throws with a suggestion if there is none of this name.
[[nodiscard]] const Distribution& find_distribution(std::string_view name);

}  // namespace mixwell::formula
