// Marks, sentences and quotes. cli/notes_test.cpp has whole runs.

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <ctime>

#include "mixwell/error.h"
#include "verification/report/notes/contents.h"
#include "verification/report/notes/quotes.h"

namespace mixwell::report {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::string marks_round(const std::string& name, const std::string& content = "0") {
  return "<!-- mixwell: " + name + " -->" + content + "<!-- /mixwell -->";
}

std::vector<std::string> names_marked(const std::string& path, const std::string& text) {
  const NotesFile notes(path, text);
  std::vector<std::string> names;
  for (const Mark& each : notes.marks()) {
    if (each.form != Mark::Form::indented) names.push_back(each.name);
  }
  return names;
}

TEST(Marks, InMarkdownsCodeAreExamples) {
  const std::string no = marks_round("no");
  EXPECT_THAT(
      names_marked("n.md", "```\n" + no + "\n```\n" + marks_round("a") + "\n\n~~~~ r\n~~~\n" + no +
                               "\n~~~~\n`" + no + "` and ``x ` " + no + "``\n\n    " + no + "\n\n> ```\n> " +
                               no + "\n> ```\n\n1. item\n\n    goes on " + marks_round("b") +
                               "\n- a stray `\n- " + "c " + marks_round("c") + "\n- another `\n\n`<!--` x " +
                               marks_round("d") + " \\<!-- mixwell: no -->\n```\n<!-- mixwell: no -->"),
      ElementsAre("a", "b", "c", "d"));
  EXPECT_THAT(names_marked("n.txt", "    " + marks_round("a")), ElementsAre("a"));
  EXPECT_THAT(names_marked("N.MD", "<!--MixWell:a-->1<!--/mixwell--> <!-- mixwell wrote this -->"),
              ElementsAre("a"));
  EXPECT_THAT(names_marked("n.qmd", "{{< var a >}} {{{< var no >}}} {{< meta b >}} {{< video no >}}"),
              ElementsAre("a", "b"));
}

TEST(Marks, InLatexAreCommentsAndMacros) {
  EXPECT_THAT(names_marked("n.tex", R"(\newcommand{\v}[1]{\mixwell{#1}} 5\% \mixwell{a} % \mixwell{no}
\verb|\mixwell{no}| \\% mixwell: b
% /mixwell
\begin{verbatim}
% mixwell: no
\end{verbatim}
%% <!-- mixwell: c -->
% <!-- /mixwell -->
\mixwellx{no})"),
              ElementsAre("a", "b", "c"));
}

TEST(Marks, ThatDoNotPairUpAreRefusedWithTheirLine) {
  for (const auto& each : std::vector<std::array<std::string, 3>>{
           {"n.md", "\n<!-- mixwell: a -->1", "n.md:2: the mark for 'a' is never closed"},
           {"n.md", "<!-- mixwell: a -->1\r\n" + marks_round("b"),
            "n.md:1: the mark for 'a' is never closed"},
           {"n.md", "x\r\n\r\n<!-- mixwell a -->1<!-- /mixwell -->",
            "n.md:3: <!-- /mixwell --> closes no mark"},
           {"n.md", "<!-- mixwell: a 1 <!-- /mixwell -->", "n.md:1: this mark's comment does not end"},
           {"n.md", marks_round(""), "names nothing"},
           {"n.tex", "% mixwell: a\n", "put % /mixwell after"},
           {"n.tex", marks_round("a"), "LaTeX would print this mark"},
           {"n.md", std::string("\xFF\xFE<\0", 4), "UTF-8"},
           {"n.ipynb", "{}", "cannot be JSON"}}) {
    EXPECT_THAT([&] { return NotesFile(each[0], each[1]); }, ThrowsMessage<Error>(HasSubstr(each[2])));
  }
}

TEST(Contents, StayInTheListOrQuotationOfTheirMark) {
  const Table table{.columns = {"a"}, .rows = {{{1, 1, 1}}}};
  const NotesFile notes("n.md", "> 1. " + marks_round("t") + "\r\n");
  EXPECT_EQ(content_for(table, notes.marks().at(0), notes),
            "\r\n>\r\n>    | a |\r\n>    | --: |\r\n>    | 1 |\r\n>\r\n>    ");
}

TEST(Contents, KeepTheAuthorsSpacingAndOptions) {
  const auto renewed = [](const std::string& path, const std::string& text, bool is_figure = false) {
    const NotesFile notes(path, text);
    return is_figure ? content_for("a b/f.x", "F", notes.marks().at(0), notes)
                     : content_for(NamedValue{.texts = {"-2e-7"}}, notes.marks().at(0), notes);
  };
  EXPECT_EQ(renewed("n.md", marks_round("v", " 1 ")), " -2e-7 ");
  EXPECT_EQ(renewed("n.md", marks_round("v", "\n1\n")), "\n-2e-7\n");
  EXPECT_EQ(renewed("n.tex", "% mixwell: v\n1% /mixwell"), "\n{\\ensuremath{-2\\times10^{-7}}}");
  EXPECT_EQ(renewed("n.qmd", "x " + marks_round("f", "![](o.svg){#fig-f}"), true), "![F](a%20b/f.x){#fig-f}");
  EXPECT_EQ(renewed("n.tex", "% mixwell: f\n\\includegraphics[scale=2]{o}\n% /mixwell", true),
            "\n\\includegraphics[scale=2]{a b/f.x}\n");
  EXPECT_THAT([&] { return renewed("n.md", marks_round("v", "1 and\n\nmore")); },
              ThrowsMessage<Error>(HasSubstr("would be lost")));
}

/// Each sentence, after a ○ if it has a number or formula.
std::vector<std::string> sentences_in(const std::string& path, const std::string& text) {
  std::vector<std::string> sentences;
  for (const ProseBlock& block : prose_of(NotesFile(path, text), {})) {
    for (const Sentence& each : block.sentences) {
      if (block.kind != ProseBlock::Kind::code)
        sentences.push_back((each.has_number_or_formula ? "○" : "") + each.text);
    }
  }
  return sentences;
}

TEST(Prose, OfMarkdownLosesItsMarkup) {
  EXPECT_THAT(sentences_in("n.md",
                           "---\ndate: 2020\n---\n# A *title*\nSee [this](http://a/1), e.g. The $x$ of x1 "
                           "<!-- 3 -->here. It\nis **0.5**! So $$a_b * c$$\n"
                           "holds.\n\n```\n4\n```\n1. It costs $5 or $6\n2. Done"),
              ElementsAre("A title", "See this, e.g. The $x$ of x1 here.", "○It is 0.5!",
                          "○So $a_b * c$ holds.", "○It costs \\$5 or \\$6", "Done"));
}

TEST(Prose, HasNoNumberInACrossReferenceAndEndsWithTheDocument) {
  EXPECT_THAT(sentences_in("n.tex", "See (Section 2.1). Table 3 has 4.\\end{document} Old 5."),
              ElementsAre("See (Section 2.1).", "○Table 3 has 4."));
}

TEST(Marks, AreFoundInAHugeParagraphAndInAFootnote) {
  // Quadratic work would take minutes.
  std::string text = "A[^n]\n\n[^n]: Note\n\n    on " + marks_round("a") + "\n\n";
  for (int i = 0; i < 60'000; ++i) text += "x *a* [l](x) ";
  const std::clock_t start = std::clock();
  EXPECT_THAT(names_marked("n.md", text + marks_round("b")), ElementsAre("a", "b"));
  EXPECT_LT(std::clock() - start, 5 * CLOCKS_PER_SEC);
}

TEST(Prose, OfLatexLosesItsMarkup) {
  EXPECT_THAT(sentences_in("n.tex",
                           "\\usepackage[11pt]{a}\\begin{document}\n\\section{One}\\label{s:1}\nSee~\\cite[p."
                           " 3]{a20} \\emph{this}% 7\n"
                           "% 8\n, and \\(\\pi\\). Then 5\\% go.\n\\begin{equation} a = b. \\label{e} "
                           "\\end{equation}\n\\end{document}"),
              ElementsAre("One", "See this, and $\\pi$.", "○Then 5% go.", "○$a = b.$"));
}

std::size_t times_quoted(const std::string& path, const std::string& text, const std::string& quote) {
  const NotesFile notes(path, text);
  const auto blocks = prose_of(notes, {});
  return QuoteFinder(blocks, notes.dialect()).find(quote).size();
}

TEST(Quotes, IgnoreLayoutButNoNumberOrSign) {
  const std::string text =
      "> The *walk’s* rate\r\n> is 0.44, and $x = -1$ for Metropolis–Hastings. <!-- old words -->\n\n```\nin "
      "code\n```";
  for (const char* quote : {"the walk's rate is 0.44", "*walk’s* rate", "x=-1", "Metropolis--Hastings"})
    EXPECT_EQ(times_quoted("n.md", text, quote), 1) << quote;
  for (const char* quote : {"is 0.4", "44", "alk", "x = 1", "x < -1", "old words", "in code", "rate was"})
    EXPECT_EQ(times_quoted("n.md", text, quote), 0) << quote;
  for (const char* quote : {"a \\emph{fast} walk", "a fast walk", "x \\le 3"})
    EXPECT_EQ(times_quoted("n.tex", "A~\\emph{fast} walk has $x \\le 3$.", quote), 1) << quote;
}

TEST(Quotes, AreCountedWithoutOverlapWhereverTheirRarestWordStands) {
  const std::string text = "Rare go go go go go. Go rare go. Go last";
  for (const auto& [quote, times] : std::vector<std::pair<std::string, std::size_t>>{
           {"go go", 4}, {"go rare", 1}, {"rare go", 2}, {"go go last", 1}, {"last go", 0}, {"go absent", 0}})
    EXPECT_EQ(times_quoted("n.md", text, quote), times) << quote;
}

TEST(Quotes, FailOnceTheirNumberOrFormulaIsEdited) {
  for (const auto& [quote, before, after] : std::vector<std::array<std::string, 3>>{
           {"is 1", "It is 1, or 100.", "It is 1/2."},
           {"is 4", "It is $4$ times that.", "It is $4 \\times 10^{-3}$."},
           {"is 4", "It is 4 ± 1.", "It is $4^2$."},
           {"is 4", "It is **4**.", "It is 4 %."},
           {"is 1", "It is&nbsp;1.", "It is $1{,}5$."},
           {"is 1", "It is 1 in 1000.", "It is $1\\,000$."},
           {"is 1", "It is $1$ - or so.", "It is $1 - p$."},
           {"is 2", "It is $2 \\pm 1$.", "It is $2\\pi$."},
           {"is 2", "It is $2$ (or so).", "It is $2 (1 - p)$."},
           {"is 2", "It is $2$!", "It is $2!$."},
           {"is 5", "It is ...5", "It is .5."},
           {"5 steps", "So - 5 steps.", "So −5 steps."},
           {"5 steps", "So n = 5 steps.", "So $10^{5}$ steps."},
           {"1 1", "So 2/1 1 1.", "So 2/1 1."},
           {"p = 1", "So $p=1$.", "So p != 1."},
           {"p = 1", "So p =1.", "So $p = - 1$."},
           {"is (1-p)/2", "It is $(1 - p) / 2$.", "It is $1-p/2$."},
           {"is x-like", "It is $x$-like.", "It is $-x$-like."},
           {"is 4", "It is ~~3~~ 4.", "It is ~~4~~ 5."},
           {"is 4", "It is <del>3</del> 4.", "It is <del>4</del> 5."}}) {
    EXPECT_EQ(times_quoted("n.md", before, quote), 1) << before;
    EXPECT_EQ(times_quoted("n.md", after, quote), 0) << after;
  }
  const std::string latex =
      "\\let\\ifa\\iffalse\nA is 1.\n\\iffalse\nB is \\fill 2.\n\\else\nB is \\sout{3} 4.\n\\fi";
  for (const char* quote : {"A is 1", "B is 4"}) EXPECT_EQ(times_quoted("n.tex", latex, quote), 1) << quote;
  for (const char* quote : {"2", "3"}) EXPECT_EQ(times_quoted("n.tex", latex, quote), 0) << quote;
}

TEST(Marks, AreRefusedIfMisspelt) {
  EXPECT_ANY_THROW(names_marked("n.md", "x <!-- mixwel: a -->1<!-- /mixwel -->"));
  EXPECT_THAT(names_marked("n.md", "x <!-- Maxwell: a -->1<!-- /section -->"), ElementsAre());
}

TEST(Marks, MayHaveThreeDashesOrASpaceBeforeTheirBrace) {
  EXPECT_THAT(names_marked("n.md", "x <!--- mixwell: a-b --->1<!--- /mixwell --->"), ElementsAre("a-b"));
  EXPECT_THAT(names_marked("n.tex", "\\mixwell {a}\n\\iffalse\\mixwell{b}\\fi\\mixwell"),
              ElementsAre("a", "b"));
}

TEST(Contents, NeverReplaceACaptionOrASectionOfTheAuthors) {
  const auto renew = [](const std::string& path, const std::string& old) {
    const NotesFile notes(path,
                          path == "n.tex" ? "% mixwell: f\n" + old + "\n% /mixwell" : marks_round("f", old));
    return content_for("f.x", "F", notes.marks().at(0), notes) +
           content_for(Table{.columns = {"a"}, .rows = {{{1, 1, 1}}}}, notes.marks().at(0), notes);
  };
  for (const auto& each :
       std::vector<std::array<std::string, 2>>{{"n.md", "\n## Next\n"},
                                               {"n.md", "\r\nOne.\r\n\r\nTwo.\r\n"},
                                               {"n.qmd", "\n| a |\n\n: Mine {#tbl-a}\n"},
                                               {"n.tex", "\\includegraphics{o}\\caption{Mine}"},
                                               {"n.tex", "\\subsection{Next}"},
                                               {"n.tex", "One.\n\nTwo."}})
    EXPECT_THAT([&] { return renew(each[0], each[1]); }, ThrowsMessage<Error>(HasSubstr("would be lost")))
        << each[1];
  EXPECT_THAT(renew("n.md", "\nTo\ncome\n\n| a |\n\n<sub>b</sub>\n"), HasSubstr("f.x"));
  EXPECT_THAT(renew("n.tex", "\\begin{tabular}{r}\na \\\\\n\\hline\n1 \\\\\n\\end{tabular}"),
              HasSubstr("f.x"));
}

RC_GTEST_PROP(NotesOfAnyText, AreReadOrRefusedAndEachSentenceCanBeQuoted, ()) {
  const auto parts = *rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>(
      "a", "B", "1", " ", ". ", "\n", "\r\n", "\n\n", "    ", "> ", "- ", "#", "$", "$$", "`", "```", "\\",
      "\\(", "\\)", "\\verb", "\\label{", "\\begin{align}", "\\end{align}", "\\begin{document}", "{", "}",
      "%", "[", "](", ")", "*", "<", "<!--", "-->", "{{< var a >}}", "é", "\xC3", marks_round("v"),
      "\\mixwell{v}", "\n% mixwell: v\n% /mixwell"));
  std::string text;
  for (const std::string& part : parts) text += part;
  const std::string path = *rc::gen::element<std::string>("n.md", "n.qmd", "n.tex", "n.txt");
  std::optional<NotesFile> notes;
  try {
    notes.emplace(path, text);
  } catch (const Error& error) {
    RC_ASSERT(std::string(error.what()).starts_with(path + ':'));
    return;
  }
  std::map<std::size_t, std::string> shown;
  for (std::size_t i = 0; i < notes->marks().size(); ++i) shown[i] = "2";
  const auto blocks = prose_of(*notes, shown);
  const QuoteFinder finder(blocks, notes->dialect());
  for (const ProseBlock& block : blocks) {
    for (const Sentence& each : block.sentences) {
      if (block.kind != ProseBlock::Kind::code && each.text.find('B') != std::string::npos)
        RC_ASSERT(!finder.find(each.text).empty());
    }
  }
}

}  // namespace
}  // namespace mixwell::report
