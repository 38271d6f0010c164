#include "verification/report/notes/notes_file.h"

#include <cmark-gfm.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>

#include "mixwell/error.h"
#include "mixwell/spelling.h"
#include "verification/formats/text/words.h"

namespace mixwell::report {
namespace {

constexpr std::size_t nowhere = std::string::npos;
constexpr std::string_view comment_opening = "<!--";
constexpr std::string_view comment_closing = "-->";

Dialect dialect_of_notes(const std::string& path) {
  const std::map<std::string, Dialect> dialects{
      {".md", Dialect::markdown}, {".markdown", Dialect::markdown}, {".mdown", Dialect::markdown},
      {".qmd", Dialect::quarto},  {".rmd", Dialect::quarto},        {".tex", Dialect::latex},
      {".ltx", Dialect::latex},   {".latex", Dialect::latex},       {".rnw", Dialect::latex}};
  const std::string extension = boost::to_lower_copy(std::filesystem::path(path).extension().string());
  if (extension == ".ipynb" || extension.starts_with(".json"))
    fail("{}: notes cannot be JSON; give Markdown, Quarto, LaTeX or plain text", path);
  const auto found = dialects.find(extension);
  return found == dialects.end() ? Dialect::plain : found->second;
}

std::string_view without_space_around(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(space)));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

/// Many write a comment as `<!--- ... --->`.
std::string_view without_dashes_around(std::string_view comment) {
  comment.remove_prefix(std::min(comment.size(), comment.find_first_not_of('-')));
  return comment.substr(0, comment.find_last_not_of('-') + 1);
}

/// What a comment that begins a pair asks for.
std::optional<std::string> name_opened_by(std::string_view comment) {
  constexpr std::string_view word = "mixwell";
  comment = without_space_around(without_dashes_around(comment));
  if (!boost::istarts_with(comment, word)) return std::nullopt;
  comment = without_space_around(comment.substr(word.size()));
  if (!comment.starts_with(':')) return std::nullopt;
  return std::string(without_space_around(comment.substr(1)));
}

bool closes_pair(std::string_view comment) {
  comment = without_space_around(without_dashes_around(comment));
  if (!comment.starts_with('/')) return false;
  // So that a pair with the same slip at both ends is not taken for two comments.
  const std::string_view word = without_space_around(comment.substr(1));
  return boost::istarts_with(word, "mixwell") || is_misspelling(word, "mixwell");
}

/// What Markdown makes of the places where a comment could begin, and which lines are blocks of code.
struct MarkdownCode {
  std::map<std::size_t, bool> is_indented;                 // by the offset of each such place that is in code
  std::vector<std::pair<std::size_t, std::size_t>> lines;  // the first and the last of each block
};

/// They do not decide what is code, and cmark takes quadratic time over a paragraph with many links and
/// emphases. A footnote's sign stays, since its indented lines are not code.
void remove_links(std::string& text) {
  for (std::size_t at = 0; (at = text.find('[', at)) != nowhere; ++at) {
    if (text[at + 1] != '^') text[at] = '(';
  }
}

/// cmark's columns are not reliable within a line, so each place is labelled, and looked for in what is code.
MarkdownCode code_in_markdown(std::string_view text) {
  constexpr std::string_view label = "<!--mixwellplace";
  std::string labelled;
  std::size_t copied = 0;
  for (std::size_t at = 0; (at = text.find(comment_opening, at)) != nowhere;
       copied = at += comment_opening.size())
    labelled += fmt::format("{}{}{}x", text.substr(copied, at - copied), label, at);
  labelled += text.substr(copied);
  remove_links(labelled);
  const std::unique_ptr<cmark_node, void (*)(cmark_node*)> root(
      cmark_parse_document(labelled.data(), labelled.size(), CMARK_OPT_FOOTNOTES), cmark_node_free);
  const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> walk(cmark_iter_new(root.get()), cmark_iter_free);
  MarkdownCode code;
  while (cmark_iter_next(walk.get()) != CMARK_EVENT_DONE) {
    cmark_node* node = cmark_iter_get_node(walk.get());
    const bool is_block = cmark_node_get_type(node) == CMARK_NODE_CODE_BLOCK;
    if (!is_block && cmark_node_get_type(node) != CMARK_NODE_CODE) continue;
    if (is_block) code.lines.emplace_back(cmark_node_get_start_line(node), cmark_node_get_end_line(node));
    int length = 0;
    int offset = 0;
    char fence = 0;
    const bool is_indented = is_block && cmark_node_get_fenced(node, &length, &offset, &fence) == 0;
    const std::string_view literal = cmark_node_get_literal(node);
    for (std::size_t at = 0; (at = literal.find(label, at)) != nowhere;)
      code.is_indented[std::strtoull(literal.data() + (at += label.size()), nullptr, 10)] = is_indented;
  }
  std::ranges::sort(code.lines);  // footnotes come last
  return code;
}

}  // namespace

class NotesFile::Scanner {
 public:
  explicit Scanner(NotesFile& file) : file_(file), text_(file.text_) {}

