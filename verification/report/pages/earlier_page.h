#pragma once

#include <string>
#include <vector>

#include "verification/experiment/define/results.h"
#include "verification/report/publish/directory.h"
#include "verification/report/text/markdown.h"

namespace mixwell::report {

/// What results.json holds of a page, which is all that the index shows of it.
struct EarlierPage {
  ExperimentResult experiment;  // without its text, figures, tables and setup
  std::string stem;
  std::vector<markdown::Image> figures, pictures;  // from the top of the report
  bool lacks_words = false;                        // see `recover_words`
  std::string markdown;                            // once it is known to be kept
  Paths files;                                     // likewise: those in the folder `stem`
};

/// The cases are most of a large results.json, and only a page that is kept needs them.
enum class Cases { left_out, read };

}  // namespace mixwell::report
