#include "verification/report/notes/quotes.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <optional>
#include <span>
#include <string_view>

namespace mixwell::report {
namespace {

bool is_numeral(char32_t code) { return code >= U'0' && code <= U'9'; }

bool is_part_of_word(char32_t code) {
  if (code < 0x80) return is_numeral(code) || (code >= U'a' && code <= U'z');
  constexpr std::u32string_view latin_punctuation = U"\u00A0¡«\u00AD»¿×÷±·";
  const bool is_sign =
      (code >= 0x2000 && code < 0x2070) || (code >= 0x2190 && code < 0x2C00) || code == 0xFEFF;
  return !is_sign && latin_punctuation.find(code) == std::u32string_view::npos;
}

/// One that changes what a formula says.
bool is_sign_of_arithmetic(char32_t code) {
  return std::u32string_view(U"=<>+-/^%×÷±→").find(code) != std::u32string_view::npos ||
         (code >= 0x2200 && code < 0x2300);
}

bool is_among(char32_t code, std::u32string_view codes) {
  return codes.find(code) != std::u32string_view::npos;
}

/// What a word or number is made of, and which of the other characters say something.
class QuotedText {
 public:
  explicit QuotedText(const std::string& text)
      : codes_(U' ' + boost::locale::conv::utf_to_utf<char32_t>(boost::replace_all_copy(text, "{,}", ",")) +
               U' ') {
    for (char32_t& code : codes_) {
      if (code >= U'A' && code <= U'Z') code += U'a' - U'A';
      if (code == U'−' || (code >= U'‐' && code <= U'–')) code = U'-';
      if (is_among(code, U"\u00A0\u2009\u202F")) code = U' ';
    }
  }

  /// Each word, number and sign, after a space. `joints` gets the places of the spaces that lie within a
  /// number, such as -5, 1/2 or 40%.
  std::string words(std::vector<std::size_t>& joints) const {
    std::string all;
    bool is_maths = false;
    bool is_joined = false;
    for (std::size_t i = 1; i + 1 < codes_.size(); ++i) {
      if (codes_[i] == U'$' && codes_[i - 1] != U'\\') is_maths = !is_maths;
      if (!is_in_word(i) && !is_sign(i)) continue;
      const std::size_t first = i;
      while (is_in_word(i) && is_in_word(i + 1)) ++i;
      if (is_joined || number_began_before(first)) joints.push_back(all.size());
      all += ' ' + boost::locale::conv::utf_to_utf<char>(codes_.substr(first, i + 1 - first));
      is_joined = number_goes_on(i + 1, is_maths);
    }
    return all;
  }

 private:
  /// The text on one side of a place, from the nearest character that is not `passed`.
  [[nodiscard]] std::u32string_view before(std::size_t at, std::u32string_view passed = U" ") const {
    const std::u32string_view text = std::u32string_view(codes_).substr(0, at);
    return text.substr(0, text.find_last_not_of(passed) + 1);
  }
  [[nodiscard]] std::u32string_view from(std::size_t at, std::u32string_view passed = U" ") const {
    return std::u32string_view(codes_).substr(std::min(codes_.find_first_not_of(passed, at), codes_.size()));
  }
  static bool ends_in(std::u32string_view text, std::u32string_view codes) {
    return !text.empty() && is_among(text.back(), codes);
  }
  static bool begins_with(std::u32string_view text, std::u32string_view codes) {
    return !text.empty() && is_among(text.front(), codes);
  }

  [[nodiscard]] bool is_in_word(std::size_t at) const {
    if (codes_[at] != U'.' && codes_[at] != U',') return is_part_of_word(codes_[at]);
    return is_numeral(codes_[at + 1]) &&
           (is_numeral(codes_[at - 1]) || (codes_[at] == U'.' && is_among(codes_[at - 1], U" $({=-")));
  }

  /// Rather than a hyphen or a dash, which "1 - p" cannot be told from.
  [[nodiscard]] bool is_minus(std::size_t at) const {
    if (ends_in(before(at), U"=<>≈≤≥([{^/")) return true;
    if (is_numeral(codes_[at + 1])) return codes_[at - 1] != U'-' && !is_part_of_word(codes_[at - 1]);
    return before(at, U"$").ends_with(U' ') && !is_among(codes_[at + 1], U" -");
  }

  [[nodiscard]] bool is_sign(std::size_t at) const {
    // Beside these, a bracket says what they apply to.
    constexpr std::u32string_view operators = U"+/^×";
    switch (codes_[at]) {
      case U'-':
        return is_minus(at);
      case U'!':
        return codes_[at + 1] == U'=' || is_numeral(codes_[at - 1]);
      case U'(':
        return ends_in(before(at), operators);
      case U')':
        return begins_with(from(at + 1), operators);
      default:
        return is_sign_of_arithmetic(codes_[at]);
    }
  }

