#include "verification/report/publish/folder.h"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <thread>

#include "mixwell/error.h"
#include "verification/report/publish/signals.h"
#include "verification/report/testing.h"

namespace mixwell::report {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::read_file;
using testing::Scratch;
using ::testing::ThrowsMessage;
using Files = std::map<std::string, std::string>;

Folder folder_of(const Files& files) {
  Folder folder;
  for (const auto& [path, bytes] : files) folder.add(path, bytes);
  return folder;
}

/// Everything below `directory` but the manifest; an empty folder counts too.
Files contents(const fs::path& directory) {
  Files files;
  for (const auto& entry : fs::recursive_directory_iterator(directory)) {
    if (entry.is_directory() && !fs::is_empty(entry)) continue;
    files[entry.path().lexically_relative(directory)] = entry.is_directory() ? "/" : read_file(entry);
  }
  files.erase(".mixwell-files");
  return files;
}

const Files first{{"README.md", "one"}, {"a/b/page.md", "old"}};

TEST(Folder, ReplacesAnEarlierReportAndKeepsOtherFiles) {
  const Scratch scratch;
  folder_of(first).publish(scratch.path());
  scratch.write("notes.md", "mine");
  EXPECT_THAT(folder_of({{"README.md", "two"}}).publish(scratch.path()), ElementsAre("a/b/page.md"));
  EXPECT_EQ(contents(scratch.path()), (Files{{"README.md", "two"}, {"notes.md", "mine"}}));
}

TEST(Folder, KeepsDrawsAndExperimentsUntilOthersTakeTheirPlace) {
  const Scratch scratch;
  folder_of({{"draws/1.csv", "a"}, {"draws/2.csv", "b"}, {"saved.json", "c"}}).publish(scratch.path());
  EXPECT_THAT(folder_of({{"README.md", "two"}}).publish(scratch.path()), ElementsAre());
  EXPECT_THAT(folder_of({{"draws/1.csv", "d"}}).publish(scratch.path()),
              ElementsAre("README.md", "draws/2.csv"));
}

TEST(Folder, RefusesToOverwriteAFileThatItDidNotWrite) {
  const Scratch scratch;
  scratch.write("README.md", "mine");
  const auto refuses = ThrowsMessage<Error>(HasSubstr("README.md' is in the report's way"));
  EXPECT_THAT([&] { require_publishable(scratch.path()); }, refuses);
  EXPECT_THAT([&] { folder_of(first).publish(scratch.path()); }, refuses);
  EXPECT_EQ(contents(scratch.path()), (Files{{"README.md", "mine"}}));
  EXPECT_THAT([&] { require_publishable(scratch.path("README.md/below")); },
              ThrowsMessage<Error>(HasSubstr("is not a folder")));
}

TEST(Folder, TouchesNothingOutsideThroughLinksOrTheManifest) {
  const Scratch scratch;
  scratch.write("other/b/page.md", "mine");
  scratch.write("out/.mixwell-files", "../other/b/page.md\na/b/page.md\n" + scratch.path("other/b/page.md"));
  fs::create_directory_symlink(scratch.path("other"), scratch.path("out/a"));
  EXPECT_THROW(folder_of(first).publish(scratch.path("out")), Error);
  EXPECT_THAT(folder_of({{"README.md", ""}}).publish(scratch.path("out")), IsEmpty());
  EXPECT_EQ(contents(scratch.path("other")), (Files{{"b/page.md", "mine"}}));
  for (const char* path : {"../x", "/x", "a/../../x", "", ".mixwell-files"}) {
    EXPECT_THROW(Folder().add(path, ""), Error) << path;
  }
}

TEST(Folder, DerivesPortableAndUniqueNames) {
  Folder folder;
  EXPECT_EQ(folder.unique_stem("../../Étude: x[1]"), "tude-x-1");
  EXPECT_EQ(folder.unique_stem("README"), "readme-2");
  EXPECT_EQ(folder.unique_stem("NUL"), "nul_");
  EXPECT_EQ(folder.unique_stem("λ", "a"), "a/unnamed");
  EXPECT_EQ(folder.unique_stem("..", "a"), "a/unnamed-2");
  EXPECT_EQ(folder.unique_stem(std::string(999, 'x')).size(), 60);
}

TEST(Folder, KeepsTheEarlierReportWhenAWriteFails) {
  const Scratch scratch;
  folder_of(first).publish(scratch.path());
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{1000, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  EXPECT_THROW(folder_of({{"README.md", "two"}, {"z/z.md", std::string(2000, 'z')}}).publish(scratch.path()),
               Error);
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_EQ(contents(scratch.path()), first);
  // The second file needs a folder where the first has just been put.
  EXPECT_THROW(folder_of({{"README.md", "two"}, {"z", ""}, {"z/z.md", ""}}).publish(scratch.path()), Error);
  EXPECT_EQ(contents(scratch.path()), first);
  EXPECT_THAT(folder_of(first).differences({scratch.path(), Turn::To::read}), IsEmpty());
}

TEST(Folder, KeepsTheEarlierReportAfterCtrlC) {
  const Scratch scratch;
  folder_of(first).publish(scratch.path());
  static volatile std::sig_atomic_t delivered = 0;
  const auto usual = std::signal(SIGINT, [](int) { delivered = 1; });
  {
    const DeferredSignals deferred;
    std::raise(SIGINT);
    EXPECT_THROW(folder_of({{"README.md", "two"}}).publish(scratch.path()), Error);
    EXPECT_TRUE(delivered == 0);
  }
  EXPECT_TRUE(delivered == 1);
  std::signal(SIGINT, usual);
  EXPECT_EQ(contents(scratch.path()), first);
}

TEST(Folder, TwoRunsAtOnceDoNotMix) {
  const Scratch scratch;
  const Files second{{"README.md", "two"}, {"c/page.md", "new"}};
  const auto publish_often = [&](const Files& files) {
    for (int i = 0; i < 20; ++i) EXPECT_NO_THROW(folder_of(files).publish(scratch.path()));
  };
  std::thread other(publish_often, second);
  publish_often(first);
  other.join();
  EXPECT_THAT(contents(scratch.path()), ::testing::AnyOf(first, second));
}

TEST(Folder, ComparesTextByItsBytesAndDrawsNothingToDoSo) {
  const Scratch scratch;
  Folder earlier = folder_of(first);
  earlier.add("x.svg", "drawn");
  earlier.publish(scratch.path());
  Folder later = folder_of({{"README.md", "two"}, {"new.md", ""}});
  for (const char* path : {"x.svg", "y.svg"}) later.add({path, "exit error 'drawn'\n", ""});
  using enum Difference::Kind;
  const std::vector<Difference> expected{{different, "README.md"},
                                         {missing, "new.md"},
                                         {different, "x.svg"},
                                         {missing, "y.svg"},
                                         {stale, "a/b/page.md"}};
  EXPECT_TRUE(later.differences({scratch.path(), Turn::To::read}) == expected);
  EXPECT_EQ(later.differences({scratch.path("absent"), Turn::To::read}).size(), 4);
  EXPECT_FALSE(fs::exists(scratch.path("absent")));
}

TEST(WriteFile, ReplacesFilesButWritesThroughLinksAndToStreams) {
  const Scratch scratch;
  write_file(scratch.path("new/a.xml"), "one");
  fs::create_symlink("new/a.xml", scratch.path("link"));
  write_file(scratch.path("link"), "two");
  EXPECT_EQ(contents(scratch.path()), (Files{{"link", "two"}, {"new/a.xml", "two"}}));
  EXPECT_THROW(write_file(scratch.path("new"), ""), Error);
  ::testing::internal::CaptureStdout();
  std::fputs("before ", stdout);
  write_file("/dev/stdout", "text");
  EXPECT_EQ(::testing::internal::GetCapturedStdout(), "before text");
}

}  // namespace
}  // namespace mixwell::report