  void scan() {
    if (file_.dialect_ == Dialect::latex) {
      scan_latex();
    } else {
      scan_comments();
    }
    if (open_) refuse_open_mark();
    if (file_.dialect_ == Dialect::quarto) scan_variables();
    std::ranges::sort(file_.marks_, {}, [](const Mark& each) { return each.whole.begin; });
    std::ranges::sort(file_.hidden_, {}, &Stretch::begin);
  }

 private:
  [[nodiscard]] bool is_at(std::size_t at, std::string_view word) const {
    return text_.substr(at).starts_with(word);
  }
  [[nodiscard]] std::size_t after(std::string_view word, std::size_t from) const {
    const std::size_t at = text_.find(word, from);
    return at == nowhere ? text_.size() : at + word.size();
  }
  [[nodiscard]] std::size_t end_of_line(std::size_t from) const {
    return std::min(text_.find_first_of("\r\n", from), text_.size());
  }
  [[nodiscard]] const char* closing_mark() const {
    return file_.dialect_ == Dialect::latex ? "% /mixwell" : "<!-- /mixwell -->";
  }

  [[noreturn]] void refuse_open_mark() const {
    fail("{}: the mark for {} is never closed; put {} after what it should renew",
         file_.place_of(open_.value().whole.begin), excerpt(open_.value().name), closing_mark());
  }

  void add_comment(Stretch whole, std::string_view words) {
    if (auto name = name_opened_by(words)) {
      if (open_) refuse_open_mark();
      if (name->empty())
        fail("{}: this mark names nothing; add a name after 'mixwell:'", file_.place_of(whole.begin));
      open_ = {Mark::Form::pair, std::move(*name), whole};
    } else if (closes_pair(words)) {
      if (!open_) {
        fail("{}: {} closes no mark; begin one with 'mixwell: NAME' in a comment before it, or remove it",
             file_.place_of(whole.begin), closing_mark());
      }
      file_.marks_.push_back(
          {Mark::Form::pair, open_->name, {open_->whole.begin, whole.end}, {open_->whole.end, whole.begin}});
      open_.reset();
    } else if (!open_) {
      file_.hidden_.push_back(whole);
    }
  }

  void hide_front_matter() {
    const std::size_t start = file_.line_starts_[0];
    if (text_.substr(start, end_of_line(start) - start) != "---") return;
    if (const std::size_t last = text_.find("\n---", start); last != nowhere)
      file_.hidden_.push_back({start, end_of_line(last + 1)});
  }

  void scan_comments() {
    MarkdownCode found;
    if (file_.dialect_ != Dialect::plain) {
      found = code_in_markdown(text_);
      hide_front_matter();
    }
    const std::vector<std::size_t>& starts = file_.line_starts_;
    const auto start_of = [&](std::size_t index) {
      return index < starts.size() ? starts[index] : text_.size();
    };
    for (const auto& [first, last] : found.lines)
      file_.code_.push_back({start_of(first - 1), start_of(last)});

    bool can_close = true;  // so that the end is not looked for again and again
    for (std::size_t at = 0; (at = text_.find(comment_opening, at)) != nowhere;) {
      const std::size_t inside = at + comment_opening.size();
      const auto in_code = found.is_indented.find(at);
      if (in_code != found.is_indented.end() || (at > 0 && text_[at - 1] == '\\')) {
        if (in_code != found.is_indented.end() && in_code->second) add_indented(at);
        at = inside;
        continue;
      }
      const std::size_t close = can_close ? text_.find(comment_closing, inside) : nowhere;
      can_close = close != nowhere;
      const std::string_view words = text_.substr(inside, close - inside);
      if (name_opened_by(words.substr(0, longest_name)) &&
          (!can_close || words.find(comment_opening) != nowhere))
        fail("{}: this mark's comment does not end; add --> after its name", file_.place_of(at));
      if (can_close) add_comment({at, close + comment_closing.size()}, words);
      at = can_close ? close + comment_closing.size() : inside;
    }
  }

  void add_indented(std::size_t at) {
    const std::string_view rest = text_.substr(at + comment_opening.size(), 2 * longest_name);
    if (auto name = name_opened_by(rest.substr(0, rest.find(comment_closing))))
      file_.marks_.push_back({Mark::Form::indented, std::move(*name), {at, at}});
  }

  void scan_variables() {
    const auto holds = [](const std::vector<Stretch>& parts, std::size_t at) {
      const auto next = std::ranges::upper_bound(parts, at, {}, &Stretch::begin);
      return next != parts.begin() && at < std::prev(next)->end;
    };
    for (std::size_t at = 0; (at = text_.find("{{<", at)) != nowhere; ++at) {
      const std::string_view rest = text_.substr(at + 3, 2 * longest_name);
      const std::size_t close = rest.find(">}}");
      const std::string_view words = without_space_around(rest.substr(0, close));
      // A third brace shows the shortcode as it is written.
      if (close == nowhere || (at > 0 && text_[at - 1] == '{') || holds(file_.code_, at) ||
          holds(file_.hidden_, at))
        continue;
      if (words.starts_with("var ") || words.starts_with("meta ")) {
        file_.marks_.push_back({Mark::Form::variable,
                                std::string(without_space_around(words.substr(words.find(' ')))),
                                {at, at + 3 + close + 3}});
      }
    }
  }

