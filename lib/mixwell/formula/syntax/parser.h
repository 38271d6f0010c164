#pragma once

#include <string_view>

#include "mixwell/formula/syntax/formula.h"

namespace mixwell::formula {

/// Brackets, calls, powers and signs may nest this deep.
inline constexpr std::size_t deepest_nesting = 100;

struct SyntaxError : Error {
  SyntaxError(std::size_t where, const std::string& message) : Error(message), offset(where) {}
  std::size_t offset;
};

/// Parses an expression, `a ~ distribution(...)` or `a = b`.
[[nodiscard]] Syntax parse(std::string_view source);

/// Whether a formula can refer to this without a dot.
[[nodiscard]] bool is_plain_name(std::string_view text);

}  // namespace mixwell::formula
