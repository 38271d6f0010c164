#pragma once

// The pages of the report that a run finds in its folder.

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

struct EarlierReport {
  std::vector<EarlierPage> pages;
  Paths unrecorded;  // pages of experiments that results.json has lost
};

/// The cases are most of a large results.json, and only a page that is kept needs them.
enum class Cases { left_out, read };

[[nodiscard]] EarlierReport read_earlier_report(const Directory& directory, Cases cases);

/// Fails, because results.json has lost what the index shows of this page.
[[noreturn]] void refuse_to_lose(const std::string& page, const Directory& directory);

/// Release 0.1.0 did not record what claims say, nor their sources. This takes them from the experiment in
/// `file`, as far as the page shows the same.
void recover_words(EarlierPage& page, const std::filesystem::path& file);

}  // namespace mixwell::report
