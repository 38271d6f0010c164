#include "verification/report/text/latex.h"

#include <gmock/gmock.h>

#include <boost/locale/encoding_utf.hpp>

#include "verification/report/testing.h"
#include "verification/report/text/text.h"

namespace mixwell::report {
namespace {

TEST(Latex, SetsAccentsScriptsAndAlphabetsAsMaths) {
  EXPECT_EQ(latex::escape("θ̂ₙ⁻¹"), R"(${\hat{\theta}}_{n}^{-1}$)");
  EXPECT_EQ(latex::escape("x₁₂"), "x$_{12}$");
  EXPECT_EQ(latex::escape("𝒩𝜃𝟙"), R"($\mathcal{N}$$\theta$$\mathbf{1}$)");
  EXPECT_EQ(latex::escape("é--$"), R"(é-{}-\$)");
  EXPECT_THAT(latex::escape("中"), ::testing::HasSubstr("[U+4E2D]"));
}

TEST(Latex, EveryCharacterCompiles) {
  if (std::system("command -v pdflatex >/dev/null") != 0) GTEST_SKIP() << "pdflatex is not installed";
  std::string text = "\\documentclass{article}\\begin{document}\n";
  for (const auto& [first, last] : {std::pair(0x20, 0x52F),
                                    {0x1D00, 0x2BFF},
                                    {0x3000, 0x301F},
                                    {0xFB00, 0xFB06},
                                    {0xFE00, 0xFEFF},
                                    {0x1D400, 0x1D7FF}}) {
    for (char32_t code = first; code <= static_cast<char32_t>(last); ++code) {
      // Alone, after a letter, under an accent and with scripts.
      const std::u32string cell{code, U'a', code, U'\u0302', U'₁', code, U'²'};
      text += "\\begin{tabular}{l}x\\\\" + latex::escape(boost::locale::conv::utf_to_utf<char>(cell)) +
              "\\end{tabular}\n\n";
    }
  }
  const testing::Scratch scratch;
  scratch.write("all.tex", text + "\\end{document}\n");
  const std::string command = "cd " + shell_word(scratch.path()) +
                              " && pdflatex -draftmode -interaction=nonstopmode all.tex 2>&1 | grep -a -A3 "
                              "'^!' >errors; test -f all.aux";
  ASSERT_EQ(std::system(command.c_str()), 0);
  EXPECT_EQ(testing::read_file(scratch.path("errors")), "");
}

}  // namespace
}  // namespace mixwell::report
