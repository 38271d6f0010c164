#pragma once

#include "verification/experiment/doubt/resampler.h"

namespace mixwell {

/// The jackknife takes a formula to be straight across the noise of the averages. This adds the doubts where
/// it is not: at a pole, a jump, a corner or a turning point.
void add_kinks(Resampler& resampler, Sample& sample);

}  // namespace mixwell
