#pragma once

#include <chrono>
#include <filesystem>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace mixwell {

/// The finished replicates of a long run, in a hidden file of the report's folder, for the next run to find
/// if this one is killed. Nothing is saved where the file cannot be written or another run is using it,
/// and it takes at most half of the free space, which the report needs too.
class SavedWork {
 public:
  static constexpr const char* file_name = ".mixwell-saved";

  /// Nothing is written until the run has lasted for `delay`.
  explicit SavedWork(const std::filesystem::path& folder,
                     std::chrono::milliseconds delay = std::chrono::seconds(1));
  SavedWork(const SavedWork&) = delete;
  SavedWork& operator=(const SavedWork&) = delete;
  ~SavedWork();

  /// From now on `find` finds nothing.
  void distrust() { trusted_ = false; }

  /// What an earlier run of this program added under this key. Any thread may call this and `add`.
  [[nodiscard]] std::optional<std::vector<double>> find(std::uint64_t key);
  void add(std::uint64_t key, std::span<const double> values);

  /// Removes the file, once the report is safe. A run of less than the `whole` report leaves the work that it
  /// had no use for, which may be a larger run's. Returns a line for the user if any of it was used.
  std::string finish(bool whole = true);

 private:
  bool open_file(int flags);
  void load();
  void write_pending();

  std::filesystem::path file_;
  std::chrono::steady_clock::time_point next_write_;
  std::mutex mutex_;
  int descriptor_ = -1;
  bool saving_ = true;
  bool trusted_ = true;
  std::size_t loaded_bytes_ = 0;
  std::optional<std::uintmax_t> room_;  // in bytes
  std::unordered_map<std::uint64_t, std::vector<double>> earlier_;
  std::vector<std::string> pending_;
  std::size_t reused_ = 0;
};

}  // namespace mixwell
