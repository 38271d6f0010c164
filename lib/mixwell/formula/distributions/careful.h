#pragma once

// Functions that are worked out one element at a time, and stand in for a fast formula where it would lose
// its digits.

#include "mixwell/formula/numerics/dual.h"
#include "mixwell/formula/operations/built_in.h"
#include "mixwell/formula/operations/functions.h"

namespace mixwell::formula {

struct CarefulFunction {
  using Arguments = std::array<Dual, 4>;

  std::string name;
  /// A letter for each argument: 'r' for a real number, and 's' for a scale or a shape. The derivative is
  /// carried along the logarithm of a scale, where it cannot overflow.
  std::string arguments;
  std::function<Dual(const Arguments&)> compute;
};

/// The table of them, in careful_functions.cpp.
[[nodiscard]] const std::vector<CarefulFunction>& careful_functions();

/// The conditions under which a formula keeps its digits. Either may be empty.
struct Ordinary {
  std::string data;    // of what is usually constant, if only once a loop has been vectorised
  std::string shapes;  // of what a sampler usually moves
};

/// A fast formula, with a careful function for wherever one of the conditions fails. That costs next to
/// nothing while it is not needed.
class GuardedFormula {
 public:
  /// `careful` is one call of a careful function. With no conditions, it may be empty.
  GuardedFormula(std::vector<std::string> names, std::string fast, const Ordinary& ordinary,
                 std::string careful);

  [[nodiscard]] Value operator()(const Values& arguments) const { return from_condition(0, arguments); }

 private:
  struct Condition {
    BuiltIn formula;
    bool of_data;
  };

  [[nodiscard]] Value from_condition(std::size_t first, const Values& arguments) const;

  std::vector<std::string> names_;
  BuiltIn fast_, careful_;
  std::vector<Condition> conditions_;
};

void define_guarded(Functions& functions, const std::string& name, const std::vector<std::string>& parameters,
                    std::string fast, const std::string& condition, std::string careful);

}  // namespace mixwell::formula
