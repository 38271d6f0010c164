#pragma once

// Replicates that are no experiment's, but that threads and ranks share and a later run resumes all the same.

#include "verification/experiment/execute/replicate.h"

namespace mixwell {

/// Threads may share it.
class Workload {
 public:
  Workload() = default;
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  /// Bytes from which another rank builds the same workload.
  [[nodiscard]] virtual std::string packed() const = 0;
  /// Equal in two runs of one program only if the values are.
  [[nodiscard]] virtual std::uint64_t hash() const = 0;
  /// How many replicates are best made at once.
  [[nodiscard]] virtual std::size_t together() const = 0;
  /// A replicate's values depend on its number alone.
  virtual void make(std::span<const std::size_t> replicates, const Replicator::Receiver& receive) const = 0;
};

using Unpacker = std::unique_ptr<Workload> (*)(std::string_view packed, const Registry& registry);

/// Another rank could not take up the work, through no fault of the work.
class RankError : public Error {
 public:
  using Error::Error;
};

}  // namespace mixwell
