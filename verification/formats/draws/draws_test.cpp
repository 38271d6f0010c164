#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "mixwell/error.h"
#include "verification/formats/draws/columns/stan_csv.h"
#include "verification/formats/draws/testing.h"
#include "verification/formats/json/reference.h"

namespace mixwell {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using testing::draws_in;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::read;
using testing::Texts;

TEST(StanCsv, OfRStanMayBeUnfinishedToo) {
  const std::string start =
      "# stan_version_major=2\n# iter=7\n# warmup=2\n# save_warmup=1\n# thin=2\nlp__,a\n-9,9\n"
      "# Adaptation terminated\n-1,1\n-2,2\n";
  EXPECT_THAT(draws_in({start}).warnings, ElementsAre(HasSubstr("2 of the 3 draws")));
  EXPECT_THAT(draws_in({start + "-3,3\n"}).warnings, ElementsAre());
}

TEST(PlainDraws, EveryWayOfSavingGivesTheSameDraws) {
  for (const char* text : {
           "chain,a,\"b[1,2]\"\n1,0.5,1\n1,1.5,2\n2,2.5,3\n2,3.5,4\n",
           "\uFEFFMy "
           "run\r\n;;;\r\nChain;a;b[1,2];\r\n1;0,5;1;\r\n1;1,5;2;\r\n;;;\r\n2;2,5;3;\r\n2;3,5;4;\r\n",
           "Draws of Monday\nSeed,42\n\nCHAIN,a,b[1,2]\nA,0.5,1\nB,2.5,3\nA,1.5,2\nB,3.5,4",
           "# chain a b[1,2]\n0.0e+00 0.5 1\n0 1.5 2\n1 2.5 3\n1 3.5 4\n",
           "\"\",\"a\",\".chain\",\".iteration\",\"b[1,2]\"\n\"4\",3.5,2,2,4\n\"1\",0.5,1,1,1\n\"3\",2.5,2,1,"
           "3\n\"2\",1.5,1,2,2\n",
           "\"chain\" \"a\" \"b[1,2]\"\n\"r1\" 1 0.5 1\n\"r2\" 1 1.5 2\n\"r3\" 2 2.5 3\n\"r4\" 2 3.5 4\n",
           "a\tb[1,2]\n0.5\t1\n1.5\t2\na\tb[1,2]\n2.5\t3\n3.5\t4\n",
           "chain,\"('posterior', 'a')\",\"('posterior', 'b', 1, 2)\"\n0,0.5,1\n0,1.5,2\n1,2.5,3\n1,3.5,4\n",
           "chain,a,\"('b', '1', 2)\"\n0,0.5,1\n0,1.5,2\n1,2.5,3\n1,3.5,4\n",
           "chain,\"('posterior', 'a')\",\"('posterior', 'b[1,2]', 'x')\",\"('sample_stats', 'n_steps')\"\n"
           "0,0.5,1,7\n0,1.5,2,7\n1,2.5,3,7\n1,3.5,4,7\n",
       }) {
    EXPECT_EQ(read({text}), "2 chains; a: 0.5 1.5 2.5 3.5; b[1,2]: 1 2 3 4") << text;
  }
}

TEST(PlainDraws, FilesAreMatchedByColumnName) {
  EXPECT_EQ(read({"a,b\n1,2\n3,4\n", "b,a\n6,5\n8,7\n"}), "2 chains; a: 1 3 5 7; b: 2 4 6 8");
}

TEST(PlainDraws, SettingsInCommentsDoNotMakeAStanFile) {
  EXPECT_EQ(read({"# warmup = 1\n# save_warmup = 1\nchain,a.1\n1,5\n2,6\n"}), "2 chains; a.1: 5 6");
}

TEST(PlainDraws, NeedNoHeader) {
  EXPECT_EQ(read({"0.5\n1.5\n"}), "1 chains; x: 0.5 1.5");
  EXPECT_EQ(read({"0.5 1\n1.5 2\n"}), "1 chains; x[1]: 0.5 1.5; x[2]: 1 2");
  EXPECT_EQ(read({",0,1\n0,0.5,1\n1,1.5,2\n"}), "1 chains; 0: 0.5 1.5; 1: 1 2");
}

TEST(PlainDraws, OneColumnMayHaveDecimalCommas) {
  EXPECT_EQ(read({"theta\n0,5\n-2\n1,25\n"}), "1 chains; theta: 0.5 -2 1.25");
}

TEST(PlainDraws, WordsStandForValues) {
  EXPECT_EQ(read({"a,b,c\nNA,True,-Inf\n,FALSE,inf\n1,\"true\",nan\n"}),
            "1 chains; a: nan nan 1; b: 1 0 1; c: -inf inf nan");
}

TEST(PlainDraws, AModelMayHaveAnEnergyAndADraw) {
  EXPECT_EQ(read({"energy,draw\n3,0.25\n2,0.5\n"}), "1 chains; energy: 3 2; draw: 0.25 0.5");
  EXPECT_THAT(draws_in({"x,energy,diverging\n1,3,False\n2,2,True\n"}).energy, ElementsAre(3, 2));
}

TEST(PlainDraws, WhatIsSkippedOrInDoubtIsNoted) {
  EXPECT_THAT(draws_in({"My run\na,b,c\n1,2,3\n4,5,6"}).notes,
              ElementsAre(HasSubstr("took line 1 as a title"), HasSubstr("line 4 has no line end")));
}

TEST(PlainDraws, AColumnOfRemarksIsLeftOutWithANote) {
  const std::string text = "a,b,Remarks\n0.5,1,odd\n2,3,\n4,5,\n";
  EXPECT_EQ(read({text}), "1 chains; a: 0.5 2 4; b: 1 3 5");
  EXPECT_THAT(draws_in({text}).notes, ElementsAre(HasSubstr("left out column 3 ('Remarks')")));
}

TEST(PlainDraws, AnEmptyLineInALoneColumnIsNoted) {
  EXPECT_THAT(draws_in({"a\n1\n\"\"\n2\n"}).notes, ElementsAre(HasSubstr("empty lines from line 3")));
}

TEST(PlainDraws, AFaultNamesItsFileLineAndCause) {
  const std::vector<std::pair<Texts, Texts>> cases{
      {{"a,b\n1,2\n3,4\n", "a,b\n1,2\n"}, {"2.csv, lines 2 to 2", "equal length"}},
      {{"chain,a\n1,2\n1,4\n2,5\n"}, {"1.csv, lines 4 to 4 (chain '2')", "equal length"}},
      {{"a,b\n1,2\n", "\na,c\n1,2\n"}, {"2.csv: line 2", "'c'"}},
      {{"a,b\n1,2\n", "a\n1\n"}, {"2.csv: line 1", "'b'"}},
      {{"a,b,c\n1,2,3\n4,5,6\n7,8"}, {"1.csv: line 4", "cut short"}},
      {{"a,b,c\n1,2,3\n4,5,6\n7,8,"}, {"1.csv: line 4", "cut short"}},
      {{"a,b\n1,2\n3,4,5\n6,7\n8,9\n1,1\n"}, {"1.csv: line 3", "3 cells"}},
      {{"a,b\n1,2\n3,oops\n5,6\n"}, {"1.csv: line 3", "'oops' in column 2 ('b')"}},
      {{"a,b\n1,oops\n3,4\n5,6\n"}, {"1.csv: line 2", "'oops'"}},
      {{"1.5,oops\n3,4\n5,6\n"}, {"1.csv: line 1", "'oops'"}},
      {{"a,b\nm,kg\n3,4\n5,6\n"}, {"1.csv: line 2", "'m'"}},
      {{"a,b\n1,2,3,4\n5,6,7,8\n"}, {"1.csv: line 2", "4 cells"}},
      {{",a\n1,2\n2,3\nTotal,5\n"}, {"1.csv: line 4", "'Total'"}},
      {{"draw,a\n1,2\n2,3\n1,4\n2,5\n"}, {"1.csv: line 4", "add a column called chain"}},
      {{"chain,a\n1,2\n,3\n"}, {"1.csv: line 3", "chain is missing"}},
      {{"theta\noops\n1\n2\n"}, {"1.csv: line 2", "'oops'"}},
      {{"Parameter,value\nmu,1\nmu,2\ntau,3\ntau,4\n"}, {"1.csv: line 2", "puts the rows in 2 groups"}},
      {{"a,diverging\n1,True\n2,\n3,False\n"}, {"1.csv: line 3", "'diverging' has no number"}},
      {{"a,b\n1,tensor(0.5)\n2,tensor(1.5)\n"}, {"1.csv: line 2", "'tensor(0.5)'"}},
      {{"a,a\n1,2\n"}, {"1.csv: line 1", "two columns"}},
      {{"a,b\n"}, {"1.csv: line 1", "no draws"}},
      {{""}, {"1.csv", "no draws"}},
      {{"\x89HDF\r\n"}, {"1.csv", "netCDF"}},
  };
  for (const auto& [files, words] : cases) {
    EXPECT_THAT(read(files), AllOf(HasSubstr(words[0]), HasSubstr(words[1]))) << files.back();
  }
}

TEST(PlainDraws, ACopyOfAChainIsRefused) {
  std::string text = "a\n";
  for (int t = 0; t < 100; ++t) text += fmt::format("{}\n", std::sin(t));
  EXPECT_THAT(read({text, text}), AllOf(HasSubstr("2.csv, lines 2 to 101"), HasSubstr("a copy of")));
  EXPECT_EQ(read({"a\n3\n3\n", "a\n3\n3\n"}), "2 chains; a: 3 3 3 3");
}

RC_GTEST_PROP(PlainDraws, ComeBackExactly, (const std::vector<double>& more, std::uint8_t style)) {
  std::vector<double> values{0.1, -7};
  values.insert(values.end(), more.begin(), more.end());
  const char separator = ",;\t "[style % 4];
  std::string text = fmt::format("first{}second\n", separator);
  for (const double value : values)
    text += fmt::format("{0}{1}{0}{2}", value, separator, style % 3 == 0 ? "\r\n" : "\n");
  if (separator != ',' && style % 5 < 2) std::ranges::replace(text, '.', ',');
  RC_ASSERT(read_draws(Input{"file", text}).variables.at(1).values == values);
}

std::string stan_file(const std::string& save_warmup, const std::string& rows) {
  return "# method = sample (Default)\n#   num_samples = 5\n#   num_warmup = 5\n#   save_warmup = " +
         save_warmup + "\n#   thin = 2\n#   max_depth = 7\nlp__,treedepth__,a\n" + rows +
         "#  Elapsed Time: 1 seconds\n";
}

TEST(StanCsv, SavedWarmUpIsLeftOut) {
  const std::string warmup = "9,1,9\n9,1,9\n9,1,9\n";
  for (const std::string saved : {"1", "true", "1 (Default)", "true (Default)"}) {
    for (const std::string between : {"# Adaptation terminated\n# Step size = 1\n", ""}) {
      const std::string first = stan_file(saved, warmup + between + "0,1,1\n0,1,2\n0,1,3\n");
      const std::string second = stan_file(saved, warmup + between + "0,1,4\n0,1,5\n0,1,6\n");
      EXPECT_EQ(read({first, second}), "2 chains; lp__: 0 0 0 0 0 0; a: 1 2 3 4 5 6");
      EXPECT_EQ(read({first + second}), read({first, second}));
    }
  }
}

TEST(StanCsv, NothingIsLeftOutIfWarmUpWasNotSaved) {
  for (const std::string saved : {"0", "false", "0 (Default)", "false (Default)"}) {
    EXPECT_EQ(read({stan_file(saved, "0,1,inf\n0,1,-inf\n0,1,nan\n")}),
              "1 chains; lp__: 0 0 0; a: inf -inf nan");
  }
}

TEST(StanCsv, AnUnfinishedRunIsNotTakenForAWholeOne) {
  EXPECT_THAT(draws_in({stan_file("0", "0,1,1\n0,1,2\n")}).warnings,
              ElementsAre(HasSubstr("2 of the 3 draws")));
  const std::string start = "# num_samples = 5\n# num_warmup = 5\n# save_warmup = 1\nlp__,a\n1,2\n";
  EXPECT_THAT(read({start}), HasSubstr("ends in the warm-up"));
  EXPECT_THAT(read({start + "# Adaptation terminated\n1,2\n1,0.12"}),
              HasSubstr("line 8: the last line is cut short"));
}

TEST(StanCsv, OtherMethodsAreRefused) {
  EXPECT_THAT(read({"# stan_version_major = 2\n# method = variational\nlp__,a\n0,1\n"}),
              HasSubstr("no Markov chain"));
}

TEST(StanCsv, OnlyNumbersAfterDotsAreIndices) {
  EXPECT_EQ(read({"lp__,b.1.2,z.real,z.imag,t:1,t:2.1\n1,2,3,4,5,6\n"}),
            "1 chains; lp__: 1; b[1,2]: 2; z.real: 3; z.imag: 4; t:1: 5; t:2[1]: 6");
  EXPECT_EQ(bracketed_name("a.10:2.3.real"), "a[10]:2[3].real");
}

TEST(Coda, TheIndexMayComeAnywhere) {
  const std::string index = "a 1 3\nb[1,2] 4 6\n";
  const std::string chain = "11 1\n13 2\n15 3\n11 4\n13 NA\n15 6\n";
  EXPECT_EQ(read({chain, index}), "1 chains; a: 1 2 3; b[1,2]: 4 nan 6");
  EXPECT_THAT(draws_in({index, chain}).settings, Contains(::testing::Pair("thinning", "2")));
  EXPECT_THAT(read({index}), HasSubstr("give its chain files"));
  EXPECT_THAT(read({index, "11 1\n13 2\n"}), HasSubstr("2.csv: line 2: the file ends after 2 rows"));
  EXPECT_THAT(read({"a 1 6\n", chain}), HasSubstr("2.csv: line 4: iteration 11 is out of place"));
}

TEST(Coda, AChainWithoutItsIndexIsRefused) {
  std::string chain;
  for (int row = 0; row < 40; ++row) chain += fmt::format("{} 0.{}\n", 101 + row % 20, row);
  EXPECT_THAT(read({chain}), HasSubstr("give its index file"));
}

std::string npy_file(const std::string& type, const std::string& order, const std::string& shape,
                     const std::string& data) {
  const std::string header =
      "{'descr': " + type + ", 'fortran_order': " + order + ", 'shape': " + shape + ", }\n";
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header + data;
}

TEST(Npy, AxesFollowTheShapeAndTheOrder) {
  const std::string six = "\1\2\3\4\5\6";
  EXPECT_EQ(read({npy_file("'|i1'", "False", "(6,)", six)}), "1 chains; x: 1 2 3 4 5 6");
  EXPECT_EQ(read({npy_file("'|i1'", "False", "(2, 3)", six)}), "2 chains; 1: 1 2 3 4 5 6");
  EXPECT_EQ(read({npy_file("'|i1'", "True", "(2, 3)", six)}), "2 chains; 1: 1 3 5 2 4 6");
  EXPECT_EQ(read({npy_file("'|i1'", "False", "(3, 2)", six)}), "1 chains; x[1]: 1 3 5; x[2]: 2 4 6");
  EXPECT_EQ(read({npy_file("'|i1'", "False", "(1, 3, 1, 2)", six)}),
            "1 chains; 1[1,1]: 1 3 5; 1[1,2]: 2 4 6");
  const std::string walkers = npy_file("'|i1'", "False", "(3, 2, 1)", six);
  EXPECT_THAT(read({walkers}), HasSubstr("--axes"));
  EXPECT_EQ(read({walkers}, {.axes = ArrayLayout::draw_chain}), "2 chains; 1[1]: 1 3 5 2 4 6");
}

TEST(Npy, FilesWithAChainAxisAreVariablesAndOthersChains) {
  const std::string with = npy_file("'|u1'", "False", "(1, 2)", "\1\2");
  const std::string without = npy_file("'|u1'", "False", "(2,)", "\1\2");
  EXPECT_EQ(read({with, with}), "1 chains; 1: 1 2; 2: 1 2");
  EXPECT_EQ(read({without, without}), "2 chains; x: 1 2 1 2");
}

TEST(Npy, ReadsFloatsInEitherByteOrder) {
  EXPECT_EQ(read({npy_file("'>f4'", "False", "(1,)", {"\x3F\xC0\0\0", 4})}), "1 chains; x: 1.5");
  EXPECT_EQ(read({npy_file("'<f8'", "False", "(1,)", {"\0\0\0\0\0\0\x04\xC0", 8})}), "1 chains; x: -2.5");
}

TEST(Npy, RefusesWhatIsNotOneWholeArrayOfNumbers) {
  EXPECT_THAT(read({npy_file("'<f8'", "False", "(4294967296, 4294967296)", "12345678")}),
              HasSubstr("cut short"));
  EXPECT_THAT(read({npy_file("'|i1'", "False", "(2,)", "123")}), HasSubstr("1 bytes follow"));
  EXPECT_THAT(read({npy_file("'|O'", "False", "(2,)", "12")}), HasSubstr("of type '|O'"));
  EXPECT_THAT(read({npy_file("[('<i1', '<i1')]", "False", "(2,)", "12")}), HasSubstr("records"));
}

TEST(Answers, MayBeOfMoreVariablesThanAnExperimentHasKeys) {
  std::string text = R"({"parameters": {"mu": {"mean": 0})";
  for (std::size_t i = 1; i <= Field::most_keys; ++i)
    text += ", \"z[" + std::to_string(i) + R"(]": {"sd": 1})";
  EXPECT_EQ(read_answers({"known.json", text + "}}"}).size(), Field::most_keys + 1);
}

TEST(Answers, AFaultIsNamed) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"{", "known.json: parse error"},
      {R"({"parameters": {"mu": {"mean": 0}, "mu": {"sd": 1}}})", "parameters.mu: duplicate key"},
      {R"({"mu": {"mean": 0}})", "no parameters"},
      {R"({"parameters": {"mu": 0}})", "parameters.mu: write its statistics"},
      {R"({"parameters": {"mu": {"mean": "0"}}})", "must be a number"},
      {R"({"parameters": {"mu": {"Mean": 0, "sd": 1}}})", "did you mean 'mean'"},
      {R"({"parameters": {"mu": {"average": 0}}})", "at least one of"},
  };
  for (const auto& each : cases) {
    EXPECT_THAT(
        [&] {
          return read_answers({"known.json", each.first});
        },
        ::testing::ThrowsMessage<Error>(HasSubstr(each.second)));
  }
}

}  // namespace
}  // namespace mixwell
