#include "verification/formats/text/delimited.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <sstream>

#include "mixwell/error.h"
#include "verification/formats/text/input.h"

namespace mixwell {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Rows = std::vector<std::vector<double>>;

/// The rows that hold only numbers. Where the quick way applies, it must agree.
Rows numbers_in(std::string_view text) {
  const Delimited table(text);
  Rows rows;
  for (const Line& row : table.rows()) {
    std::vector<double> values;
    const auto cells = table.filled_cells(row);
    for (const std::string& cell : cells) {
      if (const auto value = table.number(cell)) values.push_back(*value);
    }
    if (std::vector<double> quick; table.numbers(row, quick)) {
      EXPECT_EQ(quick, values);
    }
    if (values.size() == cells.size()) rows.push_back(values);
  }
  return rows;
}

TEST(Delimited, EveryDialectGivesTheSameNumbers) {
  for (const char* text : {
           "0.5,-2\n3,1e2\n",
           "0.5, -2\r\n+3, 1E+2",
           "0,5;-2\r3;100\r",
           "0.5;-2\n3;100\n",
           "0,5\t-2\n3\t100\n",
           "0.5,\t-2\n3,\t100\n",
           "  0.5 \t -2 \n  3   100\n",
           "0,5 -2\n3 100\n",
           "\uFEFF\"0.5\",\"\u22122\"\n\"3\",\"100\"\n",
           "\"0,5\",-2\n3,100\n",
           "sep=;\nMy table, 2nd try;;\n;;\na b;c[1,2];\n0,5;-2;\n\n# note\n3;100;\n;;\n",
       }) {
    EXPECT_EQ(numbers_in(text), (Rows{{0.5, -2}, {3, 100}})) << text;
  }
}

TEST(Delimited, FindsTheOneDecimalCommaAmongIntegers) {
  std::string text = "1;2\n1;2,5\n";
  for (int i = 0; i < 200; ++i) text += "1;2\n";
  EXPECT_THAT(numbers_in(text).at(1), ElementsAre(1, 2.5));
}

TEST(Delimited, TellsOneColumnOfDecimalCommasFromTwoOfIntegers) {
  EXPECT_EQ(Delimited("0,3512\n1,204\n2,0351\n").dialect().decimal_mark, ',');
  EXPECT_EQ(Delimited("0,3512\n1,204\n2,0\n").dialect().separator, ',');
}

TEST(Delimited, CountsLinesAsAnEditorDoes) {
  const Delimited table("# one\r\n\r\na,b\r1,2\n\n#N/A,4");
  ASSERT_EQ(table.rows().size(), 3);
  EXPECT_EQ(table.rows()[0].number, 3);
  EXPECT_EQ(table.rows()[2].number, 6);
  EXPECT_EQ(table.comments().at(0).text, " one");
}

TEST(Delimited, UnquotesCells) {
  const Delimited table("\"x[1,2]\", \"say \"\"hi\"\"\" ,,\n1,2,,\n");
  EXPECT_THAT(table.cells(table.rows()[0]), ElementsAre("x[1,2]", "say \"hi\"", "", ""));
}

TEST(Delimited, GivesTheSameCellsAndNumbersTheQuickWay) {
  EXPECT_TRUE(rc::check([] {
    const std::string text =
        "1" + *rc::gen::container<std::string>(12, rc::gen::elementOf(std::string("019e.,,;\" \ta-")));
    const Delimited table(text, "#",
                          *rc::gen::element(Dialect{',', '.'}, Dialect{';', ','}, Dialect{'\t', '.'},
                                            Dialect{' ', ','}, Dialect{',', ','}));
    const Line& row = table.rows().at(0);
    const std::vector<std::string> cells = table.cells(row);
    CellViews views;
    RC_ASSERT(std::ranges::equal(table.cells(row, views), cells));
    std::vector<double> values;
    if (!table.numbers(row, values, [](std::string_view) { return -7; })) return;
    RC_ASSERT(std::ranges::equal(values, cells, {}, {},
                                 [&](const auto& cell) { return table.number(cell).value_or(-7); }));
  }));
}

TEST(Delimited, RefusesWhatMayBeThousands) {
  EXPECT_THAT([] { Delimited("1\t2\n1,234\t5\n"); }, ThrowsMessage<Error>(HasSubstr("line 2: in '1,234'")));
  EXPECT_THAT(numbers_in("1,234\t0,5\n").at(0), ElementsAre(1.234, 0.5));
}

TEST(Delimited, RefusesUtf16) {
  EXPECT_THAT([] { Delimited({"1\0,\0", 4}); }, ThrowsMessage<Error>(HasSubstr("UTF-16")));
}

TEST(Input, SaysWhyAFileCannotBeRead) {
  EXPECT_THAT([] { return read_file("no-such.csv"); },
              ThrowsMessage<Error>(HasSubstr("no-such.csv: cannot open")));
  EXPECT_THAT([] { return read_file("."); }, ThrowsMessage<Error>(HasSubstr("folder")));
}

TEST(Input, ADashIsStandardInput) {
  std::istringstream in(std::string(100'000, 'x'));
  EXPECT_EQ(read_input("-", in).bytes, in.str());
}

}  // namespace
}  // namespace mixwell
