#include "verification/experiment/execute/ranks.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <initializer_list>

namespace mixwell {
namespace {

constexpr std::string_view no_mpi =
    "this build has no MPI, or cannot load the Open MPI that it was built with; start it without mpirun, or "
    "install Open MPI and build it again";
constexpr std::string_view other_launcher =
    "its ranks cannot reach one another under this launcher, and would each do the whole job; start them "
    "with "
    "Open MPI's mpirun or with srun --mpi=pmix, or start only one";

/// The value of the first of these variables of the environment that is set.
std::size_t from_launcher(std::initializer_list<const char*> names, std::size_t otherwise) {
  for (const char* name : names) {
    if (const char* value = std::getenv(name)) return std::strtoul(value, nullptr, 10);
  }
  return otherwise;
}

}  // namespace

Launch Launch::from_environment() {
  const auto is_set = [](const char* name) { return std::getenv(name) != nullptr; };
  if (is_set("PMIX_RANK")) {
    return {from_launcher({"PMIX_RANK"}, 0),
            from_launcher({"OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}, 1), true};
  }
  // With -pmi-port, MPICH's mpiexec gives the rank another name, and counts only those on this machine.
  if (is_set("PMI_RANK") || is_set("PMI_ID"))
    return {from_launcher({"PMI_RANK", "PMI_ID"}, 0), from_launcher({"PMI_SIZE", "MPI_LOCALNRANKS"}, 1)};
  return {.unlinked_tasks = from_launcher({"SLURM_STEP_NUM_TASKS"}, 1),
          .is_task_itself = from_launcher({"SLURM_TASK_PID"}, 0) == static_cast<std::size_t>(getpid())};
}

bool Launch::take_only_start() const {
  // The launcher removes this folder when the job ends.
  const char* folder = std::getenv("PMIX_SERVER_TMPDIR");
  const char* job = std::getenv("PMIX_NAMESPACE");
  if (!pmix || folder == nullptr || job == nullptr) return true;
  const std::string mark = fmt::format("{}/mixwell.{}.{}", folder, job, own);
  const int file = open(mark.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) return errno != EEXIST;
  close(file);
  return true;
}

Ranks::Ranks(Launch launch) : launch_(launch), obstacle_(launch.pmix ? no_mpi : other_launcher) {
  if (launch.pmix) connect();
}

}  // namespace mixwell

#ifdef MIXWELL_MPI_LIBRARY
#include <dlfcn.h>

#define OMPI_SKIP_MPICXX
#include <mpi.h>

// MPI is loaded only under a launcher: it takes longer to load than a small job takes, and need not be
// installed. So its functions are looked up by name, as are the objects behind Open MPI's constants.
#define LOADED(name) reinterpret_cast<decltype(&(name))>(dlsym(library(), #name))
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, name) static_cast<type>(dlsym(library(), #name))

namespace mixwell {
namespace {

/// MPI counts in an int, so a message goes in pieces. The first one that is shorter than this ends it.
constexpr std::size_t piece = std::size_t{1} << 20U;

void* library() {
  // Global, because Open MPI's plug-ins look for its symbols.
  static void* const handle = dlopen(MIXWELL_MPI_LIBRARY, RTLD_NOW | RTLD_GLOBAL);
  return handle;
}

}  // namespace

void Ranks::connect() {
  started_ = library() != nullptr;
  if (!started_) return;
  int granted = 0;
  int size = 0;
  LOADED(MPI_Init_thread)(nullptr, nullptr, MPI_THREAD_SERIALIZED, &granted);
  LOADED(MPI_Comm_size)(MPI_COMM_WORLD, &size);
  if (static_cast<std::size_t>(size) != launch_.count) {
    obstacle_ = other_launcher;
  } else if (granted < MPI_THREAD_SERIALIZED) {
    obstacle_ = "this Open MPI allows calls from only one thread; use one that grants MPI_THREAD_SERIALIZED";
  } else {
    obstacle_ = "";
  }
}

Ranks::~Ranks() {
  if (started_) LOADED(MPI_Finalize)();
}

void Ranks::send(std::size_t to, std::string_view bytes) const {
  for (std::size_t at = 0; obstacle_.empty() && at <= bytes.size(); at += piece) {
    const std::string_view part = bytes.substr(at, piece);
    LOADED(MPI_Send)
    (part.data(), static_cast<int>(part.size()), MPI_BYTE, static_cast<int>(to), 0, MPI_COMM_WORLD);
  }
}

std::optional<Ranks::Message> Ranks::poll() const {
  int arrived = 0;
  MPI_Status status;
  // Open MPI looks in its queue first and takes in new messages afterwards, so one call can miss them.
  for (int call = 0; obstacle_.empty() && call < 2 && arrived == 0; ++call)
    LOADED(MPI_Iprobe)(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &arrived, &status);
  if (arrived == 0) return std::nullopt;
  const int from = status.MPI_SOURCE;
  std::string bytes;
  for (int size = piece; size == piece;) {
    LOADED(MPI_Probe)(from, 0, MPI_COMM_WORLD, &status);
    LOADED(MPI_Get_count)(&status, MPI_BYTE, &size);
    bytes.resize(bytes.size() + size);
    LOADED(MPI_Recv)(&bytes[bytes.size() - size], size, MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  return Message{static_cast<std::size_t>(from), std::move(bytes)};
}

}  // namespace mixwell

#else

namespace mixwell {

void Ranks::connect() {}
Ranks::~Ranks() = default;
void Ranks::send(std::size_t /*to*/, std::string_view /*bytes*/) const {}
std::optional<Ranks::Message> Ranks::poll() const { return std::nullopt; }

}  // namespace mixwell

#endif
