#include "mixwell/formula/syntax/formula.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace mixwell::formula {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

std::size_t count_characters(std::string_view text) { return std::ranges::count_if(text, starts_character); }

struct NameCollector {
  std::vector<std::string> found;
  std::set<std::string_view> seen;
  std::vector<std::string_view> bound;

  void visit(const Formula& formula) {
    visit(formula.root());
    for (const Formula& item : formula.items()) visit(item);
  }

  void visit(const Syntax& syntax) {
    if (syntax.kind == Syntax::Kind::comprehension) {
      visit(syntax.children[1]);
      bound.emplace_back(syntax.text);
      visit(syntax.children[0]);
      bound.pop_back();
      return;
    }
    const bool free =
        syntax.kind == Syntax::Kind::name && std::ranges::find(bound, syntax.text) == bound.end();
    if (free && seen.insert(syntax.text).second) found.push_back(syntax.text);
    for (const Syntax& child : syntax.children) {
      if (&child != scanned_function(syntax)) visit(child);
    }
  }
};

bool calls_generator(const Syntax& syntax) {
  return (syntax.kind == Syntax::Kind::call && syntax.text.ends_with("_rng")) ||
         std::ranges::any_of(syntax.children, calls_generator);
}

}  // namespace

const Syntax* scanned_function(const Syntax& syntax) {
  const bool scans =
      syntax.kind == Syntax::Kind::call && syntax.text == "scan" && syntax.children.size() == 3;
  return scans && syntax.children[0].kind == Syntax::Kind::name ? syntax.children.data() : nullptr;
}

Formula::Formula(Array literal, std::string place) {
  *parts_ = {.place = std::move(place), .root = {Syntax::Kind::array}, .literal = std::move(literal)};
}

Formula::Formula(std::vector<Formula> items, std::string place) {
  *parts_ = {.place = std::move(place), .root = {Syntax::Kind::formulas}, .items = std::move(items)};
}

std::string Formula::text() const {
  constexpr std::size_t longest_literal = 36;
  if (root().kind == Syntax::Kind::array) {
    return literal().values.size() > longest_literal ? describe(literal().shape) : to_text(literal());
  }
  if (root().kind != Syntax::Kind::formulas) return parts_->source;
  std::vector<std::string> texts;
  for (const Formula& item : items()) texts.push_back(item.text());
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

std::vector<std::string> Formula::free_names() const {
  NameCollector collector;
  collector.visit(*this);
  return collector.found;
}

bool Formula::draws() const {
  return calls_generator(root()) || std::ranges::any_of(items(), &Formula::draws);
}

void Formula::fail(std::string_view message) const {
  if (place().empty()) throw Error(std::string(message));
  throw FormulaError(fmt::format("{}: {}", place(), message));
}

void Formula::fail_at(std::size_t offset, std::string_view message) const {
  const std::string_view source = parts_->source;
  if (place().empty() || source.empty()) fail(message);
  constexpr std::size_t context = 60;
  std::size_t first = offset - std::min(offset, context);
  std::size_t last = std::min(source.size(), offset + context);
  while (first < offset && !starts_character(source[first])) ++first;
  while (last < source.size() && last > offset && !starts_character(source[last])) --last;
  std::string excerpt(source.substr(first, last - first));
  std::ranges::replace_if(
      excerpt, [](unsigned char byte) { return byte < ' '; }, ' ');
  fail(fmt::format("column {}: {}\n    {}\n    {:>{}}", count_characters(source.substr(0, offset)) + 1,
                   message, excerpt, '^', count_characters(source.substr(first, offset - first)) + 1));
}

}  // namespace mixwell::formula
