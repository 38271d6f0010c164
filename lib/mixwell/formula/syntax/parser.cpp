#include "mixwell/formula/syntax/parser.h"

#include <array>
#include <charconv>
#include <tao/pegtl.hpp>

namespace mixwell::formula {
namespace {

using Kind = Syntax::Kind;

namespace grammar {
using namespace tao::pegtl;

template <class Rule>
struct Token : seq<Rule, star<space>> {};
template <char letter>
using Mark = Token<one<letter>>;

/// Makes a node of this kind from the nodes that `Rules` make. A chain, choice, range or statement that has
/// only its first part is that part.
template <Kind made, class... Rules>
struct Node : seq<Rules...> {
  static constexpr Kind kind = made;
};
/// Gives the innermost open node its text, and its position too.
template <class Rule>
struct Label : Rule {};
/// Changes the kind of the innermost open node.
template <Kind made, class Rule>
struct Becomes : Rule {};

struct Letter : sor<identifier_first, range<'\x80', '\xff'>> {};
struct Word : seq<Letter, star<sor<Letter, digit>>> {};
struct Name : list<Word, one<'.'>> {};
struct Digits : plus<digit> {};
struct Number : seq<sor<seq<Digits, opt<one<'.'>, star<digit>>>, seq<one<'.'>, Digits>>,
                    opt<one<'e', 'E'>, opt<one<'+', '-'>>, Digits>> {};

struct Expression;
struct Choice;
struct Unary;

struct CloseRound : Mark<')'> {};
struct CloseSquare : Mark<']'> {};
struct Colon : Mark<':'> {};
struct In : Token<keyword<'i', 'n'>> {};
struct Variable : Token<Label<Word>> {};

struct Arguments : if_must<Becomes<Kind::call, Mark<'('>>,
                           opt<list_must<Expression, Token<seq<one<',', '|'>>>>>, CloseRound> {};
struct Loop : if_must<Becomes<Kind::comprehension, Token<keyword<'f', 'o', 'r'>>>, Variable, In, Expression> {
};
struct Items : seq<Expression, sor<Loop, star_must<Mark<','>, Expression>>> {};
struct Primary
    : sor<Node<Kind::number, Token<Label<Number>>>, Node<Kind::name, Token<Label<Name>>, opt<Arguments>>,
          if_must<Mark<'('>, Expression, CloseRound>,
          Node<Kind::list, if_must<Mark<'['>, opt<Items>, CloseSquare>>> {};

struct End : sor<Choice, Node<Kind::open, success>> {};
struct Subscript : Node<Kind::range, sor<Choice, Node<Kind::open, at<one<':'>>>>, opt<Colon, End>> {};
struct Index
    : Node<Kind::index, if_must<Mark<'['>, Subscript, star_must<Mark<','>, Subscript>, CloseSquare>> {};

template <class Operator, class Right>
struct Infix : Node<Kind::infix, if_must<Token<Label<Operator>>, Right>> {};
template <class Part, class Operator>
struct Chain : Node<Kind::chain, Part, star<Infix<Operator, Part>>> {};

struct Power : Node<Kind::chain, Primary, star<Index>, opt<Infix<seq<opt<one<'.'>>, one<'^'>>, Unary>>> {};
struct Unary : sor<Node<Kind::call, if_must<Token<Label<one<'-', '+', '!'>>>, Unary>>, Power> {};
struct Product : Chain<Unary, sor<one<'*', '/', '%', '@'>, seq<one<'.'>, one<'*', '/'>>>> {};
struct Sum : Chain<Product, one<'+', '-'>> {};
struct Comparison : Chain<Sum, sor<seq<one<'<', '>', '=', '!'>, one<'='>>, one<'<', '>'>>> {};
struct Conjunction : Chain<Comparison, two<'&'>> {};
struct Disjunction : Chain<Conjunction, two<'|'>> {};
struct Choice : Node<Kind::choice, Disjunction, opt_must<Mark<'?'>, Choice, Colon, Choice>> {};
struct Expression : Node<Kind::range, Choice, opt_must<Colon, Choice>> {};

struct Statement
    : Node<Kind::assignment, must<Expression>,
           opt_must<sor<Becomes<Kind::draw, Token<Label<one<'~'>>>>, Token<Label<one<'='>>>>, Expression>> {};
struct Whole : seq<star<space>, Statement, must<eof>> {};

template <class Rule>
constexpr const char* wanted = "a number, a name or a bracket";
template <>
constexpr const char* wanted<CloseRound> = "')'";
template <>
constexpr const char* wanted<CloseSquare> = "']'";
template <>
constexpr const char* wanted<Colon> = "':'";
template <>
constexpr const char* wanted<In> = "'in'";
template <>
constexpr const char* wanted<Variable> = "a name";
template <>
constexpr const char* wanted<eof> = "an operator or the end of the formula";

}  // namespace grammar

/// Advice for habits from other languages, by the text around the failure.
std::string habit(std::string_view source, std::size_t offset) {
  const std::string_view rest = source.substr(offset);
  if (offset > 0 && source.substr(offset - 1, 2) == "**") return "; write a power as ^";
  if (rest.starts_with("\\")) return "; write mdivide_left(A, b)";
  if (offset > 0 && source.substr(offset - 1).starts_with("%/%")) return "; write floor(a / b)";
  if (offset > 0 && source.substr(offset - 1).starts_with("%*%")) return "; write the matrix product as @";
  if (rest.starts_with(";")) return "; leave out the semicolon, and give several statements as a list";
  if (offset > 0 && source.substr(offset - 1).starts_with("+="))
    return "; write a term of a log density by itself, with no 'target +='";
  if (rest.starts_with("'")) return "; write transpose(...)";
  if (rest.starts_with("&") || rest.starts_with("and ")) return "; write && for 'and'";
  if (rest.starts_with("or ")) return "; write || for 'or'";
  if (rest.starts_with(",")) return "; decimals take a point, and lists take square brackets";
  if (!rest.empty() && (std::isalnum(static_cast<unsigned char>(rest[0])) != 0 || rest[0] == '(')) {
    return "; write a product with *";
  }
  return "";
}

struct Builder {
  std::string_view source;
  std::vector<Syntax> open{1};
  std::size_t depth = 0;

