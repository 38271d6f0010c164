#pragma once

#include <boost/math/policies/policy.hpp>

#include "mixwell/formula/functions.h"

namespace mixwell::formula {

/// Boost.Math then answers with NaN or infinity, as the other functions do, and works in double precision.
using QuietPolicy = boost::math::policies::policy<
    boost::math::policies::domain_error<boost::math::policies::ignore_error>,
    boost::math::policies::pole_error<boost::math::policies::ignore_error>,
    boost::math::policies::overflow_error<boost::math::policies::ignore_error>,
    boost::math::policies::evaluation_error<boost::math::policies::ignore_error>,
    boost::math::policies::rounding_error<boost::math::policies::ignore_error>,
    boost::math::policies::promote_double<false>>;

struct Scalars {
  double a, b, c;
};
using ScalarFunction = double (*)(Scalars);

/// Adds a function that has no vector form. `partials` is empty, or has a formula for each argument in terms
/// of the arguments a, b, c and the result y.
void add_scalar_function(Functions& functions, const std::string& name, std::size_t arity,
                         ScalarFunction function, const std::vector<std::string>& partials = {});

}  // namespace mixwell::formula
