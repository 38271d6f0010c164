#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <vector>

namespace mixwell::simd {

/// Doubles that start on a cache line, so that no vector load straddles two.
using Buffer = std::vector<double, boost::alignment::aligned_allocator<double, 64>>;

}  // namespace mixwell::simd
