#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "mixwell/finite/structure/types.h"

namespace mixwell::finite {

/// States that can all reach one another.
struct Class {
  std::vector<int> states;  // ascending
  bool closed = true;       // never left, and so recurrent; the others are transient
  int period = 0;           // 0 if there is no cycle
};

struct Classes {
  std::vector<Class> list;            // in the order of their first states
  std::vector<int> class_of;          // for each state, an index into `list`
  std::vector<int> position;          // for each state, an index into its class's `states`
  std::vector<int> closed;            // indices into `list`, ascending
  std::vector<int> downstream_first;  // indices into `list`, each after every class that it leads to

  [[nodiscard]] bool irreducible() const { return list.size() == 1; }
  [[nodiscard]] int period_of(Index state) const { return list[class_of[state]].period; }
  [[nodiscard]] bool converges_to_one_law() const { return closed.size() == 1 && period() == 1; }
  [[nodiscard]] std::vector<int> transient_states() const;
  /// The least common multiple of the closed classes' periods, unless that overflows.
  [[nodiscard]] std::optional<std::int64_t> period() const;
};

[[nodiscard]] Classes classify(const SparseMatrix& transitions);
[[nodiscard]] Classes classify(const Dense& transitions);
[[nodiscard]] Classes one_aperiodic_class(Index size);

/// Whether the chain is irreducible and has a state that can stay put, which makes it aperiodic. A dense
/// chain shows that in its first few rows and columns.
[[nodiscard]] bool is_plainly_ergodic(const Dense& transitions);

/// The moves within one class. It is built in `storage`, unless the class is the whole chain.
[[nodiscard]] const SparseMatrix& moves_within(const SparseMatrix& transitions, const Classes& classes,
                                               int index, SparseMatrix& storage);

}  // namespace mixwell::finite
