#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "verification/cli/testing.h"

namespace mixwell::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;
using ::testing::Not;
using Arguments = std::vector<std::string>;

Outcome chain(const std::string& text, Arguments options = {}) {
  options.insert(options.begin(), {"chain", "-"});
  return run_mixwell(options, text);
}

json parsed(const Outcome& outcome) {
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome.status == 0 ? json::parse(outcome.out) : json::object();
}

json analysed(const std::string& text, Arguments options = {}) {
  options.emplace_back("--json");
  return parsed(chain(text, options));
}

void expect_same(const json& found, const json& expected) {
  const json flat = found.flatten();
  const json wanted = expected.flatten();
  ASSERT_EQ(flat.size(), wanted.size()) << found << " against " << expected;
  for (const auto& [path, value] : wanted.items()) {
    if (value.is_number()) {
      EXPECT_NEAR(flat.at(path).get<double>(), value.get<double>(), 1e-13) << path;
    } else {
      EXPECT_EQ(flat.at(path), value) << path;
    }
  }
}

void expect_law(const std::string& text, const std::vector<double>& law, const Arguments& options = {}) {
  SCOPED_TRACE(text);
  expect_same(analysed(text, options)["stationary"], std::vector<std::vector<double>>{law});
}

TEST(Chain, ReproducesTheReferenceChains) {
  if (!exists(shared_folder() / "chains")) GTEST_SKIP() << "../shared/chains is absent";
  for (const char* name : {"hamilton-recession", "courtois", "drunkards-walk", "karate-club"}) {
    const std::filesystem::path folder = shared_folder() / "chains" / name;
    const json expected = json::parse(std::ifstream(folder / "expected.json"));
    const std::string file = folder / expected.at("file").get<std::string>();
    json found = parsed(run_mixwell({"chain", file, "--json"}));
    found["stationary_distributions"] = found["stationary"];
    found["pagerank"] = parsed(run_mixwell({"chain", file, "--json", "--damping", "0.85"}))["pagerank"];
    for (const auto& [key, value] : expected.items()) {
      SCOPED_TRACE(name + (": " + key));
      if (key != "file" && key != "labels" && key != "stationary_exact") expect_same(found[key], value);
    }
  }
}

TEST(Chain, ReadsAMatrixHoweverItIsWritten) {
  for (const char* text :
       {"0.8,0.2\n0.4,0.6\n", "4/5 1/5\n2/5 3/5", "\uFEFF0,8;0,2\r\n\r\n0,4;0,6\r\n", "80%,20%\n40%,60%",
        "80,20\n40,60", "Weather\n\n0.8,0.2,,\n0.4,0.6,,\n", ",0,1\n0,0.8,0.2\n1,0.4,0.6",
        "0,1\n0.8,0.2\n0.4,0.6", "1,0.8,0.2\n2,0.4,0.6", "1+,0\n0.8,0.2\n0.4,0.6",
        "1,1,0.8\n1,2,0.2\n2,1,0.4\n2,2,0.6",
        "%%MatrixMarket matrix array real general\n2 2\n.8\n.4\n.2\n.6\n",
        "%%MatrixMarket MATRIX Coordinate integer general\n% counts\n2 2 4\n1 1 8\n1 2 2\n2 1 2\n2 2 3\n"}) {
    expect_law(text, {2.0 / 3, 1.0 / 3});
  }
  expect_law("0.8,0.4\n0.2,0.6", {2.0 / 3, 1.0 / 3}, {"--transpose"});
  expect_law(",1\n0.5,0.5", {1.0 / 3, 2.0 / 3});
  expect_law("1", {1});
  expect_law("0,1,2\n0,1,0\n0,0,1\n1,0,0", {1.0 / 3, 1.0 / 3, 1.0 / 3});
}

TEST(Chain, FindsTheNamesOfTheStates) {
  for (const char* text :
       {"dry,wet\n.8,.2\n.4,.6", "dry,.8,.2\nwet,.4,.6", "from/to,dry,wet\ndry,.8,.2\nwet,.4,.6",
        "\"dry\" \"wet\"\n\"dry\" .8 .2\n\"wet\" .4 .6", ",WET,Dry\ndry,.2,.8\nwet,.6,.4",
        "P,From,To\n.8,dry,dry\n.2,dry,wet\n.4,wet,dry\n.6,wet,wet"}) {
    expect_law(text, {2.0 / 3, 1.0 / 3});
    EXPECT_EQ(analysed(text)["labels"].dump(), R"(["dry","wet"])") << text;
  }
}

