// Runs the examples of the docs. docs/architecture.md lists the marks that a block can have.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "mixwell/models/library.h"
#include "verification/cli/testing.h"
#include "verification/formats/text/input.h"
#include "verification/report/text/text.h"

namespace mixwell {
namespace {

using namespace testing;
namespace fs = std::filesystem;

const fs::path root = MIXWELL_SOURCE_DIR;

TEST(Docs, NameEveryFunction) {
  const std::string page = read_file(root / "docs/formulas.md").bytes;
  for (std::string name : models::library_functions().names()) {
    if (std::isalpha(name[0]) == 0) continue;
    for (const std::string_view suffix : {"_lpdf", "_lpmf", "_rng", "_cdf", "_lcdf", "_lccdf"}) {
      if (name.ends_with(suffix) && page.find('`' + name) == std::string::npos)
        name.resize(name.size() - suffix.size());
    }
    EXPECT_TRUE(page.find('`' + name + '`') != std::string::npos ||
                page.find('`' + name + '(') != std::string::npos)
        << name;
  }
}

struct Block {
  std::string place, language, text;
  std::map<std::string, std::string> marks;
};

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream in(text);
  for (std::string line; std::getline(in, line);) lines.push_back(boost::trim_copy(line));
  return lines;
}

std::vector<Block> blocks_of(const std::string& name, const std::string& page) {
  std::vector<Block> blocks;
  Block next;
  const std::vector<std::string> lines = lines_of(page);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string& line = lines[i];
    if (const std::size_t colon = line.find(": "); line.starts_with("<!-- ") && colon != std::string::npos)
      next.marks[line.substr(5, colon - 5)] = line.substr(colon + 2, line.rfind(" -->") - colon - 2);
    if (!line.starts_with("```")) continue;
    next.place = fmt::format("{}:{}", name, i + 1);
    next.language = line.substr(3);
    while (lines.at(++i) != "```") next.text += lines[i] + '\n';
    blocks.push_back(std::exchange(next, {}));
  }
  return blocks;
}

/// Does what a page shows, in a folder that has the checkout's experiments and examples.
class Reader {
 public:
  Reader() {
    for (const char* folder : {"experiments", "examples"})
      fs::copy(root / folder, scratch_.path(folder), fs::copy_options::recursive);
    fs::create_directory(scratch_.path("build"));
    fs::create_symlink(program_file(), scratch_.path("build/mixwell"));
  }

  /// Returns what went wrong.
  std::string follow(const std::string& name, const std::string& page) {
    std::string faults;
    for (Block& block : blocks_of(name, page)) {
      if (block.marks.contains("not run") || block.language == "text") continue;
      if (const std::string fault = follow(block); !fault.empty())
        faults += block.place + ": " + fault + '\n';
    }
    return faults;
  }

 private:
  std::string follow(Block& block) {
    if (block.language == "json") return follow_json(block);
    if (block.marks.contains("run") && shell(block.marks["run"]) != 0) return output_;
    if (block.language == "sh") return run(block.text);
    if (block.language == "console") return follow_console(block.text);
    return is_excerpt(block.text)
               ? ""
               : "this is in no file of examples/ or cmake/consumer/, which ci/test builds; "
                 "copy it from one, or mark it <!-- not run: WHY -->";
  }

  std::string follow_json(Block& block) {
    const std::string file = block.marks.contains("file") ? block.marks["file"] : "block.json";
    scratch_.write(file, block.text);
    if (block.marks.contains("run")) return run(block.marks["run"]);
    for (const auto& [key, command] : {std::pair("\"claims\"", "run --out block-report "),
                                       {"\"log_density\"", "sample "},
                                       {"\"kind\"", "test-sampler --tolerance 0.05 "}}) {
      if (block.text.find(key) != std::string::npos) return run(std::string("mixwell ") + command + file);
    }
    return "this is no experiment, model or sampler; mark it <!-- run: COMMAND -->";
  }

  /// The output must have the lines that are shown, in order. `cat` of a new file makes it.
  std::string follow_console(const std::string& text) {
    std::vector<std::pair<std::string, std::string>> steps;
    for (const std::string& line : lines_of(text)) {
      if (line.starts_with("$ ")) {
        steps.emplace_back(line.substr(2), "");
      } else if (line != "...") {
        steps.at(steps.size() - 1).second += line + '\n';
      }
    }
    for (const auto& [command, shown] : steps) {
      if (command.starts_with("cat ") && !fs::exists(scratch_.path(command.substr(4))))
        scratch_.write(command.substr(4), shown);
      if (shell(command) > 1) return output_;
      const std::vector<std::string> printed = lines_of(output_);
      auto at = printed.begin();
      for (const std::string& line : lines_of(shown)) {
        if (at = std::find(at, printed.end(), line); at == printed.end())
          return fmt::format("'{}' is not in the output:\n{}", line, output_);
      }
    }
    return "";
  }

  static bool is_excerpt(const std::string& text) {
    for (const char* folder : {"examples", "cmake/consumer"}) {
      for (const auto& file : fs::recursive_directory_iterator(root / folder)) {
        if (file.is_regular_file() && boost::contains(lines_of(read_file(file.path()).bytes), lines_of(text)))
          return true;
      }
    }
    return false;
  }

  std::string run(const std::string& script) { return shell(script) == 0 ? "" : "it failed:\n" + output_; }

  int shell(const std::string& script) {
    scratch_.write(".script", script);
    const int status = std::system(
        fmt::format("cd {} && PATH=\"$PWD/build:$PATH\" bash -eo pipefail .script </dev/null >.output 2>&1",
                    report::shell_word(scratch_.path()))
            .c_str());
    output_ = read_file(scratch_.path(".output")).bytes;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 2;
  }

  Scratch scratch_;
  std::string output_;
};

std::vector<std::string> pages() {
  std::vector<std::string> names{"README.md"};
  for (const auto& file : fs::directory_iterator(root / "docs")) {
    if (file.path().extension() == ".md") names.push_back(file.path().lexically_relative(root));
  }
  std::ranges::sort(names);
  return names;
}

class Page : public ::testing::TestWithParam<std::string> {};

TEST_P(Page, ShowsOnlyWhatWorks) {
  EXPECT_EQ(Reader().follow(GetParam(), read_file(root / GetParam()).bytes), "");
}
INSTANTIATE_TEST_SUITE_P(Docs, Page, ::testing::ValuesIn(pages()), [](const auto& page) {
  return boost::replace_all_copy(fs::path(page.param).stem().string(), "-", "_");
});

TEST(Docs, FailOnABlockThatDoesNotWorkUnlessItIsMarked) {
  Reader reader;
  for (const std::string block :
       {"sh\nmixwell run absent.json\ntrue", "console\n$ echo 1\n2", "cpp\nint unknown;", "json\n{}",
        "json\n{\"kind\": \"nutz\"}", "python\nimport unknown"}) {
    const std::string page = "```" + block + "\n```\n";
    EXPECT_THAT(reader.follow("page", page), ::testing::StartsWith("page:1: ")) << block;
    EXPECT_EQ(reader.follow("page", "<!-- not run: it is broken -->\n" + page), "");
  }
}

TEST(Examples, PassAndCouldHaveFailed) {
  const Outcome outcome = run_mixwell({"audit", root / "examples/experiments"});
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

}  // namespace
}  // namespace mixwell
