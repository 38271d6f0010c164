// Notes, in each dialect. Their marks are renewed, and their last line is sought as a quote.

#include "verification/fuzz/fuzz.h"
#include "verification/report/notes/contents.h"
#include "verification/report/notes/coverage.h"
#include "verification/report/notes/quotes.h"

namespace mixwell::fuzz {
namespace {

using namespace report;

std::string content_of(const Mark& mark, const NotesFile& notes) {
  const Estimate estimate{0.44, 0.43, 0.45, 32};
  if (mark.name.starts_with('t'))
    return content_for(Table{"t", {"$s$", "b"}, {{estimate, estimate}}}, mark, notes);
  if (mark.name.starts_with('f')) return content_for("f.svg", "A figure", mark, notes);
  return content_for(NamedValue{"v", {estimate}, {"0.44"}}, mark, notes);
}

NotesFile renewed(const NotesFile& notes) {
  std::string text;
  std::size_t copied = 0;
  for (const Mark& mark : notes.marks()) {
    if (mark.form != Mark::Form::pair) continue;
    require(copied <= mark.content.begin && mark.content.begin <= mark.content.end, "marks overlap");
    text += notes.text({copied, mark.content.begin}) + content_of(mark, notes);
    copied = mark.content.end;
  }
  return {notes.path(), text + notes.text({copied, notes.text().size()})};
}

void try_notes(const NotesFile& notes, const std::string& quote) {
  std::map<std::size_t, std::string> shown;
  for (std::size_t i = 0; i < notes.marks().size(); i += 2)
    shown[i] = i % 4 == 0 ? "0.44" : "\n\n(a table)\n\n";
  std::vector<CoveredNotes> covered{{notes.path(), prose_of(notes, shown)}};
  for (const auto& each : shown) covered[0].marks[each.first] = {.name = "v", .trouble = "it was not run"};
  std::ignore = QuoteFinder(covered[0].blocks, notes.dialect()).find(quote);
  std::ignore = coverage_of(covered, {});
  // Or else --check would fail straight after a run.
  if (const NotesFile once = renewed(notes); once.marks().size() == notes.marks().size())
    require(renewed(once).text() == once.text(), "a second renewal changes the notes");
}

}  // namespace

void try_input(const std::string& bytes) {
  for (const char* path : {"n.md", "n.qmd", "n.tex", "n.txt"})
    may_refuse([&] { try_notes({path, bytes}, bytes.substr(bytes.rfind('\n') + 1)); });
}

}  // namespace mixwell::fuzz
