#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace mixwell {

/// Allows comments. Throws, with a remedy, on bad syntax, a key given twice, and nesting or objects past the
/// limits.
[[nodiscard]] nlohmann::ordered_json parse_strictly(const std::string& text, std::size_t deepest,
                                                    std::size_t most_keys);

}  // namespace mixwell
