#pragma once

#include <filesystem>

namespace mixwell {

/// Without its dots, unless it would then lead elsewhere, as `link/..` does.
[[nodiscard]] inline std::filesystem::path tidy_path(const std::filesystem::path& path) {
  const std::filesystem::path normal = path.lexically_normal();
  std::error_code ignored;
  const bool same = normal == path || weakly_canonical(absolute(normal, ignored), ignored) ==
                                          weakly_canonical(absolute(path, ignored), ignored);
  return same ? normal : path;
}

}  // namespace mixwell
