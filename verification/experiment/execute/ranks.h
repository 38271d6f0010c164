#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace mixwell {

/// What mpirun or srun has told this process. One that neither started is rank 0 of 1.
struct Launch {
  std::size_t own = 0;
  std::size_t count = 1;
  bool pmix = false;               // Open MPI can work with no other launcher
  std::size_t unlinked_tasks = 1;  // that srun has started without MPI, and that are therefore no ranks
  bool is_task_itself = false;     // and not started by a script that is one of those

  [[nodiscard]] static Launch from_environment();

  /// Open MPI aborts the second program that starts it in one launch. This is true for the first that asks.
  [[nodiscard]] bool take_only_start() const;
};

/// The processes of one launch; the only code that knows MPI. One thread may use it at a time.
class Ranks {
 public:
  struct Message {
    std::size_t from;
    std::string bytes;
  };

  explicit Ranks(Launch launch);
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  ~Ranks();  // NOLINT(performance-trivially-destructible): it is, in a build without MPI

  [[nodiscard]] std::size_t own() const { return launch_.own; }
  [[nodiscard]] std::size_t count() const { return launch_.count; }
  /// Why the ranks cannot talk, with the remedy. Empty if they can.
  [[nodiscard]] std::string_view obstacle() const { return obstacle_; }

  void send(std::size_t to, std::string_view bytes) const;
  /// Does not wait for one, since MPI would spin on a core that has replicates to make.
  [[nodiscard]] std::optional<Message> poll() const;

 private:
  void connect();

  Launch launch_;
  std::string_view obstacle_;
  bool started_ = false;
};

}  // namespace mixwell
