#include <gmock/gmock.h>

#include "mixwell/models/library.h"
#include "verification/cli/testing.h"
#include "verification/formats/input.h"

namespace mixwell {
namespace {

using namespace testing;

const std::filesystem::path root = MIXWELL_SOURCE_DIR;

TEST(Docs, NameEveryFunction) {
  const std::string page = read_file(root / "docs/formulas.md").bytes;
  for (std::string name : models::library_functions().names()) {
    if (std::isalpha(name[0]) == 0) continue;
    for (const std::string_view suffix : {"_lpdf", "_lpmf", "_rng", "_cdf"}) {
      if (name.ends_with(suffix) && page.find('`' + name) == std::string::npos)
        name.resize(name.size() - suffix.size());
    }
    EXPECT_TRUE(page.find('`' + name + '`') != std::string::npos ||
                page.find('`' + name + '(') != std::string::npos)
        << name;
  }
}

TEST(Docs, ShowOnlyExperimentsThatPass) {
  const Scratch scratch;
  int examples = 0;
  for (const char* file : {"README.md", "docs/experiments.md"}) {
    const std::string page = read_file(root / file).bytes;
    const std::string_view opening = "```json\n";
    for (std::size_t at = 0; (at = page.find(opening, at)) != std::string::npos; ++examples) {
      at += opening.size();
      const std::string example = page.substr(at, page.find("```", at) - at);
      if (example.find("\"claims\"") == std::string::npos) continue;
      const Outcome outcome =
          run_mixwell({"run", scratch.write("example.json", example), "--out", scratch.path("report")});
      EXPECT_EQ(outcome.status, 0) << example << outcome.out << outcome.err;
    }
  }
  EXPECT_GE(examples, 3);
}

}  // namespace
}  // namespace mixwell
