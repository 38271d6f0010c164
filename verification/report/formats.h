#pragma once

namespace mixwell::report {

/// What a report holds beside its markdown and SVG, for slides and notes. No page depends on these.
struct ExtraFormats {
  bool pdf = false;  // figures
  bool png = false;
  bool latex = false;  // tables
  bool csv = false;
};

}  // namespace mixwell::report
