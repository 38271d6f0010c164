#pragma once

// Signs that a claim says nothing. docs/audit.md gives the rules.

#include "verification/experiment/evidence.h"

namespace mixwell {

/// Whether two formulas are the same but for spaces, once a bare name gives way to its definition.
[[nodiscard]] bool same_as_written(const Formula& a, const Formula& b, const Dictionary& dictionary);

/// Whether this formula of the averages uses a measure and yet comes out the same whatever is measured.
[[nodiscard]] bool ignores_its_measures(Value quantity, Names& names);

/// Whether this is a measure that averages true-or-false values or `accept_prob`, and so lies in [0, 1].
[[nodiscard]] bool is_probability(Value quantity, Names& names);

/// Whether the case allows so much that its confirmation tells nothing. `range` is that of its quantity.
[[nodiscard]] bool is_too_wide(const Case& checked, std::optional<Range> range);

}  // namespace mixwell