  /// Any symbol is one, but for the commands that commonly follow a whole number.
  static bool begins_with_factor(std::u32string_view tex) {
    constexpr std::u32string_view letters = U"abcdefghijklmnopqrstuvwxyz";
    if (!tex.starts_with(U'\\')) return begins_with(tex, letters) || tex.starts_with(U'(');
    const std::u32string_view command = tex.substr(1, tex.find_first_not_of(letters, 1) - 1);
    constexpr std::u32string_view others =
        U" pm le leq ge geq ne neq approx sim to in mid text mathrm quad qquad right end label ";
    return !command.empty() &&
           others.find(U' ' + std::u32string(command) + U' ') == std::u32string_view::npos;
  }

  [[nodiscard]] bool number_goes_on(std::size_t end, bool is_maths) const {
    if (!is_numeral(codes_[end - 1])) return false;
    if (is_maths && (begins_with(from(end), U"-!") || begins_with_factor(from(end)))) return true;
    const std::u32string_view rest = from(end, U" $}");
    const std::u32string_view group = from(end + (from(end, U"").starts_with(U"\\,") ? 2 : 0));
    const bool has_thousands = std::ranges::find_if_not(group, is_numeral) - group.begin() == 3;
    return has_thousands || begins_with(rest, U"/^%‰×+") || rest.starts_with(U"\\%") ||
           rest.starts_with(U"\\times") || rest.starts_with(U"\\cdot ") ||
           (is_among(codes_[end], U"*·") && is_numeral(codes_[end + 1]));
  }

  [[nodiscard]] bool number_began_before(std::size_t first) const {
    if (!is_numeral(codes_[first]) && codes_[first] != U'.') return false;
    const std::u32string_view lead = before(first, U" ${");
    return ends_in(lead, U"/^×") || lead.ends_with(U"\\times") || lead.ends_with(U"\\cdot") ||
           (lead.ends_with(U'-') && is_minus(lead.size() - 1));
  }

  std::u32string codes_;  // with a space at either end
};

/// Gives the place of the space before each word, and the word's hash.
void for_each_word(std::string_view words, const auto& visit) {
  for (std::size_t at = 0, end = 0; at < words.size(); at = end) {
    end = std::min(words.find(' ', at + 1), words.size());
    visit(at, std::hash<std::string_view>()(words.substr(at, end - at)));
  }
}

}  // namespace

QuoteFinder::QuoteFinder(const std::vector<ProseBlock>& blocks, Dialect dialect) : dialect_(dialect) {
  for (const ProseBlock& block : blocks) {
    for (const Sentence& sentence : block.sentences) {
      if (block.kind == ProseBlock::Kind::code) continue;
      std::vector<std::size_t> joints;
      const std::string words = QuotedText(sentence.text).words(joints);
      if (words.empty()) continue;
      for (const std::size_t joint : joints) joints_.push_back(words_.size() + joint);
      starts_.push_back(words_.size());
      sentences_.push_back(&sentence);
      words_ += words;
    }
  }
  for_each_word(words_, [&](std::size_t at, std::size_t hash) { places_[hash].push_back(at); });
  words_ += ' ';
}

// Only the places of the rarest word are tried, so that long notes with many quotes take linear time.
std::vector<std::size_t> QuoteFinder::places_of(const std::string& words) const {
  std::optional<std::span<const std::size_t>> fewest;
  std::size_t offset = 0;
  for_each_word(words, [&](std::size_t at, std::size_t hash) {
    const auto known = places_.find(hash);
    const auto places = known == places_.end() ? std::span<const std::size_t>() : std::span(known->second);
    if (fewest && fewest->size() <= places.size()) return;
    fewest = places;
    offset = at;
  });
  if (!fewest) return {};
  const std::string whole = words + ' ';
  std::vector<std::size_t> found;
  for (const std::size_t place : *fewest) {
    if (place >= offset && words_.compare(place - offset, whole.size(), whole) == 0)
      found.push_back(place - offset);
  }
  return found;
}

std::vector<std::vector<const Sentence*>> QuoteFinder::find(const std::string& quote) const {
  std::vector<std::vector<const Sentence*>> found;
  for (const std::string& form : {quote, without_markup_of(dialect_, quote)}) {
    std::vector<std::size_t> unused;
    const std::string words = QuotedText(form).words(unused);
    std::size_t free_from = 0;
    for (const std::size_t at : places_of(words)) {
      if (at < free_from) continue;
      if (std::ranges::binary_search(joints_, at) || std::ranges::binary_search(joints_, at + words.size()))
        continue;
      const auto first = std::ranges::upper_bound(starts_, at) - starts_.begin() - 1;
      const auto end = std::ranges::lower_bound(starts_, at + words.size()) - starts_.begin();
      found.emplace_back(sentences_.begin() + first, sentences_.begin() + end);
      free_from = at + words.size();
    }
    if (!found.empty()) break;
  }
  return found;
}

}  // namespace mixwell::report
