#pragma once

// Everything that is asked of a chain at once, for chains of any size.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "mixwell/finite/structure/classes.h"

namespace mixwell::finite {

/// A value, or the reason why there is none.
template <class Value>
struct Answer {
  std::optional<Value> value;
  std::string reason;
};

struct Analysis {
  Classes classes;
  Answer<std::int64_t> period;
  Answer<bool> reversible;
  Answer<Vector> stationary;  // for each state, its probability under the law of its own class
  Answer<double> second_eigenvalue_modulus;
  Answer<double> largest_modulus_below_one;
  Answer<double> spectral_gap;  // 1 - second_eigenvalue_modulus, with its digits however small it is
  // With a row for every state; they are empty if no state is transient.
  Answer<Vector> mean_steps_to_absorption;
  Answer<Matrix> absorption_probabilities;
};

struct Effort {
  Budget budget = Budget();  // for each question that needs iteration
  bool spectrum = true;      // false leaves out the moduli that need computing, often most of the work
  /// Is told what is sought next, as "the stationary law".
  std::function<void(const char*)> on_question = [](const char*) {};
};

/// A state with an empty row is never left.
[[nodiscard]] Analysis analyse(SparseMatrix&& walk, const Effort& effort = {});

/// Of the random surfer of pagerank.h, whose stationary law is the PageRank.
[[nodiscard]] Analysis analyse_surfer(SparseMatrix&& walk, double damping, const Effort& effort = {});

}  // namespace mixwell::finite
