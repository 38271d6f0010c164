// An author's text with maths, as every output shows it.

#include "verification/fuzz/fuzz.h"
#include "verification/report/plot/canvas/lettering.h"
#include "verification/report/site/article.h"
#include "verification/report/text/latex.h"
#include "verification/report/text/markdown.h"
#include "verification/report/text/maths.h"

void mixwell::fuzz::try_input(const std::string& bytes) {
  using namespace report;
  std::ignore = maths::as_unicode(bytes);
  require(latex::with_maths(bytes).find('\n') == std::string::npos, "LaTeX's line is broken");
  require(markdown::with_maths(bytes).find('\n') == std::string::npos, "Markdown's line is broken");
  const Lettering lettering{.has_maths = true};
  std::vector<Inscription> lines = lettering.lines(bytes, 300);
  lines.push_back(lettering.line(bytes, 12));
  for (const Inscription& line : lines) {
    require(line.quoted.find_first_of("\"`@\n", 1) == line.quoted.size() - 1,
            "Gnuplot would read more than a string");
  }
  std::ignore = markdown::images_in(bytes);
  const site::Readdress same = [](const std::string& address) { return address; };
  std::ignore = site::article_of(bytes, {same, same, same});
}
