#pragma once

#include <memory>
#include <string>
#include <vector>

#include "mixwell/error.h"
#include "mixwell/formula/syntax/array.h"

namespace mixwell::formula {

/// A node of a parsed formula.
struct Syntax {
  enum class Kind {
    number,
    name,
    call,           // `text` applied to the children; unary operators are calls too
    chain,          // the first child, with the others (operator or index) applied from left to right
    infix,          // in a chain: the operator `text` and its right side
    index,          // in a chain: one child for each axis
    choice,         // condition ? first : second
    range,          // first : last, where either may be `open`
    open,           // the missing end of a range
    list,           // [a, b, c]
    comprehension,  // [first for `text` in second]
    draw,           // first ~ second, where second is a call
    assignment,     // first = second
    array,          // the formula's `literal`
    formulas,       // the formula's `items`, stacked
  };
  Kind kind = Kind::number;
  std::size_t offset = 0;  // in bytes from the start of the source
  std::string text;
  double number = 0;
  std::vector<Syntax> children;
};

/// The name of the function in `scan(name, first, inputs)`. Null for any other syntax.
[[nodiscard]] const Syntax* scanned_function(const Syntax& syntax);

/// An Error that already says in which formula it arose.
class FormulaError : public Error {
 public:
  using Error::Error;
};

/// A parsed formula that knows where it was written. Copies share one tree.
class Formula {
 public:
  /// Parses `source`. `place` opens any message about it; built-in formulas have none, and leave it to the
  /// formula that called them.
  Formula(std::string source, std::string place);
  Formula(Array literal, std::string place);
  /// A list with a formula for each item.
  Formula(std::vector<Formula> items, std::string place);
  explicit Formula(double number, std::string place = "") : Formula(Array{{}, {number}}, std::move(place)) {}

  [[nodiscard]] const Syntax& root() const { return parts_->root; }
  [[nodiscard]] const std::string& place() const { return parts_->place; }
  [[nodiscard]] const Array& literal() const { return parts_->literal; }
  [[nodiscard]] const std::vector<Formula>& items() const { return parts_->items; }

  /// As the user wrote it; long literals are cut short.
  [[nodiscard]] std::string text() const;

  /// The names that it takes from its surroundings, in order of appearance.
  [[nodiscard]] std::vector<std::string> free_names() const;

  /// Whether it calls a random function itself.
  [[nodiscard]] bool draws() const;

  /// Throws with the place and, if there is a source, the column and the line with a mark under it.
  [[noreturn]] void fail_at(std::size_t offset, std::string_view message) const;
  [[noreturn]] void fail(std::string_view message) const;

 private:
  struct Parts {
    std::string source, place;
    Syntax root;
    Array literal;
    std::vector<Formula> items;
  };
  std::shared_ptr<Parts> parts_ = std::make_shared<Parts>();
};

struct NamedFormula {
  std::string name;
  Formula formula;
};
using NamedFormulas = std::vector<NamedFormula>;

}  // namespace mixwell::formula
