#pragma once

// Names and numbers in messages for people. Files for programs keep every digit.

#include <string>
#include <string_view>
#include <vector>

namespace mixwell {

/// Any bytes as one line of valid UTF-8 that a terminal, XML and markdown can all hold. White space becomes
/// spaces; other control characters and broken sequences become U+FFFD.
[[nodiscard]] std::string printable(std::string_view text);

/// `printable(text)`, cut to `most` characters, the last of them an ellipsis if any were dropped.
[[nodiscard]] std::string shortened(std::string_view text, std::size_t most);

/// The number of characters in valid UTF-8.
[[nodiscard]] std::size_t characters(std::string_view text);

/// "1 claim", "2 claims".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

/// "a", "a and b", "a, b, c and 7 more". There must be an item.
[[nodiscard]] std::string listing(const std::vector<std::string>& items);

constexpr std::size_t longest_name = 60;  // that a message shows whole

constexpr int usual_digits = 6;
constexpr int all_digits = 17;

/// At most `digits` significant digits, with no trailing zeros: "0.25", "1e-12", "∞", "NaN".
[[nodiscard]] std::string number(double value, int digits = usual_digits);

/// `value` down to the second digit of its `uncertainty`: "0.4423" for 0.0012. As `number` if that is 0.
[[nodiscard]] std::string rounded(double value, double uncertainty);

/// The significant digits of `value` down to the second digit of `uncertainty`.
[[nodiscard]] int digits_for(double value, double uncertainty);

}  // namespace mixwell
