#include "verification/experiment/execute/report_cache.h"

#include <fmt/core.h>
#include <link.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "mixwell/error.h"
#include "mixwell/random/stream.h"
#include "mixwell/simd/dispatch.h"
#include "verification/experiment/execute/packet.h"
#include "verification/formats/text/accesses.h"
#include "verification/formats/text/cache_home.h"
#include "verification/formats/text/input.h"

namespace mixwell {
namespace {

namespace fs = std::filesystem;

constexpr const char* link_to_mark = "report";
constexpr std::size_t largest_entry = std::size_t{1} << 28U;

std::string cache_name_of(const std::string& text) {
  return fmt::format("{:016x}", std::hash<std::string>{}(text));
}

/// Each file ends in this, so that of another program or key reads as damaged.
std::string ending_of(std::string_view bytes, std::uint64_t program, std::uint64_t key) {
  return Packet().put(Seed(program).derive(key).derive(std::hash<std::string_view>{}(bytes)).key()).bytes;
}

void replace_entry(const fs::path& file, const std::string& bytes) {
  const fs::path draft = fmt::format("{}.{}", file.string(), getpid());
  std::error_code ignored;
  if (std::ofstream(draft, std::ios::binary) << bytes << std::flush) fs::rename(draft, file, ignored);
  fs::remove(draft, ignored);
}

}  // namespace

std::uint64_t program_stamp() {
  static const std::uint64_t files = [] {
    std::uint64_t stamp = stamp_of_file("/proc/self/exe");
    const auto add = [](dl_phdr_info* library, std::size_t /*size*/, void* sum) {
      *static_cast<std::uint64_t*>(sum) += stamp_of_file(library->dlpi_name);
      return 0;
    };
    if (stamp != 0) dl_iterate_phdr(add, &stamp);
    return stamp;
  }();
  if (files == 0) return 0;
  const char* chosen = std::getenv("MIXWELL_SIMD");
  return Seed(files).derive(chosen != nullptr ? chosen : simd::instruction_sets().front()).key();
}

ReportCache::ReportCache(const fs::path& mark, bool trusted) {
  std::error_code error;
  mark_ = fs::weakly_canonical(fs::absolute(mark), error);
  // Without /proc, this program cannot be told from another.
  if (const fs::path home = cache_home(); !home.empty() && !error && program_ != 0)
    folder_ = home / "results" / cache_name_of(mark_);
  trusted_ = trusted && !folder_.empty() && fs::exists(mark_, error);
}

std::optional<std::string> ReportCache::find(const std::string& name, std::uint64_t key) try {
  if (!trusted_) return std::nullopt;
  const std::string file = cache_name_of(name);
  std::string bytes = read_own_file(folder_ / file).bytes;
  const std::size_t size = bytes.size() - std::min(bytes.size(), sizeof key);
  if (bytes.substr(size) != ending_of(std::string_view(bytes).substr(0, size), program_, key))
    return std::nullopt;
  bytes.resize(size);
  const std::scoped_lock lock(mutex_);
  found_.insert(file);
  return bytes;
} catch (const Error&) {
  return std::nullopt;
}

void ReportCache::keep(const std::string& name, std::uint64_t key, std::string bytes) {
  if (folder_.empty() || bytes.size() > largest_entry) return;
  bytes += ending_of(bytes, program_, key);
  const std::scoped_lock lock(mutex_);
  kept_[cache_name_of(name)] = std::move(bytes);
}

/// A new report is the occasion to clear what is left of those that are gone.
void ReportCache::make_folder() const {
  std::error_code error;
  if (fs::is_symlink(folder_ / link_to_mark, error)) return;
  fs::create_directories(folder_, error);
  fs::permissions(folder_, fs::perms::owner_all, error);
  fs::create_symlink(mark_, folder_ / link_to_mark, error);
  for (const fs::directory_entry& other : fs::directory_iterator(folder_.parent_path())) {
    const fs::path link = other.path() / link_to_mark;
    if (fs::is_symlink(link, error) && fs::status(link, error).type() == fs::file_type::not_found)
      fs::remove_all(other, error);
  }
}

void ReportCache::finish(bool whole) try {
  if (folder_.empty()) return;
  make_folder();
  for (const auto& [file, bytes] : kept_) replace_entry(folder_ / file, bytes);
  if (!whole) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    const std::string file = entry.path().filename();
    if (file != link_to_mark && !found_.contains(file) && !kept_.contains(file)) fs::remove(entry);
  }
} catch (const fs::filesystem_error&) {
  // The next run only takes longer.
}

}  // namespace mixwell
