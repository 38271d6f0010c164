#pragma once

#include <string>

#include "verification/experiment/define/figure.h"

namespace mixwell::report {

/// A figure in Gnuplot's terms, in the one style of all reports.
struct Plot {
  std::string data;    // a block for each series that has something to draw
  std::string script;  // draws from the file that the variable `data` names, once a terminal is set
  double width = 720, height = 0;  // in pixels
};

[[nodiscard]] Plot plot_of(const Figure& figure);

}  // namespace mixwell::report
