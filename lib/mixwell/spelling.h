#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mixwell {

/// The end of a message about an unknown `word`: the nearest of `known` if one is near, or else all of them.
[[nodiscard]] std::string suggestion(std::string_view word, const std::vector<std::string>& known);

}  // namespace mixwell
