#pragma once

#include <string>
#include <vector>

#include "verification/experiment/results.h"
#include "verification/report/folder.h"
#include "verification/report/formats.h"

namespace mixwell::report {

/// An experiment's page, and where its parts are from the top of the report.
struct Page {
  const ExperimentResult* experiment;
  std::string stem;
  std::vector<std::string> claims;   // link targets
  std::vector<std::string> figures;  // stems

  [[nodiscard]] std::string file() const { return stem + ".md"; }
  /// As markdown.
  [[nodiscard]] std::string title() const;
  /// The folder in the experiment's name, as the user wrote it.
  [[nodiscard]] std::string_view folder() const;
};

/// Null at either end of the report.
struct Neighbours {
  const Page* previous;
  const Page* next;
};

/// Adds the page, with its figures and tables in the folder `stem`, and fills in `claims` and `figures`.
void add_page(Folder& folder, Page& page, Neighbours neighbours, ExtraFormats formats);

/// Adds the page as `markdown`, which an earlier run wrote, but with these neighbours. Fills in `claims`.
void add_page_again(Folder& folder, Page& page, Neighbours neighbours, std::string markdown);

[[nodiscard]] const std::string& caption(const Figure& figure);

/// A block that names the claim's sources; empty if it has none.
[[nodiscard]] std::string sources_line(const ClaimResult& claim);

/// The mark that stands before a claim or a tally.
[[nodiscard]] const char* mark(bool passed);

}  // namespace mixwell::report