TEST(Chain, WalksOnAGraph) {
  for (const char* text : {"0,1,0\n1,0,1\n0,1,0", "a,b\nb,a\nb,c\nc,b", "0,1,1\n1,0,1\n1,2,1\n2,1,1",
                           "a,b,2\nb,a,1\nb,c,2\nb,a,1\nc,b,2", "# links\n5\t7\n7\t5\n7\t9\n9\t7\n",
                           "Source,Target,Type\na,b,Undirected\nb,c,Undirected",
                           "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 2\n",
                           "%%MatrixMarket matrix array real symmetric\n3 3\n0\n2.5\n0\n0\n2.5\n0\n"}) {
    expect_law(text, {0.25, 0.5, 0.25});
    EXPECT_EQ(analysed(text)["period"], 2) << text;
  }
  expect_law("from,to\na,b\nb,c", {0.25, 0.5, 0.25}, {"--undirected"});
  expect_law("1,1\n1,0", {2.0 / 3, 1.0 / 3}, {"--undirected"});
  expect_law("0,0.5\n0.1,0.1", {1.0 / 3, 2.0 / 3}, {"--graph"});
}

TEST(Chain, AnalysesTheSurferUnderDamping) {
  expect_law("from,to\na,b", {0.4, 0.6}, {"--damping", "0.5"});
  expect_law("from,to\na,b", {1.0 / 3, 2.0 / 3}, {"--damping", "1"});
  expect_law("from,to\na,b", {0, 1});
  EXPECT_EQ(analysed("1,2\n2,1\n3,4\n4,3", {"--damping", "0.85"})["second_eigenvalue_modulus"], 0.85);
  EXPECT_THAT(chain("1", {"--damping", "85"}).err, HasSubstr("--damping: the damping is a probability"));
}

TEST(Chain, GivesTheRelaxationTimeOfAStiffChain) {
  const std::string sticky = "1,1e-20\n3e-20,1";
  EXPECT_THAT(chain(sticky).out, HasSubstr("relaxation time            2.5e19 steps"));
  EXPECT_NEAR(analysed(sticky)["spectral_gap"].get<double>(), 4e-20, 1e-33);
}

TEST(Chain, SaysWhatItDidToTheInput) {
  EXPECT_THAT(chain("0.333,0.333,0.333\n1,0,0\n1,0,0").out, HasSubstr("Row 1 sums to 0.999"));
  EXPECT_THAT(chain("0,1\n1,1").out, HasSubstr("weights of a graph"));
  EXPECT_THAT(chain("from,to\na,b\nb,A").out, HasSubstr("'A' and 'a' are two nodes"));
  EXPECT_THAT(chain("from,to\na,b").out, HasSubstr("1 node with no link out"));
}

TEST(Chain, RefusesWhatItWouldHaveToGuess) {
  const std::string market = "%%MatrixMarket matrix coordinate real general\n";
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"dry,wet\n0.8,0.2\n0.4,0.5", "row 2 ('wet') sums to 0.9"},
           {"0.8,0.2\n4,0.6", "row 2 sums to 4.6"},
           {"80,20\n40,50", "row 2 sums to 0.9"},
           {"0.8,0.4\n0.2,0.6", "the columns sum to 1"},
           {"0.8,0.2\n0.4,O.6", "line 2, cell 2: 'O.6' is not a number"},
           {"0.5,0.5,0\n0,0.5,0.5", "line 1 has 3 entries, but there are 2 rows"},
           {"0,1,0\n0,0,1", "there are 2 rows"},
           {"0.5,0.5\n0.5,0.5\n0.5,0.5", "there are 3 rows"},
           {"1.2,-0.2\n0,1", "row 1, column 2 is -0.2"},
           {"a,a\n1,0\n0,1", "two states are called 'a'"},
           {"from,to,year\na,b,1999", "the column 'year'"},
           {"from,to\na,b\nc", "line 3"},
           {"", "no numbers"},
           {market + "2 2 3\n1 1 1\n2 2 1", "promises 3 entries"},
           {market + "2 2 1\n0 1 1", "line 3: expected a row and a column from 1 to 2"},
           {market + "9e9 9e9 0", "from 1 to 20000000 states"},
           {"%%MatrixMarket matrix array complex general\n", "cannot be 'complex'"}}) {
    const Outcome outcome = chain(text);
    EXPECT_EQ(outcome.status, 2) << text;
    EXPECT_THAT(outcome.err, HasSubstr(message)) << text;
  }
}

TEST(Chain, CountsLinesThroughALongFile) {
  std::string text = "%%MatrixMarket matrix coordinate pattern general\r\n30000 30000 30000\r\n";
  for (int node = 1; node < 30000; ++node)
    text += std::to_string(node) + ' ' + std::to_string(node + 1) + "\r\n";
  EXPECT_THAT(chain(text + "30000 1").out, HasSubstr("period                     30000"));
  EXPECT_THAT(chain(text + "30000 x").err, HasSubstr("line 30002"));
}

TEST(Chain, KeepsNamesAsText) {
  const std::string text = "from,to\n\"a\"\"\x1b[31m\xff\",b\\";
  EXPECT_THAT(chain(text).out, Not(HasSubstr("\x1b")));
  EXPECT_THAT(chain("a\x1b,b\n.5,.4\n0,1").err, HasSubstr("row 1 ('a?')"));
  EXPECT_EQ(analysed(text)["labels"][0], "a\"\x1b[31m\uFFFD");
}

}  // namespace
}  // namespace mixwell::testing