  [[nodiscard]] std::size_t offset(const char* position) const { return position - source.data(); }

  void close() {
    Syntax node = std::move(open.back());
    open.pop_back();
    const bool only_wraps = node.kind == Kind::chain || node.kind == Kind::choice ||
                            node.kind == Kind::range || node.kind == Kind::assignment;
    if (only_wraps && node.children.size() == 1)
      return open.back().children.push_back(std::move(node.children[0]));
    if (node.kind == Kind::number) read_number(node);
    if (node.kind == Kind::draw && node.children[1].kind != Kind::call) {
      throw SyntaxError(node.children[1].offset, "expected a distribution after ~, such as normal(0, 1)");
    }
    open.back().children.push_back(std::move(node));
  }

  static void read_number(Syntax& node) {
    if (std::from_chars(node.text.data(), node.text.data() + node.text.size(), node.number).ec !=
        std::errc{}) {
      throw SyntaxError(node.offset, "this number is beyond the range of double precision");
    }
  }
};

template <class Rule>
concept MakesNode = requires {
  Rule::kind;
};

template <class Rule>
struct Control : tao::pegtl::normal<Rule> {
  // Every recursion in the grammar passes through one of these.
  static constexpr bool nests = std::is_same_v<Rule, grammar::Unary> || std::is_same_v<Rule, grammar::Choice>;

  template <class Input>
  static void start(const Input& in, Builder& builder) {
    if (nests && ++builder.depth > 2 * (deepest_nesting + 1)) {
      throw SyntaxError(
          builder.offset(in.current()),
          fmt::format("the formula nests more than {} deep; name its parts in 'let'", deepest_nesting));
    }
    if constexpr (MakesNode<Rule>) builder.open.push_back({Rule::kind, builder.offset(in.current())});
  }

  template <class Input>
  static void success(const Input& /*in*/, Builder& builder) {
    if (nests) --builder.depth;
    if constexpr (MakesNode<Rule>) builder.close();
    if constexpr (std::is_same_v<Rule, grammar::Comparison>) refuse_double_comparison(builder);
  }

  template <class Input>
  static void failure(const Input& /*in*/, Builder& builder) {
    if (nests) --builder.depth;
    if constexpr (MakesNode<Rule>) builder.open.pop_back();
  }

  template <class Input>
  [[noreturn]] static void raise(const Input& in, Builder& builder) {
    const std::size_t offset = builder.offset(in.current());
    throw SyntaxError(offset,
                      fmt::format("expected {}{}", grammar::wanted<Rule>, habit(builder.source, offset)));
  }

  /// `a < x < b` would compare a truth value with b.
  static void refuse_double_comparison(const Builder& builder) {
    const Syntax& node = builder.open.back().children.back();
    if (node.kind != Kind::chain || node.children.size() < 3) return;
    const Syntax& second = node.children[2];
    if (second.text.find_first_of("<>=") != std::string::npos) {
      throw SyntaxError(second.offset, "comparisons do not chain; write a < x && x < b");
    }
  }
};

template <class Rule>
struct Action : tao::pegtl::nothing<Rule> {};

template <class Rule>
struct Action<grammar::Label<Rule>> {
  template <class Input>
  static void apply(const Input& in, Builder& builder) {
    builder.open.back().text = in.string();
    builder.open.back().offset = builder.offset(in.begin());
  }
};

template <Kind kind, class Rule>
struct Action<grammar::Becomes<kind, Rule>> {
  static void apply0(Builder& builder) { builder.open.back().kind = kind; }
};

using Input = tao::pegtl::memory_input<tao::pegtl::tracking_mode::lazy>;

}  // namespace

Syntax parse(std::string_view source) {
  Builder builder{source};
  tao::pegtl::parse<grammar::Whole, Action, Control>(Input(source, ""), builder);
  return std::move(builder.open[0].children.at(0));
}

Formula::Formula(std::string source, std::string place) {
  parts_->source = std::move(source);
  parts_->place = std::move(place);
  try {
    parts_->root = parse(parts_->source);
  } catch (const SyntaxError& error) {
    fail_at(error.offset, error.what());
  }
}

bool is_plain_name(std::string_view text) {
  return tao::pegtl::parse<tao::pegtl::seq<grammar::Word, tao::pegtl::eof>>(Input(text, ""));
}

}  // namespace mixwell::formula
