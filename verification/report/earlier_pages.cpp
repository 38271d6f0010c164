#include "verification/report/earlier_pages.h"

#include <algorithm>

#include "mixwell/error.h"
#include "verification/report/markdown.h"
#include "verification/report/results_json.h"
#include "verification/report/text.h"

namespace mixwell::report {
namespace {

namespace fs = std::filesystem;
constexpr std::size_t none = std::string_view::npos;

/// What lies between the first `opening` and the next `closing`; empty without the former.
std::string_view between(std::string_view text, std::string_view opening, std::string_view closing) {
  const std::size_t start = text.find(opening);
  if (start == none) return {};
  text.remove_prefix(start + opening.size());
  return text.substr(0, text.find(closing));
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0, end = 0; start < text.size() && end != none; start = end + separator.size()) {
    end = text.find(separator, start);
    parts.push_back(text.substr(start, end - start));
  }
  return parts;
}

/// Git may have changed the line ends.
std::string read_text(const Directory& directory, const std::string& path) {
  std::string text = directory.read(path);
  std::erase(text, '\r');
  return text;
}

ClaimResult read_claim(std::string_view section) {
  ClaimResult claim{.id = markdown::unescape(between(between(section, "</a>", "\n"), " ", "\n")),
                    .says = markdown::unescape(between(section, "\n> ", "\n")),
                    .statement = markdown::uncode(between(section, "**. Checked: ", "\n"))};
  for (const std::string_view source : split(between(section, "\nSource: ", "\n"), "; "))
    claim.sources.push_back(markdown::unescape(source));
  return claim;
}

/// The author's text, and then the figures.
void read_opening(std::string_view opening, EarlierPage& page) {
  constexpr std::string_view after_figure = ".svg)\n\n<sub>[Data](";
  std::size_t end_of_text = opening.size();
  for (std::size_t end = 0; (end = opening.find(after_figure, end)) != none; ++end) {
    const std::size_t start = opening.rfind('\n', end) + 1;
    const std::string_view line = opening.substr(start, end - start);
    const std::size_t middle = line.rfind("](");
    if (!line.starts_with("![") || middle == none) continue;
    end_of_text = std::min(end_of_text, start);
    page.experiment.figures.push_back({.title = markdown::unescape(line.substr(2, middle - 2))});
    page.figures.push_back(fs::path(page.stem).replace_filename(line.substr(middle + 2)));
  }
  page.experiment.text = {{std::string(opening.substr(0, end_of_text))}};
}

/// The folder that the index lists each page under, by the page's file.
std::map<std::string, std::string> read_folders(const std::string& index) {
  std::map<std::string, std::string> folders;
  std::string folder;
  for (const std::string_view line : split(between(index, "\n## Experiments\n", "\n## "), "\n")) {
    if (line.starts_with("### ")) folder = markdown::unescape(line.substr(4));
    if (const std::size_t link = line.rfind("]("); link != none)
      folders.emplace(between(line.substr(link), "](", ")"), folder);
  }
  return folders;
}

}  // namespace

std::vector<EarlierPage> read_pages(const Directory& directory) {
  auto folders = read_folders(read_text(directory, "README.md"));
  std::vector<EarlierPage> pages;
  for (const std::string& path : directory.files()) {
    if (!path.ends_with(".md")) continue;
    EarlierPage page{fs::path(path).replace_extension(), read_text(directory, path)};
    // The author's text may hold any heading, but none of it comes after these.
    const std::string_view text = page.markdown;
    const std::size_t setup = text.rfind("\n## Setup\n\nFrom `");
    if (setup == none) continue;
    const std::size_t claims = std::min(text.rfind("\n## Claims\n", setup), setup);

    ExperimentResult& experiment = page.experiment;
    const std::string_view origin = between(text.substr(setup), "From ", "\n");
    experiment.file = markdown::uncode(origin.substr(0, origin.rfind(", with seed ")));
    const fs::path folder = folders.try_emplace(path, fs::path(path).parent_path()).first->second;
    experiment.name = folder / fs::path(experiment.file).stem();
    experiment.title = markdown::unescape(between(text, "# ", "\n"));
    read_opening(text.substr(0, claims), page);
    for (const std::string_view section : split(text.substr(claims, setup - claims), "\n### ")) {
      if (section.starts_with("<a id=")) experiment.claims.push_back(read_claim(section));
    }
    // '0' is the character after '/'.
    page.files = {directory.files().lower_bound(page.stem + '/'),
                  directory.files().lower_bound(page.stem + '0')};
    pages.push_back(std::move(page));
  }
  return pages;
}

void read_verdicts(std::vector<EarlierPage>& pages, const Directory& directory) {
  std::map<std::string, ExperimentResult> results;
  for (ExperimentResult& result : read_results(directory.read("results.json")))
    results.emplace(printable(result.file), std::move(result));
  for (EarlierPage& page : pages) {
    const auto found = results.find(page.experiment.file);
    if (found == results.end()) {
      fail("'{}' has lost the results of {}; restore it, run that experiment too, or delete its page '{}.md'",
           (directory.place() / "results.json").string(), page.experiment.file, page.stem);
    }
    std::map<std::string, ClaimResult> shown;
    for (ClaimResult& claim : page.experiment.claims) shown.emplace(markdown::escape(claim.id), claim);
    page.experiment.file = found->second.file;
    page.experiment.seed = found->second.seed;
    page.experiment.claims = std::move(found->second.claims);
    for (ClaimResult& claim : page.experiment.claims) {
      const ClaimResult& words = shown[markdown::escape(claim.id)];
      claim.says = words.says;
      claim.statement = words.statement;
      claim.sources = words.sources;
    }
  }
}

}  // namespace mixwell::report
