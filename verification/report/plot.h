#pragma once

#include <string>

#include "verification/experiment/figure.h"

namespace mixwell::report {

/// A figure in Gnuplot's terms, in the one style of all reports.
struct Plot {
  std::string data;    // a block for each series that has something to draw
  std::string script;  // draws SVG from the file that the variable `data` names
};

[[nodiscard]] Plot plot_of(const Figure& figure);

}  // namespace mixwell::report
