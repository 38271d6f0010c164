#pragma once

// Running Gnuplot.

#include <span>
#include <string>
#include <vector>

namespace mixwell::report {

struct Drawing {
  std::string name;    // for messages
  std::string script;  // sets a terminal, and draws one figure on standard output
  const char* ending;  // what the last line of a whole file holds
};

/// The bytes of each. Starting Gnuplot costs more than a figure does, so one start draws many.
[[nodiscard]] std::vector<std::string> draw_all(std::span<const Drawing> drawings);

}  // namespace mixwell::report
