#include "verification/experiment/execute/ranks.h"

#include <cstdlib>
#include <initializer_list>

namespace mixwell {
namespace {

/// The value of the first of these variables of the environment that is set.
std::size_t from_launcher(std::initializer_list<const char*> names, std::size_t otherwise) {
  for (const char* name : names) {
    if (const char* value = std::getenv(name)) return std::strtoul(value, nullptr, 10);
  }
  return otherwise;
}

}  // namespace

Ranks::Ranks() {
  if (std::getenv("PMIX_RANK") == nullptr) return;
  own_ = from_launcher({"PMIX_RANK"}, 0);
  count_ = from_launcher({"OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}, 1);
  connect();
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
  connected_ = library() != nullptr;
  if (!connected_) return;
  int number = 0;
  LOADED(MPI_Init_thread)(nullptr, nullptr, MPI_THREAD_SERIALIZED, &number);
  LOADED(MPI_Comm_rank)(MPI_COMM_WORLD, &number);
  own_ = number;
  LOADED(MPI_Comm_size)(MPI_COMM_WORLD, &number);
  count_ = number;
}

Ranks::~Ranks() {
  if (connected_) LOADED(MPI_Finalize)();
}

void Ranks::send(std::size_t to, std::string_view bytes) const {
  for (std::size_t at = 0; connected_ && at <= bytes.size(); at += piece) {
    const std::string_view part = bytes.substr(at, piece);
    LOADED(MPI_Send)
    (part.data(), static_cast<int>(part.size()), MPI_BYTE, static_cast<int>(to), 0, MPI_COMM_WORLD);
  }
}

std::optional<Ranks::Message> Ranks::poll() const {
  int arrived = 0;
  MPI_Status status;
  // Open MPI looks in its queue first and takes in new messages afterwards, so one call can miss them.
  for (int call = 0; connected_ && call < 2 && arrived == 0; ++call)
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
