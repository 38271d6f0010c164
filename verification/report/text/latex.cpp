#include "verification/report/text/latex.h"

#include <fmt/core.h>

#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <map>
#include <optional>
#include <sstream>
#include <vector>

#include "verification/report/text/text.h"

namespace mixwell::report::latex {
namespace {

using boost::locale::conv::utf_to_utf;
using Commands = std::map<char32_t, std::string>;

/// From words in pairs: a character, and what stands for it.
Commands commands_of(const char* pairs) {
  Commands commands;
  std::istringstream words(pairs);
  for (std::string character, command; words >> character >> command;)
    commands[utf_to_utf<char32_t>(character).at(0)] = command;
  return commands;
}

std::optional<std::string> find(const Commands& commands, char32_t code) {
  const auto found = commands.find(code);
  return found == commands.end() ? std::nullopt : std::optional(found->second);
}

std::string blackboard(char letter) {
  return fmt::format(R"(\ifdefined\mathbb\mathbb{{{0}}}\else\mathbf{{{0}}}\fi)", letter);
}

/// Unicode's styled alphabets, such as 𝔼, 𝒩 and 𝜃. The oldest letters, such as ℝ, lie apart from the rest.
std::optional<std::string> styled_letter(char32_t code, const Commands& symbols) {
  constexpr std::string_view latin = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  constexpr std::u32string_view greek = U"ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΘΣΤΥΦΧΨΩ∇αβγδεζηθικλμνξοπρςστυφχψω∂ϵϑκϕϱϖ";
  constexpr std::array<std::string_view, 13> styles{"bf", "it", "bf", "cal", "cal", "bf", "bb",
                                                    "bf", "sf", "sf", "sf",  "sf",  "tt"};
  if (const std::size_t old = std::u32string_view(U"ℂℍℕℙℚℝℤ").find(code); old != std::string_view::npos)
    return blackboard(std::string_view("CHNPQRZ")[old]);
  if (const std::size_t i = code - U'𝐀'; i < styles.size() * latin.size()) {
    const char letter = latin[i % latin.size()];
    std::string_view style = styles.at(i / latin.size());
    // LaTeX has these two in capitals only.
    if (letter > 'Z' && (style == "bb" || style == "cal")) style = style == "bb" ? "bf" : "it";
    return style == "bb" ? blackboard(letter) : fmt::format("\\math{}{{{}}}", style, letter);
  }
  if (const std::size_t i = code - U'𝚨'; i < 5 * greek.size()) return find(symbols, greek[i % greek.size()]);
  if (const std::size_t i = code - U'𝟎'; i < 50) return fmt::format("\\mathbf{{{}}}", i % 10);
  return std::nullopt;
}

/// In math mode.
std::optional<std::string> symbol(char32_t code) {
  static const Commands symbols = commands_of(R"(
      α \alpha β \beta γ \gamma δ \delta ε \varepsilon ζ \zeta η \eta θ \theta ι \iota κ \kappa λ \lambda μ \mu
      ν \nu ξ \xi ο o π \pi ρ \rho ς \varsigma σ \sigma τ \tau υ \upsilon φ \varphi χ \chi ψ \psi ω \omega
      ϵ \epsilon ϑ \vartheta ϕ \phi ϱ \varrho ϖ \varpi µ \mu Γ \Gamma Δ \Delta Θ \Theta Λ \Lambda Ξ \Xi Π \Pi
      Σ \Sigma Υ \Upsilon Φ \Phi Ψ \Psi Ω \Omega ∆ \Delta Α \mathrm{A} Β \mathrm{B} Ε \mathrm{E} Ζ \mathrm{Z}
      Η \mathrm{H} Ι \mathrm{I} Κ \mathrm{K} Μ \mathrm{M} Ν \mathrm{N} Ο \mathrm{O} Ρ \mathrm{P} Τ \mathrm{T}
      Χ \mathrm{X} ℬ \mathcal{B} ℰ \mathcal{E} ℱ \mathcal{F} ℋ \mathcal{H} ℐ \mathcal{I} ℒ \mathcal{L}
      ℳ \mathcal{M} ℛ \mathcal{R} ℓ \ell ℎ h ℯ e ⅇ e ⅆ d ℏ \hbar ℜ \Re ℑ \Im ℘ \wp ℵ \aleph
      − - ± \pm ∓ \mp × \times ÷ \div · \cdot ⋅ \cdot ∙ \bullet ∘ \circ ∗ \ast ⋆ \star ★ \star ∕ / ⁄ / ∖ \setminus
      ⊕ \oplus ⊖ \ominus ⊗ \otimes ⊙ \odot ⊘ \oslash ∧ \wedge ∨ \vee ∩ \cap ∪ \cup ¬ \neg ∶ : ⋄ \diamond
      ∞ \infty √ \surd ∛ {}^3\surd ∇ \nabla ∂ \partial ∑ \sum ∏ \prod ∐ \coprod ∫ \int ∬ \int\!\!\int ∮ \oint
      ∭ \int\!\!\int\!\!\int ⋂ \bigcap ⋃ \bigcup ⨂ \bigotimes ⨁ \bigoplus ∀ \forall ∃ \exists ∅ \emptyset
      ≈ \approx ≤ \leq ≥ \geq ⩽ \leq ⩾ \geq ≦ \leq ≧ \geq ≠ \neq ≡ \equiv ∼ \sim ≃ \simeq ≅ \cong ≍ \asymp
      ≐ \doteq ∝ \propto ≪ \ll ≫ \gg ≺ \prec ≻ \succ ⪯ \preceq ⪰ \succeq ≼ \preceq ≽ \succeq ≔ := ≁ \not\sim
      ≉ \not\approx ≢ \not\equiv ≰ \not\leq ≱ \not\geq ≮ \not< ≯ \not> ≜ \stackrel{\triangle}{=}
      ≝ \stackrel{\mathrm{def}}{=} ≲ \stackrel{<}{\scriptstyle\sim} ≳ \stackrel{>}{\scriptstyle\sim}
      ∈ \in ∉ \notin ∋ \ni ⊂ \subset ⊃ \supset ⊆ \subseteq ⊇ \supseteq ⊄ \not\subset ⊥ \perp ⟂ \perp ⊤ \top
      ⫫ \perp\!\!\!\perp ⊢ \vdash ⊨ \models ∣ \mid ∥ \| ‖ \| ⟨ \langle ⟩ \rangle 〈 \langle 〉 \rangle
      ⌊ \lfloor ⌋ \rfloor ⌈ \lceil ⌉ \rceil ⟦ [\![ ⟧ ]\!] ∠ \angle △ \triangle ′ {}' ″ {}'' ‴ {}'''
      ⋯ \cdots ⋮ \vdots ⋱ \ddots → \to ← \gets ↔ \leftrightarrow ⇒ \Rightarrow ⇐ \Leftarrow ⇔ \Leftrightarrow
      ↦ \mapsto ↑ \uparrow ↓ \downarrow ↗ \nearrow ↘ \searrow ⟶ \longrightarrow ⟹ \Longrightarrow
      ⟺ \Longleftrightarrow ⇌ \rightleftharpoons ⇀ \rightharpoonup ✓ \surd ✗ \times ° {}^\circ
      ½ \frac12 ⅓ \frac13 ⅔ \frac23 ¼ \frac14 ¾ \frac34 ⅕ \frac15 ⅖ \frac25 ⅗ \frac35 ⅘ \frac45 ⅙ \frac16
      ⅚ \frac56 ⅐ \frac17 ⅛ \frac18 ⅜ \frac38 ⅝ \frac58 ⅞ \frac78 ⅑ \frac19 ⅒ \frac1{10})");
  if (code == U'\u2126') return "\\Omega";  // the ohm
  const auto found = find(symbols, code);
  return found ? found : styled_letter(code, symbols);
}

/// `_` or `^`, and what it lowers or raises.
std::optional<std::pair<char, std::string>> script(char32_t code) {
  static const Commands lowered = commands_of(R"(
      ₀ 0 ₁ 1 ₂ 2 ₃ 3 ₄ 4 ₅ 5 ₆ 6 ₇ 7 ₈ 8 ₉ 9 ₊ + ₋ - ₌ = ₍ ( ₎ ) ₐ a ₑ e ₕ h ᵢ i ⱼ j ₖ k ₗ l ₘ m ₙ n ₒ o ₚ p ᵣ r ₛ s
      ₜ t ᵤ u ᵥ v ₓ x ᵦ {\beta} ᵧ {\gamma} ᵨ {\rho} ᵩ {\varphi} ᵪ {\chi})");
  static const Commands raised = commands_of(R"(
      ⁰ 0 ¹ 1 ² 2 ³ 3 ⁴ 4 ⁵ 5 ⁶ 6 ⁷ 7 ⁸ 8 ⁹ 9 ⁺ + ⁻ - ⁼ = ⁽ ( ⁾ ) ᐟ / ᵃ a ᵇ b ᶜ c ᵈ d ᵉ e ᶠ f ᵍ g ʰ h ⁱ i ʲ j ᵏ k ˡ l
      ᵐ m ⁿ n ᵒ o ᵖ p ʳ r ˢ s ᵗ t ᵘ u ᵛ v ʷ w ˣ x ʸ y ᶻ z ᴬ A ᴮ B ᴰ D ᴱ E ᴳ G ᴴ H ᴵ I ᴶ J ᴷ K ᴸ L ᴹ M ᴺ N ᴼ O ᴾ P ᴿ R
      ᵀ T ᵁ U ⱽ V ᵂ W ᵅ {\alpha} ᵝ {\beta} ᵞ {\gamma} ᵟ {\delta} ᵋ {\varepsilon} ᶿ {\theta} ᵠ {\varphi} ᵡ {\chi})");
  if (const auto low = find(lowered, code)) return std::pair('_', *low);
  if (const auto high = find(raised, code)) return std::pair('^', *high);
  return std::nullopt;
}

/// In text mode.
std::string letter(char32_t code) {
  // What LaTeX would take for markup or print as another glyph. After the \\ that ends a row, [ and * would
  // be its options.
  static const Commands commands = commands_of(R"(
      \ \textbackslash{} ^ \textasciicircum{} ~ \textasciitilde{} < \textless{} > \textgreater{} | \textbar{}
      " \texttt{"} ` \textasciigrave{} # \# $ \$ % \% & \& _ \_ { \{ } \} [ {[} * {*} � ?)");
  if (const auto command = find(commands, code)) return *command;
  if (code < 0x80) return {static_cast<char>(code)};
  if ((code >= 0x2000 && code <= 0x200A) || code == 0x202F || code == 0x205F) return "\\,";
  if ((code >= 0x200B && code <= 0x200F) || (code >= 0x2060 && code <= 0x2064) || code == 0xFE0F) return "";
  std::string bytes = utf_to_utf<char>(std::u32string(1, code));
  // Every LaTeX sets these.
  constexpr std::u32string_view usual = U"ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ–—‘’“”…";
  if (usual.find(code) != std::u32string_view::npos) return bytes;
  // XeTeX and LuaTeX take any character. pdfTeX defines those that it knows, some only in the encoding T1.
  const bool is_latin = code < 0x250 || (code >= 0x2000 && code < 0x2070) || code == U'˛';
  return fmt::format(
      R"({{\ifdefined\Umathcode {0}\else\ifcsname u8:\detokenize{{{0}}}\endcsname{1} {0}\else\texttt{{[U+{2:04X}]}}\fi\fi}})",
      bytes, is_latin ? R"(\fontencoding{T1}\selectfont)" : R"(\relax)", static_cast<unsigned>(code));
}

/// A character, with the accents and scripts that follow it.
struct Atom {
  std::string body;
  bool is_maths = false;
  std::string lowered, raised;

  [[nodiscard]] std::string text() const {
    std::string scripts;
    if (!lowered.empty()) scripts += "_{" + lowered + '}';
    if (!raised.empty()) scripts += "^{" + raised + '}';
    if (scripts.empty()) return is_maths ? '$' + body + '$' : body;
    return is_maths ? "${" + body + '}' + scripts + '$' : body + '$' + scripts + '$';
  }
};

/// Returns whether `code` is a combining mark that LaTeX has.
bool add_accent(Atom& atom, char32_t code) {
  static const Commands accents{{0x300, "grave"}, {0x301, "acute"},    {0x302, "hat"},   {0x303, "tilde"},
                                {0x304, "bar"},   {0x305, "overline"}, {0x306, "breve"}, {0x307, "dot"},
                                {0x308, "ddot"},  {0x30A, "mathring"}, {0x30C, "check"}, {0x332, "underline"},
                                {0x338, "not"},   {0x20D7, "vec"}};
  const auto accent = find(accents, code);
  if (!accent) return false;
  atom.body =
      fmt::format(fmt::runtime(atom.is_maths ? R"(\{}{{{}}})" : R"(\{}{{\mbox{{{}}}}})"), *accent, atom.body);
  atom.is_maths = true;
  return true;
}

}  // namespace

std::string escape(std::string_view text) {
  std::vector<Atom> atoms(1);
  for (const char32_t code : utf_to_utf<char32_t>(printable(text))) {
    Atom& last = atoms.back();
    if (add_accent(last, code)) continue;
    if (const auto shifted = script(code)) {
      (shifted->first == '_' ? last.lowered : last.raised) += shifted->second;
    } else if (const auto maths = symbol(code)) {
      atoms.push_back({*maths, true});
    } else {
      // Two hyphens would join into a dash.
      atoms.push_back({code == '-' && last.body.ends_with('-') ? "{}-" : letter(code)});
    }
  }
  std::string result;
  for (const Atom& atom : atoms) result += atom.text();
  return result;
}

}  // namespace mixwell::report::latex
