#pragma once

#include <map>

#include "mixwell/formula/graph/graph.h"

namespace mixwell::formula {

/// The compiled arguments of a call.
struct Call {
  Graph& graph;
  std::string_view name;
  Values arguments;
  std::string_view subject;  // the first argument, of a function that takes a name there

  [[nodiscard]] std::size_t size() const { return arguments.size(); }
  [[nodiscard]] Value operator[](std::size_t i) const { return arguments[i]; }

  /// An argument, checked to have this many axes.
  [[nodiscard]] Value with_axes(std::size_t i, std::size_t axes) const;
  [[nodiscard]] Value square_matrix(std::size_t i) const;
  /// An argument that fixes a shape, and so must be a constant whole number.
  [[nodiscard]] std::size_t count(std::size_t i) const;
};

/// A constant whole number from `least` up. `what` names it in the message otherwise.
[[nodiscard]] std::size_t to_count(Value value, std::string_view what, std::size_t least = 0);

struct Arity {
  Arity(std::size_t exactly) : least(exactly), most(exactly) {}  // NOLINT(google-explicit-constructor)
  Arity(std::size_t fewest, std::size_t at_most) : least(fewest), most(at_most) {}
  std::size_t least, most;
};

/// How a statistic pools draws.
struct Pools {
  std::size_t arrays = 1;  // how many of its arguments hold them
  enum { any_order, in_order } order = any_order;
  enum { keeps_others, refuses_others } others = keeps_others;  // axes that are neither chains nor draws
};

struct Function {
  Arity arity;
  std::function<Value(const Call&)> build;
  bool takes_name = false;
  std::optional<Pools> pools;
};

/// The functions and operators that formulas can call. A table extends its parent.
class Functions {
 public:
  explicit Functions(const Functions* parent = nullptr) : parent_(parent) {}

  void add(const std::string& name, Function function);
  void add(const std::string& name, Arity arity, std::function<Value(const Call&)> build) {
    add(name, {arity, std::move(build)});
  }
  /// Adds a function written in the language itself, in terms of `standard_functions()`.
  void define(const std::string& name, const std::vector<std::string>& parameters, const std::string& body);

  /// Declares a function of this table to be a statistic.
  void pool(const std::string& name, Pools pools) { table_.at(name).pools = pools; }

  /// Throws with a suggestion if there is none of this name. `others` gives more names to suggest.
  [[nodiscard]] const Function& find(std::string_view name,
                                     const std::function<std::vector<std::string>()>& others = {}) const;
  [[nodiscard]] std::vector<std::string> names() const;
  /// Those of the functions that take a name.
  [[nodiscard]] std::vector<std::string> names_with_subject() const;

 private:
  const Functions* parent_;
  std::map<std::string, Function, std::less<>> table_;
  std::vector<std::string> with_subject_;
};

// The language is partly written in itself, so the operations need a little of what is built on them. All of
// that is declared here, and put together in library/standard_functions.cpp.

struct Callbacks {
  /// As in compiler.h.
  Value (*expand)(Graph&, const Formula& body, const std::vector<std::string>& parameters, const Values&);
  /// As in regression.h.
  Value (*faster_sum)(Value terms);
  /// As in loops.h.
  Value (*loop_invariant)(Value);
};
extern const Callbacks callbacks;

/// The functions that the language has without the rest of the library.
[[nodiscard]] const Functions& standard_functions();

/// Calls one of `standard_functions()`.
Value call(std::string_view name, Values arguments);

}  // namespace mixwell::formula
