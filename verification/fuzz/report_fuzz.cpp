// An earlier report, whose pages a run keeps. The input is an object of its files: results.json as JSON, and
// the list of files with their digests, and a page, as text.

#include "verification/fuzz/json_input.h"
#include "verification/report/pages/run_report.h"
#include "verification/report/renewal/kept_pages.h"
#include "verification/testing.h"

void mixwell::fuzz::try_input(const std::string& bytes) {
  using namespace report;
  Json files = tree_of(bytes);
  if (may_name_other_folder(bytes) || !files.is_object()) return;
  static const testing::Scratch scratch;
  for (const char* name : {"results.json", ".mixwell-files", "week/a.md", "week/a/f.svg", "a.json"}) {
    const Json& file = files[name];
    scratch.write(name, file.is_string() ? file.get<std::string>() : text_of(file));
  }
  Directory directory(scratch.path(), Turn::To::read);
  EarlierReport earlier = read_earlier_report(directory, Cases::left_out);
  std::vector<ExperimentResult> results{{.name = "b", .file = scratch.path("b.json"), .title = "New"}};
  auto passed_over = still_passed_over(earlier, {}, results, {}, directory);
  auto kept = keep_other_pages(std::move(earlier.pages), results, {}, directory);
  RunReport renewed(std::move(results), {.kept = std::move(kept), .passed_over = std::move(passed_over)});
  std::ignore = renewed.finish().differences(directory);
}
