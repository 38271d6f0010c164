// Chains and graphs as other programs write them.

#include "verification/formats/chains/chain_file.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <map>
#include <set>

namespace mixwell {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Links = std::map<std::string, double>;  // "from>to", and its chance

ChainFile read(const std::string& text) { return read_chain({"file", text}, {}); }

Links links_of(const ChainFile& file) {
  Links links;
  for (finite::Index i = 0; i < file.walk.rows(); ++i) {
    for (finite::Move move(file.walk, i); move; ++move)
      links[file.label(i) + '>' + file.label(move.col())] = move.value();
  }
  return links;
}

void expect_links(std::initializer_list<const char*> texts, const Links& expected) {
  for (const char* text : texts) {
    try {
      EXPECT_EQ(links_of(read(text)), expected) << text;
    } catch (const Error& error) {
      ADD_FAILURE() << text << '\n' << error.what();
    }
  }
}

void expect_refusal(const std::string& text, const char* cause) {
  EXPECT_THAT([&] { std::ignore = read(text); }, ::testing::ThrowsMessage<Error>(HasSubstr(cause))) << text;
}

TEST(ChainFile, ReadsPrintedMatrices) {
  expect_links(
      {"     [,1] [,2] [,3]\n[1,] 0.00 0.25 0.75\n[2,] 1.00 0.00 0.00\n[3,] 0.00 1.00 0.00\n",
       ("> P\n     [,1] [,2]\n[1,]    0 0.25\n[2,]    1 0.00\n[3,]    0 1.00\n     [,3]\n[1,] 0.75\n[2,] "
        "0.00\n[3,] 0.00\n"),
       "3 x 3 sparse Matrix of class \"dgCMatrix\"\n   \n[1,] . 0.25 0.75\n[2,] 1 . .\n[3,] . 1 .\n",
       "[[0.   0.25 0.75]\n [1.   0.   0.  ]\n [0.   1.   0.  ]]\n",
       "[[0.   0.25\n  0.75]\n [1.   0.\n  0.  ]\n [0.   1.\n  0.  ]]\n",
       "array([[0.  , 0.25, 0.75],\n       [1.  , 0.  , 0.  ],\n       [0.  , 1.  , 0.  ]], dtype=float32)",
       "[[0, 0.25, 0.75], [1, 0, 0], [0, 1, 0]]", "P = [0 1/4 3/4; 1 0 0\n 0 1 0];",
       "col_0  1  2  3\nrow_0         \n1      0  1  3\n2      2  0  0\n3      0  5  0\n",
       "row_0,1,2,3,All\n1,0,1,3,4\n2,2,0,0,2\n3,0,5,0,5\nAll,2,6,3,11\n"},
      {{"1>2", 0.25}, {"1>3", 0.75}, {"2>1", 1}, {"3>2", 1}});
  expect_links(
      {"     a    b    c\n[1,] 0 0.25 0.75\n[2,] 1 0.00 0.00\n[3,] 0 1.00 0.00\n",
       "  [,1] [,2] [,3]\na    0 0.25 0.75\nb    1 0.00 0.00\nc    0 1.00 0.00\n",
       ("   a     b  \\\na  0  0.25   \nb  1  0.00   \nc  0  1.00   \n\n      c  \na  0.75  \nb  0.00  \nc  "
        "0.00  \n"),
       "    to\nfrom a    b\n   a 0 0.25\n   b 1 0\n   c 0 1\n    to\nfrom    c\n   a 0.75\n   b 0\n   c 0\n",
       ",a,b,c\n0,0,0.25,0.75\n1,1,0,0\n2,0,1,0\n", "# a,b,c\n0,0.25,0.75\n1,0,0\n0,1,0\n",
       "#,c,b,a\na,0.75,0.25,0\nb,0,0,1\nc,0,1,0\n"},
      {{"a>b", 0.25}, {"a>c", 0.75}, {"b>a", 1}, {"c>b", 1}});
  expect_refusal("[[1. 0. ... 0.]\n ...\n [0. 0. ... 1.]]", "leaves entries out");
  expect_refusal(
      "    source  target\n0        0       1\n..     ...     ...\n77      32      33\n\n[78 rows x 2 "
      "columns]",
      "leaves entries out");
  expect_refusal("     [,1] [,2]\n[1,] 1 2\n [ reached getOption(\"max.print\") -- omitted 9 rows ]",
                 "leaves entries out");
}

TEST(ChainFile, ReadsTheEdgeListsOfOtherPrograms) {
  expect_links(
      {"1 2 {}\n2 1 {'weight': 1}\n2 3 {'kind': 'x, y', 'weight': np.float64(3.0)}\n3 2 {}\n",
       "1,2,{}\n2,1,{}\n2,3,{'weight': 3}\n3,2,{}\n",
       "\"from\" \"to\" \"weight\"\n\"1\" 1 2 1\n\"2\" 2 1 1\n\"3\" 2 3 3\n\"4\" 3 2 1\n",
       ("   source  target  weight\n0       1       2       1\n4       2       1       1\n5       2       3  "
        " "
        "    3\n9       3       2       1\n"),
       ("\"\",\"Var1\",\"Var2\",\"Freq\"\n\"1\",\"1\",\"2\",1\n\"2\",\"2\",\"1\",1\n\"3\",\"2\",\"3\","
        "3\n\"4\",\"3\",\"2\",1\n"),
       ",0,1\n0,1,2\n1,2,1\n2,2,3\n3,2,3\n4,2,3\n5,3,2\n",
       "\"V1\" \"V2\"\n\"1\" 1 2\n\"2\" 2 1\n\"3\" 2 3\n\"4\" 2 3\n\"5\" 2 3\n\"6\" 3 2\n",
       "0,1,2\n1,2,1.0\n2,1,1.0\n2,3,3.0\n3,2,1.0\n", "weight,u,v\n1,1,2\n1,2,1\n3,2,3\n1,3,2\n",
       "# weight from to\n1 1 2\n1 2 1\n3 2 3\n1 3 2\n",
       "from,to,count\n1,2,1\n2,1,1\nfrom,to,count\n2,3,3\n3,2,1\n",
       "% sym posweighted\n% 2 3 3\n1 2 1\n2 3 3\n", "% sym positive\n1 2\n2 3 2 1247658439\n3 2\n",
       "% sym dynamic\n1 2 +1 5\n1 3 +1 6\n2 3 +3 7\n1 3 -1 8\n",
       "# Undirected graph: trio.txt\n# FromNodeId\tToNodeId\n1\t2\n2\t3\n2\t3\n3\t2\n",
       "1 2 1082040961\n2 1 1082155839\n2 3 1082414391\n2 3 1082439619\n2 3 1082439756\n3 2 1082440403\n",
       "1,2,4,1289241911.7\n2,1,2,1289241941.5\n2,3,2,1289243140.3\n2,3,4,1289245277.4\n3,2,1,1289254254.4\n",
       "#make.py\n# GMT Mon Mar  1 10:00:00 2021\n# \n1 2\n2 1 3 3 3\n3 2\n"},
      {{"1>2", 1}, {"2>1", 0.25}, {"2>3", 0.75}, {"3>2", 1}});
}

TEST(ChainFile, FollowsWhatAHeaderDeclares) {
  expect_links({"# Undirected graph\n1 2\n2 3\n", "Undirected graph\n1 2\n2 3\n",
                "# directed: false\nfrom,to\n1,2\n2,3\n", "% sym unweighted\n1 2\n2 3\n"},
               {{"1>2", 1}, {"2>1", 0.5}, {"2>3", 0.5}, {"3>2", 1}});
  expect_links(
      {"# Directed graph (each unordered pair of nodes is saved once)\n# FromNodeId ToNodeId\n1 2\n2 3\n",
       "% asym unweighted\n1 2\n2 3\n"},
      {{"1>2", 1}, {"2>3", 1}});
  expect_links({"# The walk on an undirected graph\n0.75,0.25\n1,0\n"},
               {{"1>1", 0.75}, {"1>2", 0.25}, {"2>1", 1}});
  expect_links(
      {"% bip unweighted\n1 1\n2 1\n"},
      {{"left 1>right 1", 1}, {"left 2>right 1", 1}, {"right 1>left 1", 0.5}, {"right 1>left 2", 0.5}});
  EXPECT_THAT(read("% asym unweighted\n% 1 3 3\n3 1\n").names, ElementsAre("1", "2", "3"));
  EXPECT_THAT(read("# Nodes: 9 Edges: 9\n1 2\n2 3\n3 1\n").notes,
              Contains(HasSubstr("declares 9 edges, but has 3")));
  EXPECT_THAT(read("a b {}\nb c {}\n").notes, Contains(HasSubstr("add --undirected")));
  expect_refusal("% asym multisigned\n1 2 1\n1 2 -1\n2 1 1\n", "signed");
  expect_refusal("% sym unweighted\n% 1 900000000 900000000\n1 2\n", "up to 20000000 states");
  expect_refusal("# FromNodeId ToNodeId Relationship\n1 2 1\n2 1 2\n",
                 "'Relationship' may or may not hold weights");
  expect_refusal("#make.py\n# GMT Mon Mar  1 10:00:00 2021\n# \n0 1\n1 {}\n1 0\n", "multiline");
  expect_refusal("*Vertices 2\n*Edges\n1 2\n", "Pajek");
  std::string timed;
  for (int i = 0; i < 40; ++i) timed += fmt::format("{} {} {}\n", i % 3, i % 5, 70 * i);
  expect_refusal(timed, "times or weights");
}

TEST(ChainFile, TellsMarkedNamesFromComments) {
  expect_links({"from,to\n#a,b\nb,#a\n", "# links\n#a b\nb #a\n", "#from,to\n\"#a\",b\nb,\"#a\"\n",
                ",#a,b\n#a,0,1\nb,1,0\n", "#a,0,1\nb,1,0\n", "#a b {}\nb #a {}\n"},
               {{"#a>b", 1}, {"b>#a", 1}});
  expect_links({"%a,#b\n#b,%a\n", "%a #b\n%a 0 1\n#b 1 0\n"}, {{"%a>#b", 1}, {"#b>%a", 1}});
  expect_links({"#a,b\nb,c\nc,b\n", "from,to\nb,c\n#a,b\nc,b\n"}, {{"#a>b", 1}, {"b>c", 1}, {"c>b", 1}});
  expect_links({"#my graph\nb c\nc b\n", "b,c\n#b,b\nc,b\n", "b c\n# x c\nc b\n"}, {{"b>c", 1}, {"c>b", 1}});
  expect_links({"#nodes 2\n5 6\n6 5\n#6 6\n5 6\n"}, {{"5>6", 1}, {"6>5", 1}});
  expect_refusal("b c\n#x y\nc b\n", "may be a comment or a link");
}

TEST(ChainFile, TellsAHeaderFromALink) {
  expect_links({"node1,node2\nOslo,Rome\nRome,Oslo\n", "Gene A,Gene B\nOslo,Rome\nRome,Oslo\n",
                "u v\nOslo Rome\nRome Oslo\n", "0,1\nOslo,Rome\nRome,Oslo\n",
                "follower\tfollowee\nOslo\tRome\nRome\tOslo\n"},
               {{"Oslo>Rome", 1}, {"Rome>Oslo", 1}});
  expect_links({"node2,node1\nb,a\nc,b\n", "node1,node2,remark\na,b,new\nb,c,old\n"},
               {{"a>b", 1}, {"b>c", 1}});
  expect_links({"node1,node2\nnode3,node4\n"}, {{"node1>node2", 1}, {"node3>node4", 1}});
  expect_links({"x,y\na,b\n"}, {{"x>y", 1}, {"a>b", 1}});
  expect_links({"a,b\nb,c\nc,1\n1,2\n2,3\n3,a\n", "a,b\nb,c\n3,a\nc,1\n1,2\n2,3\n"},
               {{"a>b", 1}, {"b>c", 1}, {"c>1", 1}, {"1>2", 1}, {"2>3", 1}, {"3>a", 1}});
  expect_links({"source,a\nsource,target\na,target\n"},
               {{"source>a", 0.5}, {"source>target", 0.5}, {"a>target", 1}});
  expect_refusal("home,away\nOslo,Rome\nRome,Oslo\n", "may be a header or a link");
  expect_refusal("0,1\n0,1\n1,2\n2,0\n2,1\n", "may be a header or a link");
}

TEST(ChainFile, KnowsAHeaderOfNumbers) {
  expect_links({"10,20\n0.25,0.75\n1.0,0.0\n", ",20,10\n10,0.75,0.25\n20,0,1\n"},
               {{"10>10", 0.25}, {"10>20", 0.75}, {"20>10", 1}});
  expect_links({"1,2\n1,3\n2,3\n"}, {{"1>2", 0.5}, {"1>3", 0.5}, {"2>3", 1}});
}

TEST(ChainFile, NeverPairsARowWithAnotherStatesColumn) {
  expect_refusal("row_0,1,2,3\n1,22,19,20\n2,18,26,22\n3,22,20,30\n4,0,1,0\n", "'4' has no column");
  expect_refusal("row_0,1,2\n1,44,52\n2,51,52\n3,1,0\n", "'3' has no column");
  expect_refusal("row_0,1,2,3\n1,0.5,0.25,0.25\n2,0,0.5,0.5\n", "'3' has no row");
  expect_refusal("row_0,a,b,end\na,1,2,0\nb,2,1,1\nstart,0,1,0\n", "'end' has no row");
  expect_links({",a,b.c\na,0.25,0.75\nb c,1,0\n", ",to a,to b\na,0.25,0.75\nb c,1,0\n"},
               {{"a>a", 0.25}, {"a>b c", 0.75}, {"b c>a", 1}});
}

TEST(ChainFile, TakesNoSmallMatrixForLinks) {
  expect_refusal("0,1,2\n5,3,2\n1,6,3\n2,2,7\n", "may be the header of a matrix");
  expect_refusal("0,1\n8,2\n4,6\n", "may be the header of a matrix");
  expect_refusal("  (0, 1)\t1.0\n  (1, 0)\t1.0\n  (1, 2)\t3.0\n", "mmwrite");
  expect_links({"0,1,2\n0.0,2.0,0.0\n0.0,0.0,3.0\n1.0,0.0,0.0\n", "0,1\n1,2\n2,0\n",
                "next,current,n\n1,0,8\n2,1,2\n0,2,4\n0,2,1\n"},
               {{"0>1", 1}, {"1>2", 1}, {"2>0", 1}});
}

TEST(ChainFile, NotesNodesThatAreSpeltNearlyAlike) {
  EXPECT_THAT(read("from,to\nOslo,Rome\nRome,oslo.\n").notes,
              Contains(HasSubstr("'Oslo' and 'oslo.' are read as two")));
  EXPECT_THAT(read("from,to\nOslo,Rome\nRome,Oslo\n").notes, ::testing::IsEmpty());
}

TEST(ChainFile, KeepsTheZerosOfAName) {
  EXPECT_THAT(read("from,to\n2,007\n007,7\n7,2\n").names, ElementsAre("2", "007", "7"));
  EXPECT_THAT(read("from to weight\n2 0 1e+00\n0 2 1e+00\n").names, ElementsAre("0", "2"));
}

TEST(ChainFile, GivesOneGraphInEveryDialect) {
  EXPECT_TRUE(rc::check([] {
    const auto names = *rc::gen::element<std::vector<std::string>>(
        std::vector<std::string>{"1", "2", "3", "4"}, std::vector<std::string>{"01", "1", "001", "10"},
        std::vector<std::string>{"#a", "%b", "c", "#d"}, std::vector<std::string>{"a", "7", "b", "c"});
    std::vector<std::tuple<std::string, std::string, int>> edges;
    for (int i = 0; i < 8; ++i)
      edges.emplace_back(names[i % 4], names[i < 4 ? (i + 1) % 4 : *rc::gen::inRange(0, 4)],
                         *rc::gen::inRange(2, 9));
    Links expected;
    std::map<std::string, double> sums;
    for (const auto& [from, to, weight] : edges) {
      expected[fmt::format("{}>{}", from, to)] += weight;
      sums[from] += weight;
    }
    for (auto& [link, weight] : expected) weight /= sums[link.substr(0, link.find('>'))];
    const auto [header, row] = *rc::gen::element<std::pair<const char*, const char*>>(
        std::pair{"", "{1} {2} {3}\n"}, std::pair{"", "{1} {2} {{'weight': {3}}}\n"},
        std::pair{",source,target,weight\n", "{0},{1},{2},{3}\r\n"},
        std::pair{"\"from\" \"to\" \"weight\"\n", "\"{0}\" \"{1}\" \"{2}\" {3}\n"},
        std::pair{"# Directed graph\n# from\tto\tweight\n", "{1}\t{2}\t{3}\n"});
    std::string text = header;
    for (int number = 0; const auto& [from, to, weight] : edges)
      text += fmt::format(fmt::runtime(row), ++number, from, to, weight);
    RC_LOG(text);
    RC_ASSERT(links_of(read(text)) == expected);
  }));
}

}  // namespace
}  // namespace mixwell
