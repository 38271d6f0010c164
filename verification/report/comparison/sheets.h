#pragma once

// A comparison's tables and remarks, as plain text.

#include <set>

#include "verification/comparison/comparison.h"

namespace mixwell::comparison {

struct Sheet {
  using Row = std::vector<std::string>;

  std::string title;
  Row headings;
  std::vector<Row> rows;
  std::size_t text_columns = 1;  // the rest are numbers
  std::string note;
  std::set<std::pair<std::size_t, std::size_t>> bold;  // by row and column
};

inline constexpr const char* brackets_note = "Brackets hold 95% intervals.";

[[nodiscard]] Sheet headline_sheet(const Comparison& result, const Findings& findings);
/// The headline, and all the others.
[[nodiscard]] std::vector<Sheet> sheets_of(const Comparison& result, const Findings& findings);

[[nodiscard]] Sheet overall_sheet(const Comparison& result);
/// The main criterion, for every target and sampler.
[[nodiscard]] Sheet grid_sheet(const Comparison& result);

/// A sentence or two each.
[[nodiscard]] std::vector<std::string> notes_of(const Comparison& result, const Findings& findings);
/// Those that hold on all targets.
[[nodiscard]] std::vector<std::string> general_notes(const Comparison& result);

}  // namespace mixwell::comparison
