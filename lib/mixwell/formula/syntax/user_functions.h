#pragma once

#include <map>
#include <span>

#include "mixwell/formula/syntax/formula.h"

namespace mixwell::formula {

/// `"name(a, b)": "formula"`. Its body is compiled anew at each call, so it takes arguments of any shape.
struct UserFunction {
  std::string name;
  std::vector<std::string> parameters;
  Formula body;

  [[nodiscard]] std::string signature() const;
};

/// The functions of one model or experiment. They may call one another, but not in a cycle. Copies share
/// them.
class UserFunctions {
 public:
  UserFunctions() = default;
  /// Each name is a signature. Throws if one is malformed or repeated, or if a function reaches itself.
  explicit UserFunctions(const NamedFormulas& written);

  /// In the order written.
  [[nodiscard]] std::span<const UserFunction> all() const;
  /// Null if there is none of this name.
  [[nodiscard]] const UserFunction* find(std::string_view name) const;

  /// As those of Formula, but they take in the functions that it calls.
  [[nodiscard]] std::vector<std::string> free_names(const Formula& formula) const;
  [[nodiscard]] bool draws(const Formula& formula) const;

 private:
  struct Table {
    std::vector<UserFunction> functions;
    std::map<std::string, std::size_t, std::less<>> indices;
  };
  using Sizes = std::map<const UserFunction*, std::size_t>;

  /// One entry for each call.
  [[nodiscard]] std::vector<const UserFunction*> called_by(const Formula& formula) const;
  /// Each function that it calls, directly or not, once.
  [[nodiscard]] std::vector<const UserFunction*> reached_from(const Formula& formula) const;
  /// How many calls one call of `function` leads to, itself included. `path` holds its callers.
  std::size_t count_calls(const UserFunction& function, std::vector<std::string>& path, Sizes& known) const;

  std::shared_ptr<const Table> table_;  // null if there are none
};

}  // namespace mixwell::formula
