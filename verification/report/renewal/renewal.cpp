#include "verification/report/renewal/renewal.h"

#include <fmt/format.h>

#include "verification/report/pages/results_json.h"
#include "verification/report/pages/run_report.h"
#include "verification/report/pages/summary.h"
#include "verification/report/pages/wording.h"
#include "verification/report/publish/files.h"
#include "verification/report/publish/gnuplot.h"
#include "verification/report/publish/seals.h"
#include "verification/report/renewal/redrawing.h"
#include "verification/report/site/site.h"
#include "verification/report/text/digest.h"
#include "verification/report/text/text.h"

namespace mixwell::report {
namespace {

/// A short run finds out soon enough that Gnuplot is missing, and a trial would cost as much as its figures.
bool is_worth_a_trial_figure(const std::vector<Definition>& definitions, double work) {
  constexpr double long_work = 1e6;
  return work > long_work &&
         std::ranges::any_of(definitions, [](const Definition& each) { return !each.figures.empty(); });
}

/// Another run may have added to a page while this one was at work.
void require_no_claim_lost(const ExperimentResult& result, const EarlierReport& earlier) {
  std::vector<std::string> ids = result.unchecked;
  for (const ClaimResult& claim : result.claims) ids.push_back(claim.id);
  for (const std::string& id : result.unchecked) {
    if (!can_leave_out(id, result.file, ids, earlier))
      fail(
          "another run has just put the claim '{}' into the report, and this one would drop it; run it again",
          id);
  }
}

/// For the terminal: what the report holds beyond the verdicts that were asked for.
std::string summary_of_the_rest(const std::vector<ExperimentResult>& results,
                                const std::vector<EarlierPage>& kept) {
  Tally tally(results);
  std::string text =
      kept.empty() ? "" : fmt::format("Pages of other experiments, which were not run: {}\n", kept.size());
  constexpr std::size_t most_listed = 20;
  std::size_t stale = 0;
  for (const EarlierPage& page : kept) {
    const ExperimentResult& experiment = page.experiment;
    tally.add(experiment);
    if (experiment.freshness == Freshness::current || ++stale > most_listed) continue;
    text += fmt::format("  {}.md, of {}, is out of date: {}; {}\n", page.stem, printable(experiment.file),
                        printable(staleness(experiment)),
                        experiment.freshness == Freshness::missing
                            ? "if it is gone, delete the page and run again"
                            : "run it again");
  }
  if (stale > most_listed) text += fmt::format("  and {} more are out of date\n", stale - most_listed);
  if (!tally.passes()) text += fmt::format("In the whole report: {}.\n", tally.breakdown());
  return text;
}

/// A page's seal is the digest of its record in results.json, and then that of its text. A part that has been
/// edited keeps its old digest, so that the page stays out of date.
struct OldDigests {
  std::optional<std::string> record, text;
};

std::map<std::string, OldDigests> digests_of_edited(const std::vector<EarlierPage>& kept,
                                                    const Directory& directory) {
  const std::size_t length = digest_of("").size();
  std::map<std::string, OldDigests> edited;
  for (const EarlierPage& page : kept) {
    const std::string file = page.stem + ".md";
    std::string seal = directory.seal_of(file);
    seal.insert(0, 2 * length - std::min(seal.size(), 2 * length), '0');
    if (page.has_edited_record) edited[file].record = seal.substr(0, length);
    if (!is_as_written(directory, file)) edited[file].text = seal.substr(length);
  }
  return edited;
}

/// So that a later run that keeps a page can tell whether it was edited.
void seal_pages(const Folder& folder, const std::vector<Page>& pages,
                std::map<std::string, OldDigests> edited, Directory& directory) {
  const Paths of_no_page{"README.md", "errata.md", "results.json", "values.json", "values.tex", "values.yml"};
  for (const auto& [path, text] : folder.texts()) {
    if (!of_no_page.contains(path)) directory.note_seal(path, seal_of_file(path, text));
  }
  for (const Page& page : pages) {
    const OldDigests& old = edited[page.file()];
    directory.note_seal(page.file(), old.record.value_or(digest_of_record(page)) +
                                         old.text.value_or(directory.seal_of(page.file())));
  }
}

/// A run without notes cannot draw this page again, so it stays only while no result changes.
std::string coverage_that_still_holds(const std::string& file, const Folder& folder,
                                      const Directory& directory) {
  const bool holds = !file.empty() && is_as_written(directory, file) &&
                     with_unix_line_ends(directory.read("results.json")) == folder.texts().at("results.json");
  return holds ? with_unix_line_ends(directory.read(file)) : "";
}

/// `origin` is the folder from which the report names its experiments.
PictureFolders picture_folders_of(const std::vector<Page>& pages, const std::filesystem::path& origin) {
  PictureFolders folders;
  for (const Page& page : pages) folders[page.file()] = (origin / page.experiment->file).parent_path();
  return folders;
}

}  // namespace

bool Renewal::needs(const Definition& definition, const std::string& id) {
  if (!earlier_) earlier_ = read_earlier_report({options_.directory, Turn::To::read}, Cases::left_out);
  std::vector<std::string> ids;
  for (const ClaimDefinition& claim : definition.claims) ids.push_back(claim.id);
  return !can_leave_out(id, definition.file, ids, *earlier_);
}

void Renewal::begin(const std::vector<Definition>& definitions, double work) {
  earlier_.reset();
  if (!options_.notes.empty()) {
    const Directory directory(options_.directory, Turn::To::read);
    notes_.expect(definitions, read_earlier_report(directory, Cases::left_out).pages, directory);
  }
  if (!options_.check) {
    require_publishable(options_.directory);
    if (is_worth_a_trial_figure(definitions, work)) require_gnuplot(options_.formats);
  }
  // With only some claims, a page whose file was renamed might go while its successor is not run.
  if (!options_.some_claims) search_.paths = options_.paths;
  for (const Definition& definition : definitions) {
    search_.found.push_back(definition.file);
    found_.push_back({definition.name, definition.file, definition.claims.size()});
    // Now, so that a file that is edited during a long run leaves its page out of date.
    inputs_[definition.name] = inputs_of(definition);
  }
}

Renewal::Outcome Renewal::finish(std::vector<ExperimentResult> results) const {
  Notes notes = notes_.read_again();
  Outcome outcome = renew_report(std::move(results), notes);
  // After the report, so that they show nothing that is not in it, and once its folder is free, as it may be
  // theirs.
  if (!options_.check) notes.write();
  outcome.summary += notes.summary();
  outcome.faults = notes.faults();
  return outcome;
}

Renewal::Outcome Renewal::renew_report(std::vector<ExperimentResult> results, Notes& notes) const {
  for (ExperimentResult& result : results) inputs_.at(result.name).describe(result);
  Directory directory(options_.directory, options_.check ? Turn::To::read : Turn::To::write);
  EarlierReport earlier = read_earlier_report(directory, Cases::left_out);
  for (const ExperimentResult& result : results) require_no_claim_lost(result, earlier);
  auto without_page = still_passed_over(earlier, found_, results, search_, directory);
  auto kept = keep_other_pages(std::move(earlier.pages), results, search_, directory);
  Outcome renewal{.is_whole = kept.empty() && without_page.empty()};
  if (!kept.empty() || options_.some_claims) renewal.summary = summary_of_the_rest(results, kept);
  if (const std::size_t passed_over = search_.found.size() - results.size();
      options_.some_claims && passed_over > 0)
    renewal.summary += fmt::format(
        "Experiments in which --only matches no claim, and which got no new page: {}\n", passed_over);
  const bool has_stale_page = std::ranges::any_of(
      kept, [](const EarlierPage& page) { return page.experiment.freshness != Freshness::current; });

  auto edited = digests_of_edited(kept, directory);

  ExtraFormats formats = options_.formats;
  formats.earlier = &directory.files();
  std::set<std::string> with_pdf = notes.needing_pdf(results);
  const std::filesystem::path origin = kept.empty() ? "" : directory.origin();
  RunReport report(std::move(results),
                   {formats, std::move(with_pdf), std::move(kept), std::move(without_page)});
  const std::string coverage =
      options_.notes.empty()
          ? coverage_that_still_holds(earlier.coverage, report.folder(), directory)
          : notes.renew(report, {options_.directory, options_.check, options_.some_claims});
  if (coverage.empty() && !earlier.coverage.empty())
    renewal.summary += fmt::format("{} no longer holds; give --notes to draw it again.\n", earlier.coverage);
  Folder folder = report.finish(coverage);
  if (wants_site(directory, formats.html))
    renewal.summary += add_site(folder, directory, picture_folders_of(report.pages(), origin));
  if (renewal.is_whole && !options_.some_claims) renewal.json = folder.texts().at("results.json");
  if (options_.check) {
    const auto differences = folder.differences(directory);
    renewal.up_to_date = differences.empty() && !has_stale_page;
    // The other pages were not compared with anything.
    if (renewal.is_whole || !differences.empty()) {
      renewal.summary += summary_of(differences, options_.directory);
    } else {
      renewal.summary += fmt::format("The part of the report that was run is up to date{}.\n",
                                     has_stale_page ? ", but the rest is not" : "");
    }
    return renewal;
  }
  for (const std::string& page : earlier.unrecorded) {
    if (!folder.texts().contains(page)) refuse_to_lose(page, directory);
  }
  seal_pages(folder, report.pages(), std::move(edited), directory);
  const auto draw = [&](std::span<const Drawing> drawings) {
    return options_.cache != nullptr ? draw_changed(drawings, directory, *options_.cache)
                                     : draw_all(drawings);
  };
  const std::size_t removed = folder.publish(directory, draw).size();
  if (removed > 0)
    renewal.summary += fmt::format("Files of the earlier report that were removed: {}\n", removed);
  return renewal;
}

}  // namespace mixwell::report
