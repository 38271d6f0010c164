#pragma once

// The limits that Vehtari et al. (2021) and Betancourt (2016) advise.

namespace mixwell::diagnostics {

constexpr double highest_rhat = 1.01;
constexpr double lowest_ess = 400;
constexpr double lowest_ebfmi = 0.3;

}  // namespace mixwell::diagnostics
