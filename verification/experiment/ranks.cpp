#include "verification/experiment/ranks.h"

#include <cstdlib>

#ifdef MIXWELL_MPIRUN
#include <mpi.h>

namespace mixwell {
namespace {

/// MPI counts in an int, so a message goes in pieces. The first one that is shorter than this ends it.
constexpr std::size_t piece = std::size_t{1} << 20U;

}  // namespace

Ranks::Ranks() : connected_(std::getenv("PMIX_RANK") != nullptr) {
  if (!connected_) return;
  int number = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &number);
  MPI_Comm_rank(MPI_COMM_WORLD, &number);
  own_ = number;
  MPI_Comm_size(MPI_COMM_WORLD, &number);
  count_ = number;
}

Ranks::~Ranks() {
  if (connected_) MPI_Finalize();
}

void Ranks::send(std::size_t to, std::string_view bytes) const {
  for (std::size_t at = 0; connected_ && at <= bytes.size(); at += piece) {
    const std::string_view part = bytes.substr(at, piece);
    MPI_Send(part.data(), static_cast<int>(part.size()), MPI_BYTE, static_cast<int>(to), 0, MPI_COMM_WORLD);
  }
}

std::optional<Ranks::Message> Ranks::poll() const {
  int arrived = 0;
  MPI_Status status;
  // Open MPI looks in its queue first and takes in new messages afterwards, so one call can miss them.
  for (int call = 0; connected_ && call < 2 && arrived == 0; ++call)
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &arrived, &status);
  if (arrived == 0) return std::nullopt;
  const int from = status.MPI_SOURCE;
  std::string bytes;
  for (int size = piece; size == piece;) {
    MPI_Probe(from, 0, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_BYTE, &size);
    bytes.resize(bytes.size() + size);
    MPI_Recv(&bytes[bytes.size() - size], size, MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  return Message{static_cast<std::size_t>(from), std::move(bytes)};
}

}  // namespace mixwell

#else

namespace mixwell {

Ranks::Ranks() {
  if (const char* rank = std::getenv("OMPI_COMM_WORLD_RANK")) own_ = std::strtoul(rank, nullptr, 10);
  if (const char* size = std::getenv("OMPI_COMM_WORLD_SIZE")) count_ = std::strtoul(size, nullptr, 10);
}

Ranks::~Ranks() = default;
void Ranks::send(std::size_t /*to*/, std::string_view /*bytes*/) const {}
std::optional<Ranks::Message> Ranks::poll() const { return std::nullopt; }

}  // namespace mixwell

#endif
