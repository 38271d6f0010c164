#include "verification/formats/models/data_file.h"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "mixwell/formula/testing.h"

namespace mixwell {
namespace {

using namespace testing;
using ::testing::HasSubstr;

Data read(const std::string& text) { return DataSource(Input{"d.json", text}).read(); }

formula::Array value_of(const std::string& text) {
  return read("{\"x\": " + text + "}").values.at(0).formula.literal();
}

TEST(DataFile, ReadsEverySpellingOfNonFiniteNumbers) {
  const auto values =
      value_of(R"([NaN, "NaN", Inf, "Inf", Infinity, "Infinity", "+inf", -Inf, "-Inf", -Infinity,
                                   "-Infinity", "-inf", 1E2, true])")
          .values;
  const double inf = INFINITY;
  EXPECT_THAT(values, Near({NAN, NAN, inf, inf, inf, inf, inf, -inf, -inf, -inf, -inf, -inf, 100, 1}));
}

TEST(DataFile, InnerListsAreRowsAndMayBeEmpty) {
  EXPECT_THAT(value_of("[[1, 2, 3], [4, 5, 6]]").values, Near({1, 4, 2, 5, 3, 6}));
  const std::vector<std::pair<std::string, formula::Shape>> shapes{
      {"7", {}}, {"[7]", {1}}, {"[]", {0}}, {"[[], []]", {2, 0}}, {"[[[1, 2, 3]], [[4, 5, 6]]]", {2, 1, 3}}};
  for (const auto& [text, shape] : shapes) EXPECT_EQ(value_of(text).shape, shape) << text;
}

RC_GTEST_PROP(DataFile, NumbersSurviveToTheLastBit, (const std::vector<double>& numbers)) {
  RC_ASSERT(std::ranges::equal(value_of(fmt::format("[{}]", fmt::join(numbers, ","))).values, numbers));
}

TEST(DataFile, SetsAsideWhatIsNotAnArrayAndReadsOn) {
  const std::vector<std::pair<std::string, std::string>> table{
      {"[[1, 2], [3]]", "x[2]: this list has length 1"},
      {"[[1], 2]", "x[2]: numbers and lists"},
      {"[1, [2]]", "x[2]: numbers and lists"},
      {"[[], 1]", "x[2]: numbers and lists"},
      {"[[[]], []]", "x[2]: this list has length 0"},
      {"[1, null]", "x[2]: null"},
      {R"([[1, "NA"]])", "x[1, 2]: 'NA'"},
      {R"({"1": [1], "2": {"y": 3}})", "x: an object"}};
  for (const auto& [text, complaint] : table) {
    const Data data =
        read("\xEF\xBB\xBF{\"x\": " + text + ", /* a comment */ \"not a name\": 1,\r\n\"y\": 2}");
    EXPECT_THAT(data.unusable.at(0).complaint, HasSubstr("d.json: " + complaint));
    ASSERT_EQ(data.values.size(), 1) << text;
    EXPECT_EQ(data.values[0].name + data.values[0].formula.text(), "y2");
  }
}

TEST(DataFile, RefusesWhatIsNotOneObject) {
  const std::vector<std::pair<std::string, std::string>> table{
      {"", "one JSON object"},
      {"[1, 2]", "one JSON object"},
      {"N <- 3", "line 1, column"},
      {"{\"y\": [1,\n 2", "line 2, column 3"},
      {R"({"y": 1, "y": 2})", "'y': duplicate key"},
      {"{\"y\": " + std::string(100'000, '['), "nest more than"}};
  for (const auto& [text, message] : table)
    EXPECT_THAT(error_of([&text = text] { read(text); }), HasSubstr(message));
}

}  // namespace
}  // namespace mixwell
