#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mixwell {

/// Whether one or two slips of the hand would turn a long word into this one.
[[nodiscard]] bool is_misspelling(std::string_view typed, std::string_view meant);

/// The end of a message about an unknown `word`: the nearest of `known` if one is near, or else all of them.
[[nodiscard]] std::string suggestion(std::string_view word, const std::vector<std::string>& known);

/// The same for a function or a family, where names that differ by a letter often differ in meaning: log1p
/// and log1m, asin and asinh, normal_lcdf and normal_lccdf. It offers a name only for what must be a slip of
/// the hand.
[[nodiscard]] std::string function_suggestion(std::string_view name, const std::vector<std::string>& known);

}  // namespace mixwell
