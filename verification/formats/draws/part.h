#pragma once

#include <functional>
#include <vector>

#include "mixwell/diagnostics/draws.h"

namespace mixwell {

/// Chains as they are read, before they are cut to one length. `draws.length` is not yet set.
struct DrawsPart {
  Draws draws;
  std::vector<std::size_t> lengths;

  /// For draws whose chains are of one length already.
  [[nodiscard]] static DrawsPart of(Draws draws);

  /// Calls `change` on the values of each variable and of each record of the sampler, perhaps at once.
  void change_each(const std::function<void(std::vector<double>&)>& change);
  /// Keeps the values at these places, in this order.
  void select(const std::vector<std::size_t>& places);
  /// Keeps so many draws at the end of each chain.
  void keep_last(std::vector<std::size_t> counts);
};

[[nodiscard]] std::vector<double> selected(const std::vector<double>& values,
                                           const std::vector<std::size_t>& places);

}  // namespace mixwell
