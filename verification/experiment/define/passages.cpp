#include "verification/experiment/define/passages.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "mixwell/error.h"

namespace mixwell {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// For each byte, whether it lies in $...$, $$...$$, \(...\), \[...\] or a fenced block of `math`.
std::vector<bool> maths_in(std::string_view text) {
  using Pair = std::pair<std::string_view, std::string_view>;
  constexpr std::array<Pair, 5> delimiters{
      {{"```math", "```"}, {"$$", "$$"}, {"$", "$"}, {"\\(", "\\)"}, {"\\[", "\\]"}}};
  std::vector<bool> inside(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto* pair = std::ranges::find_if(
        delimiters, [&](const Pair& each) { return text.substr(i).starts_with(each.first); });
    if (pair == delimiters.end()) {
      if (text[i] == '\\') ++i;
      continue;
    }
    std::size_t end = i + pair->first.size();
    while (end < text.size() && !text.substr(end).starts_with(pair->second)) end += text[end] == '\\' ? 2 : 1;
    if (end >= text.size()) continue;
    for (; i < end; ++i) inside[i] = true;
    i += pair->second.size() - 1;
  }
  return inside;
}

/// Whether TeX would take what follows `before` for an argument.
bool awaits_argument(std::string_view before) {
  constexpr std::array<std::string_view, 24> commands{
      "frac", "dfrac", "tfrac", "cfrac", "binom", "dbinom", "tbinom", "sqrt",
      "hat",  "bar",   "tilde", "vec",   "dot",   "ddot",   "check",  "bm",
      "bold", "boxed", "math",  "text",  "over",  "under",  "wide",   "operator"};
  before = before.substr(0, before.find_last_not_of(' ') + 1);
  if (before.empty()) return false;
  if (std::string_view("^_}").find(before.back()) != none) return true;
  const std::string_view command = before.substr(std::min(before.rfind('\\'), before.size() - 1) + 1);
  if (command.starts_with("sqrt[")) return command.find(']') + 1 == command.size();
  // Some are the first letters of a family, such as \mathbf and \overline.
  const bool is_word =
      std::ranges::all_of(command, [](unsigned char byte) { return std::isalpha(byte) != 0; });
  return is_word && !command.starts_with("dots") &&
         std::ranges::any_of(commands, [&](std::string_view each) { return command.starts_with(each); });
}

void add_passages(std::string_view text, const Field& paragraph, std::vector<PassageDefinition>& passages) {
  const std::vector<bool> in_maths = maths_in(text);
  std::size_t start = 0;
  for (std::size_t open = 0; (open = text.find("{{", open)) != none; ++open) {
    if (text.substr(open).starts_with("{{{")) continue;  // a value in braces
    const std::size_t close = text.find("}}", open);
    if (close == none && in_maths[open]) continue;
    if (close == none) paragraph.fail("a {{ is never closed; add }}, or write { { for two braces");
    PassageDefinition passage{.is_tex_argument = in_maths[open] && awaits_argument(text.substr(0, open))};
    try {
      passage.value.emplace(std::string(text.substr(open + 2, close - open - 2)), paragraph.place());
    } catch (const Error&) {
      const bool has_tex = text.find_first_of("\\{}", open + 2) < close;
      if (passage.is_tex_argument || (in_maths[open] && has_tex)) continue;
      throw;
    }
    passage.markdown = text.substr(start, open - start);
    passages.push_back(std::move(passage));
    start = close + 2;
    open = close + 1;
  }
  passages.push_back({std::string(text.substr(start))});
}

}  // namespace

std::vector<PassageDefinition> read_passages(const std::vector<Field>& paragraphs) {
  std::vector<PassageDefinition> passages;
  for (const Field& paragraph : paragraphs)
    add_passages((passages.empty() ? "" : "\n\n") + paragraph.text(), paragraph, passages);
  return passages;
}

}  // namespace mixwell
