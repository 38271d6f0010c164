#pragma once

// A sampler that is written in Python, as a kind like any other.

#include "python/binding/session.h"
#include "verification/kinds/registry.h"

namespace mixwell::python {

/// `find(keys, dimension)` takes the sampler's JSON, and returns (make, population, has_state, least_chains,
/// imported). The last has the paths of the user's modules, as seen from the sampler's file. Then
/// `make(dimension, chains, warmup, shared, seed)` gives one batch's `step(start, warming_up)`, which returns
/// the new positions; `start` is None unless something else has moved the chains.
[[nodiscard]] Registry::Factory sampler_kind(Session& session, nb::handle find);

using ValuesOut = nb::ndarray<double, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using GradientsOut = nb::ndarray<double, nb::ndim<2>, nb::f_contig, nb::device::cpu>;

/// Evaluates the target of the batch that is at work, and charges it for each row. `gradients` may be empty.
/// Call it without the lock.
void evaluate(const Rows& points, const ValuesOut& values, const GradientsOut& gradients);

}  // namespace mixwell::python
