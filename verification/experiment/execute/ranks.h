#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace mixwell {

/// The processes that mpirun or srun started together; the only code that knows MPI. A process that neither
/// started is rank 0 of 1, and never loads it. One thread may use it at a time.
class Ranks {
 public:
  struct Message {
    std::size_t from;
    std::string bytes;
  };

  Ranks();
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  ~Ranks();  // NOLINT(performance-trivially-destructible): it is, in a build without MPI

  [[nodiscard]] std::size_t own() const { return own_; }
  [[nodiscard]] std::size_t count() const { return count_; }
  /// False where the build or the machine has no MPI: the ranks know their numbers but cannot talk.
  [[nodiscard]] bool connected() const { return connected_; }

  void send(std::size_t to, std::string_view bytes) const;
  /// Does not wait for one, since MPI would spin on a core that has replicates to make.
  [[nodiscard]] std::optional<Message> poll() const;

 private:
  void connect();

  std::size_t own_ = 0;
  std::size_t count_ = 1;
  bool connected_ = false;
};

}  // namespace mixwell
