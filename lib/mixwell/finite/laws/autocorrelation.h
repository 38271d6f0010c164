#pragma once

#include "mixwell/finite/structure/types.h"

namespace mixwell::finite {

/// One plus twice the sum of the autocorrelations of `values` along the stationary chain; NaN if they are
/// constant. `law` must be the one stationary law, though it may be rounded.
[[nodiscard]] double integrated_time(const Dense& transitions, const Vector& law, const Vector& values);

}  // namespace mixwell::finite
