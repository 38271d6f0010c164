#include "verification/cli/watch.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <ostream>
#include <thread>

#include "mixwell/error.h"
#include "verification/cli/streams.h"
#include "verification/experiment/execute/packet.h"
#include "verification/experiment/execute/report_cache.h"
#include "verification/formats/text/accesses.h"
#include "verification/process.h"
#include "verification/report/publish/directory.h"
#include "verification/report/publish/signals.h"
#include "verification/report/text/text.h"

namespace mixwell::cli {
namespace {

namespace fs = std::filesystem;

/// By absolute path. Asking again and again works on any file system, and however an editor saves.
using Stamps = std::map<std::string, std::uint64_t>;

std::string watched_name(const fs::path& path) { return fs::absolute(path); }

bool is_an_editors(const std::string& name) {
  return name.starts_with('.') || name.ends_with('~') || name.ends_with('#');
}

/// Only that a file is there counts, so that a log which grows in the folder starts no run.
void add_names_below(const fs::path& folder, const fs::path& report, std::set<std::string>& names) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator();
       entry.increment(error)) {
    if (is_an_editors(entry->path().filename())) continue;
    if (entry->is_symlink(error) || !entry->is_directory(error)) {
      names.insert(entry->path());
    } else if (!fs::equivalent(*entry, report, error)) {
      add_names_below(*entry, report, names);
    }
  }
}

struct Sight {
  Stamps files;
  std::set<std::string> names;

  bool operator==(const Sight&) const = default;
};

Sight look(const Invocation& call, const std::string& report, Stamps files) {
  Sight sight{std::move(files)};
  for (auto& [path, stamp] : sight.files) stamp = stamp_of_file(path);
  for (const std::string& operand : call.operands)
    add_names_below(watched_name(operand), report, sight.names);
  return sight;
}

/// A file that came or changed, or else one that went. Empty if there is none.
std::string first_change(const Sight& before, const Sight& now) {
  for (const auto& [path, stamp] : now.files) {
    if (before.files.at(path) != stamp) return path;
  }
  std::vector<std::string> names;
  std::ranges::set_symmetric_difference(before.names, now.names, std::back_inserter(names));
  std::erase_if(names, [&](const std::string& name) { return now.files.contains(name); });
  return names.empty() ? "" : names.front();
}

[[noreturn]] void be_the_job(const Invocation& call, const std::function<Status()>& job, int log) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  // The stamp comes before the reading, so that no change during the job is missed.
  observe_accesses([log](const std::string& path, Access access) {
    Packet record;
    record.put(watched_name(path)).put(stamp_of_file(path)).put(static_cast<std::uint64_t>(access));
    std::ignore = write(log, record.bytes.data(), record.bytes.size());
  });
  const int status = status_of(job, call.out, call.err);
  call.out.flush();
  call.err.flush();
  _exit(status);
}

/// Each file as it was when it was first read, or when the job had written it.
Stamps stamps_in(const std::string& log) {
  Stamps stamps;
  for (PacketReader reader(log); reader.left() > 0;) {
    const std::string path(reader.text());
    const std::uint64_t stamp = reader.number();
    if (static_cast<Access>(reader.number()) == Access::written || !stamps.contains(path))
      stamps[path] = stamp;
  }
  return stamps;
}

/// In a process of its own, because a library or a sampler in Python is loaded only once in one, and may
/// crash it. Returns the files that it read, or with the `earlier` ones too if it did not get to its end.
Stamps do_once(const Invocation& call, const std::function<Status()>& job, Stamps earlier) {
  const int log = memfd_create("mixwell", MFD_CLOEXEC);
  const pid_t child = log < 0 || fcntl(log, F_SETFL, O_APPEND) != 0 ? -1 : fork();
  if (child < 0) fail("--watch cannot start a run: {}", std::generic_category().message(errno));
  if (child == 0) be_the_job(call, job, log);
  int status = 0;
  {
    // So the job has ended, and left the report whole, before a signal ends this process.
    const report::DeferredSignals deferred;
    status = wait_for_child(child, report::DeferredSignals::stop_if_asked);
  }
  if (WIFSIGNALED(status)) call.err << "mixwell: the run was ended: " << strsignal(WTERMSIG(status)) << '\n';
  std::string records(lseek(log, 0, SEEK_END), '\0');
  std::ignore = pread(log, records.data(), records.size(), 0);
  close(log);
  Stamps stamps = stamps_in(records);
  if (WIFSIGNALED(status) || WEXITSTATUS(status) == cannot_run) stamps.merge(earlier);
  return stamps;
}

}  // namespace

void watch(const Invocation& call, const std::string& report, const std::function<Status()>& job) {
  using namespace std::chrono_literals;
  std::ignore = program_stamp();  // now, as its files may be replaced while this code runs on
  std::chrono::steady_clock::duration pause = 100ms;
  const auto look_later = [&](const Sight& before) {
    std::this_thread::sleep_for(pause);
    const auto start = std::chrono::steady_clock::now();
    Sight sight = look(call, report, before.files);
    constexpr int idleness = 20;  // however large the folder
    pause = std::max<decltype(pause)>(100ms, idleness * (std::chrono::steady_clock::now() - start));
    return sight;
  };
  for (Sight seen = look(call, report, {});;) {
    seen.files = do_once(call, job, std::move(seen.files));
    call.err << "Watching for changes; Ctrl-C stops.\n" << std::flush;
    std::string changed;
    // It waits until an editor has finished saving, by when its scratch file is gone again.
    for (Sight last = seen; changed.empty();) {
      Sight now = look_later(seen);
      if (now == last) changed = first_change(seen, now);
      if (!changed.empty()) seen = now;
      last = std::move(now);
    }
    const std::string shown = fs::path(changed).lexically_normal().lexically_proximate(fs::current_path());
    call.err << '\n' << report::printable(shown) << " has changed.\n" << std::flush;
  }
}

}  // namespace mixwell::cli
