#pragma once

#include <map>

#include "mixwell/formula/operations/functions.h"
#include "mixwell/formula/syntax/user_functions.h"

namespace mixwell::formula {

/// The names that a formula can see. A scope's own names hide its parent's.
class Scope {
 public:
  Scope(Graph& graph, const Functions& functions) : graph_(graph), functions_(functions) {}
  explicit Scope(Scope* parent) : graph_(parent->graph_), functions_(parent->functions_), parent_(parent) {}
  /// `functions` take the place of the parent's, which they usually extend.
  Scope(Scope* parent, const Functions& functions)
      : graph_(parent->graph_), functions_(functions), parent_(parent) {}
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  virtual ~Scope() = default;

  [[nodiscard]] Graph& graph() const { return graph_; }
  [[nodiscard]] const Functions& functions() const { return functions_; }

  void bind(const std::string& name, Value value);
  /// The value is made when it is first asked for, so names may be given in any order. A cycle is an error.
  void bind(const std::string& name, std::function<Value()> make);
  /// Binds each name to its formula, compiled in this scope. It is part of the compiler, in compiler.cpp.
  void define(const NamedFormulas& definitions);

  /// Empty if there is no such name.
  [[nodiscard]] virtual Value find(std::string_view name);
  /// For suggestions.
  [[nodiscard]] virtual std::vector<std::string> names() const;

  /// Gives the scope its own functions, which hide its parent's and the built-in ones.
  void define_functions(UserFunctions functions) { own_functions_ = std::move(functions); }

  /// A user's function sees the names of the scope that defined it, not those of its caller.
  struct Callee {
    const UserFunction* function = nullptr;  // null if there is none of this name
    Scope* home = nullptr;
  };
  [[nodiscard]] virtual Callee find_function(std::string_view name);
  /// Those of users' functions, for suggestions.
  [[nodiscard]] std::vector<std::string> function_names() const;

 private:
  struct Entry {
    Value value;
    std::function<Value()> make;
    bool making = false;
  };

  Graph& graph_;
  const Functions& functions_;
  Scope* parent_ = nullptr;
  std::map<std::string, Entry, std::less<>> entries_;
  UserFunctions own_functions_;
};

}  // namespace mixwell::formula
