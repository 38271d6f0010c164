#pragma once

// Which of the user's files a job touches, and whether they have changed since.

#include <cstdint>
#include <functional>
#include <string>

namespace mixwell {

enum class Access : std::uint8_t { about_to_read, written };

/// From now on `observer` is told of each access, from any thread. Call it before other threads start.
void observe_accesses(std::function<void(const std::string& path, Access)> observer);

/// `read_file` calls this itself, even for a file that is missing.
void note_access(const std::string& path, Access access);

/// Changes whenever the file is written or replaced, even if its date is put back. 0 if it is no plain file.
[[nodiscard]] std::uint64_t stamp_of_file(const std::string& path);

}  // namespace mixwell
