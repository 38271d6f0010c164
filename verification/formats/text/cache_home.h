#pragma once

#include <cstdlib>
#include <filesystem>

namespace mixwell {

/// mixwell in $XDG_CACHE_HOME, or in ~/.cache. Empty if there is neither.
[[nodiscard]] inline std::filesystem::path cache_home() {
  // The XDG specification has a relative path ignored.
  if (const char* chosen = std::getenv("XDG_CACHE_HOME"); chosen != nullptr && *chosen == '/')
    return std::filesystem::path(chosen) / "mixwell";
  const char* home = std::getenv("HOME");
  return home == nullptr || *home == '\0' ? "" : std::filesystem::absolute(home) / ".cache/mixwell";
}

}  // namespace mixwell
