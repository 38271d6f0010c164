#include "verification/report/publish/gnuplot.h"

#include <gmock/gmock.h>

#include <cmath>

#include "mixwell/error.h"
#include "verification/report/testing.h"
#include "verification/report/text/text.h"

namespace mixwell::report {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using testing::read_file;
using testing::Scratch;
using namespace styles;

std::string draw(const Figure& figure, const Scratch& scratch) {
  Folder folder;
  const std::string stem = add_figure(folder, figure);
  folder.publish(scratch.path());
  return read_file(scratch.path(stem + ".svg"));
}

TEST(Gnuplot, TheScriptRedrawsTheSameBytes) {
  const Scratch scratch;
  const std::string svg =
      draw({.name = "f",
            .series = {{points, "a", 0, {1, 2}, {3, 4}, {2, 3}, {4, 5}}, {line, "b", 0, {1, 2}, {3, 4}}}},
           scratch);
  EXPECT_EQ(read_file(scratch.path("f.dat")),
            "# x y low high: \"a\"\n1 3 2 4\n2 4 3 5\n\n\n# x y: \"b\"\n1 3\n2 4\n");
  std::filesystem::remove(scratch.path("f.svg"));
  ASSERT_EQ(std::system(("cd " + shell_word(scratch.path()) + " && gnuplot -d f.gp").c_str()), 0);
  EXPECT_EQ(read_file(scratch.path("f.svg")), svg);
}

TEST(Gnuplot, AFigureTakesNothingFromThoseDrawnBeforeIt) {
  const Scratch scratch;
  const Figure plain{.name = "plain", .series = {{line, "a", 0, {1, 2}, {3, 4}}}};
  Folder folder;
  add_figure(folder, {.x = {"x", true}, .equal_scales = true, .series = {{bars, "b", 1, {1, 2}, {3, 4}}}});
  add_figure(folder, plain);
  folder.publish(scratch.path("both"));
  EXPECT_TRUE(read_file(scratch.path("both/plain.svg")) == draw(plain, scratch));
}

TEST(Gnuplot, DrawsPdfAndPngWithNoDate) {
  const Scratch scratch;
  const Figure figure{.name = "f", .title = "`exit 1` \"", .series = {{line, "a", 0, {1, 2}, {3, 4}}}};
  Folder folder;
  add_figure(folder, figure, "", {.pdf = true, .png = true});
  folder.publish(scratch.path());
  EXPECT_THAT(read_file(scratch.path("f.png")), ::testing::StartsWith("\x89PNG"));
  EXPECT_THAT(read_file(scratch.path("f.pdf")), ::testing::StartsWith("%PDF"));
  EXPECT_THAT(read_file(scratch.path("f.pdf")), Not(HasSubstr("Date")));
  EXPECT_THAT(folder.differences({scratch.path(), Turn::To::read}), ::testing::IsEmpty());

  Folder plain;
  add_figure(plain, figure);
  EXPECT_THAT(plain.differences({scratch.path(), Turn::To::read}),
              ::testing::ElementsAre(Difference{Difference::Kind::stale, "f.pdf"},
                                     Difference{Difference::Kind::stale, "f.png"}));
}

TEST(Gnuplot, LabelsStayText) {
  const Scratch scratch;
  for (const std::string text :
       {"`echo x`", "\"; print 1; \"", "it's @data #1", "a\\nb\\", "x_1^{2} %s ~λ", "END"}) {
    const std::string svg =
        draw({.title = text, .x = {text}, .y = {text}, .series = {{line, text, 0, {1, 2}, {1, 2}}}}, scratch);
    std::size_t found = 0;
    for (std::size_t at = 0; (at = svg.find(">" + text + "</text>", at + 1)) != std::string::npos;) ++found;
    EXPECT_EQ(found, 4) << text;
  }
  const std::string svg = draw({.title = "a\nb <i> & \x01\xFF ]]>"}, scratch);
  EXPECT_THAT(svg, HasSubstr("a b &lt;i> &amp; \uFFFD\uFFFD"));
  EXPECT_THAT(svg, Not(HasSubstr("]]>")));
}

TEST(Gnuplot, DrawsAwkwardValuesInEveryStyle) {
  const Scratch scratch;
  const std::vector<std::vector<double>> awkward{{},
                                                 {0},
                                                 {3, 3},
                                                 {NAN, NAN},
                                                 {1, NAN, HUGE_VAL, -HUGE_VAL, 2},
                                                 {-1, 0},
                                                 {1, 1 + 1e-15},
                                                 {1, 1 + 1e-10},
                                                 {3e9, 4e12},
                                                 {5e-324, 1e-310},
                                                 {-1e308, -1e289, 1e-289, 1e289, 1e308}};
  Folder folder;
  for (const std::vector<double>& values : awkward) {
    for (const bool logarithmic : {false, true}) {
      Figure figure{.x = {"x", logarithmic}, .y = {"y", logarithmic}, .equal_scales = values.size() == 2};
      if (values.size() == 1) figure.x.range = {0, 0};
      const std::vector<double> low(values.size(), -HUGE_VAL);
      const std::vector<double> high(values.size(), NAN);
      for (const auto style : {points, line, path, bars, cloud, marks}) {
        figure.series.push_back({style, "s", 0, values, values, low, high});
      }
      add_figure(folder, figure);
    }
  }
  EXPECT_NO_THROW(folder.publish(scratch.path()));
}

TEST(Gnuplot, ALongTraceKeepsItsSpikesAndGapsInASmallFile) {
  Series trace{path};
  for (int i = 0; i < 100'000; ++i) {
    trace.x.push_back(i);
    trace.y.push_back(i % 7);
  }
  trace.y[12'345] = 99;
  trace.y[54'321] = NAN;
  Folder folder;
  const std::string data = folder.texts().at(add_figure(folder, {.series = {trace}}) + ".dat");
  EXPECT_THAT(data, HasSubstr("\n12345 99\n"));
  EXPECT_THAT(data, HasSubstr("\n\n"));
  EXPECT_LT(data.size(), 20'000);
}

TEST(Gnuplot, ALongCurveKeepsWhatEachPartOfTheAxisShows) {
  Series curve{line};
  for (int i = 1; i <= 100'000; ++i) {
    curve.x.push_back(i);
    curve.y.push_back(i % 7);
  }
  const auto data_with = [&](const Axis& x) {
    Folder folder;
    return folder.texts().at(add_figure(folder, {.x = x, .series = {curve}}) + ".dat");
  };
  const std::string logarithmic = data_with({.logarithmic = true});
  EXPECT_THAT(logarithmic, HasSubstr("\n1 1\n2 2\n3 3\n4 4\n"));
  EXPECT_LT(logarithmic.size(), 20'000);
  const std::string zoomed = data_with({.range = {{500.5, 502.5}}});
  EXPECT_THAT(zoomed, HasSubstr("\n500 3\n501 4\n502 5\n503 6\n"));
  EXPECT_LT(zoomed.size(), 200);
}

TEST(Gnuplot, ManyMarkersKeepEveryPlaceAndInterval) {
  Series dense{points};
  for (int i = 0; i < 10'000; ++i) {
    for (auto* values : {&dense.x, &dense.y, &dense.low, &dense.high}) values->push_back(i % 2);
  }
  dense.high[5000] = 3;
  Folder folder;
  EXPECT_THAT(folder.texts().at(add_figure(folder, {.series = {dense}}) + ".dat"),
              ::testing::EndsWith("\"\n0 0 0 0\n1 1 1 1\n0 0 0 3\n"));
}

TEST(Gnuplot, APointDoesNotBlankItsNeighbours) {
  const Scratch scratch;
  const std::string svg = draw({.series = {{points, "", 0, {1, 2}, {3, 4}, {2, 3}, {4, 5}}}}, scratch);
  EXPECT_THAT(svg, Not(::testing::ContainsRegex(R"(scale\([1-9][.0-9]*\)' color='#FFFFFF')")));
  EXPECT_THAT(svg, Not(HasSubstr("scale(0.00)")));  // librsvg would refuse the file
}

TEST(Gnuplot, ItsAbsenceIsAnErrorThatSaysWhatToInstall) {
  const Scratch scratch;
  const char* const path_variable = std::getenv("PATH");
  const std::string usual = path_variable != nullptr ? path_variable : "";
  setenv("PATH", scratch.path().c_str(), 1);
  EXPECT_THAT([] { require_gnuplot(); }, ::testing::ThrowsMessage<Error>(HasSubstr("gnuplot-nox")));
  setenv("PATH", usual.c_str(), 1);
  EXPECT_NO_THROW(require_gnuplot({.pdf = true, .png = true}));
}

}  // namespace
}  // namespace mixwell::report