  void scan_latex() {
    for (std::size_t at = 0; (at = text_.find_first_of("\\%<", at)) != nowhere;) {
      if (text_[at] == '\\') {
        at = scan_command(at);
      } else if (text_[at] == '%') {
        at = scan_latex_comment(at);
      } else if (is_at(at, comment_opening) &&
                 name_opened_by(text_.substr(at + comment_opening.size(), longest_name))) {
        fail(
            "{}: LaTeX would print this mark; write \\mixwell{{NAME}} for a value, or else the lines "
            "'% mixwell: NAME' and '% /mixwell'",
            file_.place_of(at));
      } else {
        ++at;
      }
    }
  }

  std::size_t scan_latex_comment(std::size_t at) {
    const std::size_t end = end_of_line(at);
    std::string_view words = text_.substr(at, end - at);
    words = without_space_around(words.substr(std::min(words.size(), words.find_first_not_of('%'))));
    if (words.starts_with(comment_opening) && words.substr(comment_opening.size()).ends_with(comment_closing))
      words = words.substr(comment_opening.size(),
                           words.size() - comment_opening.size() - comment_closing.size());
    add_comment({at, end}, words);
    return end;
  }

  /// Its marks are still renewed, as this does not follow TeX's conditions far enough to be sure of them.
  void hide_false_branch(std::size_t at) {
    const std::size_t last = text_.substr(0, at).find_last_not_of(" \t");
    if (at < branch_end_ || (last != nowhere && text_[last] != '\n')) return;  // as in \let\ifdraft\iffalse
    for (branch_end_ = at; (branch_end_ = text_.find('\\', branch_end_ + 1)) != nowhere;) {
      const std::string_view command = command_at(branch_end_);
      if (command == "fi" || command == "else") return file_.hidden_.push_back({at, branch_end_});
    }
  }

  /// The letters after a backslash.
  [[nodiscard]] std::string_view command_at(std::size_t at) const {
    const std::string_view rest = text_.substr(at + 1);
    return rest.substr(0, rest.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"));
  }

  /// Returns where to go on.
  std::size_t scan_command(std::size_t at) {
    constexpr std::array as_written{"verbatim", "verbatim*", "Verbatim", "lstlisting", "minted", "comment"};
    const std::string_view command = command_at(at);
    const std::size_t end = at + 1 + command.size();
    if (command.empty()) return at + 2;
    if (command == "verb" || command == "lstinline") {
      const std::size_t opening = end + (is_at(end, "*") ? 1 : 0);
      if (opening >= text_.size()) return opening;
      const std::array ends{text_[opening] == '{' ? '}' : text_[opening], '\n'};
      return std::min(text_.find_first_of(ends.data(), opening + 1, ends.size()), text_.size() - 1) + 1;
    }
    if (is_at(at, "\\end{document}")) return file_.hidden_.emplace_back(Stretch{at, text_.size()}).end;
    if (command == "iffalse") hide_false_branch(at);
    if (command != "mixwell" && command != "begin") return end;
    const std::size_t brace = text_.find_first_not_of(" \t\r\n", end);
    if (brace == nowhere || text_[brace] != '{') return end;
    const std::size_t close = text_.find_first_of("}\\#%\n", brace);
    if (close == nowhere || text_[close] != '}') return end;  // part of a command of the author's
    const std::string argument(text_.substr(brace + 1, close - brace - 1));
    if (command == "mixwell") {
      if (!open_) file_.marks_.push_back({Mark::Form::macro, argument, {at, close + 1}});
    } else if (argument == "document") {
      file_.hidden_ = {{0, close + 1}};
    } else if (std::ranges::count(as_written, argument) > 0) {
      const std::size_t last = after("\\end{" + argument + '}', close);
      (argument == "comment" ? file_.hidden_ : file_.code_).push_back({at, last});
      return last;
    }
    return close + 1;
  }

  NotesFile& file_;
  std::string_view text_;
  std::optional<Mark> open_;
  std::size_t branch_end_ = 0;
};

NotesFile::NotesFile(std::string path, std::string text)
    : path_(std::move(path)), text_(std::move(text)), dialect_(dialect_of_notes(path_)) {
  if (text_.find('\0') != nowhere)
    fail("{}: this is not text in UTF-8; give the notes' source, saved as UTF-8", path_);
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  line_starts_.push_back(text_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  for (std::size_t at = 0; (at = text_.find_first_of("\r\n", at)) != nowhere;) {
    at += text_.compare(at, 2, "\r\n") == 0 ? 2 : 1;
    line_starts_.push_back(at);
  }
  Scanner(*this).scan();
}

std::size_t NotesFile::line_at(std::size_t offset) const {
  return std::max<std::size_t>(1, std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin());
}

std::string NotesFile::place_of(std::size_t offset) const {
  return fmt::format("{}:{}", printable(path_), line_at(offset));
}

}  // namespace mixwell::report
