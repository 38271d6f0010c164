#pragma once

#include "mixwell/models/run.h"

namespace mixwell::models {

/// Runs chains and stores some of what a Run offers. Threads may share it.
class Recording {
 public:
  /// `wanted` are values of `run.stored`.
  Recording(const Run& run, const Values& wanted);

  /// Writes this batch's chains into `arrays`, which has one for each of `wanted`. The draws depend on the
  /// seed and the batch, and not on what is wanted.
  void run_batch(std::size_t batch, Seed seed, std::span<double* const> arrays) const;

  struct Replicate {
    Seeds seeds;
    std::span<double* const> arrays;
  };
  /// Runs all the chains of each. Its draws do not depend on which others run with it.
  void run_replicates(std::span<const Replicate> replicates) const;
  /// How many replicates take hardly longer than one.
  [[nodiscard]] std::size_t most_together() const { return most_together_; }

  /// The same for a batch of one chain, with a place of its own for each element of each of `wanted`, where
  /// its draws lie together.
  void run_chain(std::size_t chain, Seed seed, std::span<const std::vector<double*>> columns) const;

  /// The numbers that a batch holds while it runs, roughly.
  [[nodiscard]] std::size_t working_size() const;

 private:
  /// The quantities that are stored at the same moments.
  struct Group {
    Group(const Run& run, const Values& wanted, bool final);

    std::vector<std::size_t> arrays;  // their places among the wanted
    std::vector<std::size_t> sizes;
    std::vector<const Run::Source*> sources;  // that it reads
    std::size_t row_size = 0;
    bool needs_previous = false;
    bool draws = false;  // variates of its own
    std::optional<formula::Program> program;
  };
  class Writer;
  /// Where the first draw of an element of one of the wanted goes; null if it is not kept.
  using Destination = std::function<double*(std::size_t replicate, std::size_t array, std::size_t element,
                                            std::size_t draws)>;

  /// A chain's draws are put `spacing` apart.
  void run(std::size_t batch, std::vector<Seeds> replicates, const Destination& destination,
           std::size_t spacing) const;
  void run_side_by_side(std::size_t batch, std::span<const Replicate> replicates, std::size_t least) const;

  const Run& run_;
  Group each_draw_, at_end_;
  std::size_t most_together_;
};

}  // namespace mixwell::models
