#include "verification/report/renewal/freshness.h"

#include <set>

#include "mixwell/error.h"
#include "verification/formats/text/accesses.h"
#include "verification/report/text/digest.h"
#include "verification/report/text/markdown.h"

namespace mixwell::report {
namespace {

namespace fs = std::filesystem;

/// Empty if a file cannot be read again, as a pipe cannot.
std::string digest_of_files(const fs::path& file, const std::vector<std::string>& named) try {
  std::vector<fs::path> files{file};
  for (const std::string& name : named) files.push_back(file.parent_path() / name);
  std::string digests;
  for (const fs::path& each : files) {
    if (std::error_code ignored; !fs::is_regular_file(each, ignored)) return "";
    digests += digest_of(with_unix_line_ends(read_file(each).bytes));
  }
  return digest_of(digests);
} catch (const Error&) {
  return "";
}

}  // namespace

void Inputs::describe(ExperimentResult& result) const {
  std::set<std::string> checked;
  for (const ClaimResult& claim : result.claims) checked.insert(claim.id);
  std::ranges::copy_if(claims, std::back_inserter(result.unchecked),
                       [&](const std::string& id) { return !checked.contains(id); });
  result.named = named;
  result.digest = digest;
}

Inputs inputs_of(const Definition& definition) {
  const fs::path folder = fs::path(definition.file).parent_path();
  std::set<std::string> named;
  for (const fs::path path : definition.source.value().named_files())
    named.insert(path.lexically_proximate(folder));
  std::string text;
  for (const PassageDefinition& passage : definition.text) text += passage.markdown;
  for (const markdown::Image& picture : markdown::images_in(text)) {
    const fs::path file = (folder / picture.target).lexically_normal();
    note_access(file, Access::about_to_read);  // it may yet come
    if (std::error_code ignored; fs::is_regular_file(file, ignored)) named.insert(picture.target);
  }
  Inputs inputs{.named = {named.begin(), named.end()}};
  for (const ClaimDefinition& claim : definition.claims) inputs.claims.push_back(claim.id);
  inputs.digest = digest_of_files(definition.file, inputs.named);
  return inputs;
}

Freshness freshness_of(const ExperimentResult& experiment, const fs::path& file) {
  if (!is_there(file)) return Freshness::missing;
  if (experiment.digest.empty()) return Freshness::unknown;
  return digest_of_files(file, experiment.named) == experiment.digest ? Freshness::current
                                                                      : Freshness::changed;
}

bool is_there(const fs::path& file) {
  std::error_code error;
  return fs::exists(file, error) || error;
}

}  // namespace mixwell::report
