#include "verification/experiment/execute/saved_work.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "verification/experiment/execute/packet.h"
#include "verification/experiment/execute/tasks.h"

namespace mixwell {
namespace {

/// Each record ends in this. It holds the program's hash, so another program's records read as damaged.
std::uint64_t checksum(std::string_view record) {
  return Seed(program_hash()).derive(std::hash<std::string_view>{}(record)).key();
}

}  // namespace

SavedWork::SavedWork(const std::filesystem::path& folder, std::chrono::milliseconds delay)
    : file_(folder / file_name), next_write_(std::chrono::steady_clock::now() + delay) {
  if (open_file(0)) load();
}

SavedWork::~SavedWork() {
  if (descriptor_ >= 0) close(descriptor_);
}

bool SavedWork::open_file(int flags) {
  constexpr mode_t usual_permissions = 0666;
  descriptor_ = open(file_.c_str(), flags | O_RDWR | O_APPEND | O_NOFOLLOW | O_CLOEXEC, usual_permissions);
  // Some clusters' file systems have no locks; the checksums still guard what is read.
  if (descriptor_ >= 0 && flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    close(std::exchange(descriptor_, -1));
  return descriptor_ >= 0;
}

void SavedWork::load() {
  const std::string bytes = read_own_file(file_).bytes;
  PacketReader reader(bytes);
  try {
    for (std::string_view record = reader.text(); reader.number() == checksum(record);
         record = reader.text()) {
      PacketReader parts(record);
      const std::uint64_t key = parts.number();
      earlier_[key] = parts.all<double>();
      loaded_bytes_ = bytes.size() - reader.left();
    }
  } catch (const std::out_of_range&) {
    // The end of the file, or of what was written before the kill.
  }
  saving_ = ftruncate(descriptor_, static_cast<off_t>(loaded_bytes_)) == 0;
}

std::optional<std::vector<double>> SavedWork::find(std::uint64_t key) {
  const std::scoped_lock lock(mutex_);
  auto found = earlier_.extract(key);
  if (!found || !trusted_) return std::nullopt;
  ++reused_;
  return std::move(found.mapped());
}

void SavedWork::add(std::uint64_t key, std::span<const double> values) {
  const std::scoped_lock lock(mutex_);
  if (!saving_) return;
  pending_.push_back(std::move(Packet().put(key).put_all(values).bytes));
  if (std::chrono::steady_clock::now() >= next_write_) write_pending();
}

void SavedWork::write_pending() {
  std::error_code ignored;
  if (descriptor_ < 0) {
    std::filesystem::create_directories(file_.parent_path(), ignored);
    saving_ = open_file(O_CREAT);
    // A run that held the file until now may have left half a record, which would hide all that follows it.
    if (saving_) load();
  }
  if (!room_) room_ = std::filesystem::space(file_, ignored).available / 2;
  Packet records;
  for (const std::string& record : std::exchange(pending_, {})) records.put(record).put(checksum(record));
  const std::string& bytes = records.bytes;
  saving_ = saving_ && bytes.size() <= *room_ &&
            write(descriptor_, bytes.data(), bytes.size()) == std::ssize(bytes);
  *room_ -= bytes.size();
  // Replicates that take microseconds would cost less than their writes. Slower ones earn a write each.
  next_write_ += std::chrono::microseconds(200);
}

std::string SavedWork::finish(bool whole) {
  saving_ = false;
  const bool spared =
      !whole && !earlier_.empty() && ftruncate(descriptor_, static_cast<off_t>(loaded_bytes_)) == 0;
  if (descriptor_ >= 0 && !spared) unlink(file_.c_str());
  return reused_ == 0 ? "" : fmt::format("Resumed: {} replicates were saved by an earlier run.\n", reused_);
}

}  // namespace mixwell
