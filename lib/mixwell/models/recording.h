#pragma once

#include "mixwell/models/run.h"

namespace mixwell::models {

/// Runs chains and stores some of what a Run offers. Threads may share it.
class Recording {
 public:
  /// `wanted` are values of `run.stored`.
  Recording(const Run& run, const Values& wanted);

  /// Writes this batch's chains into `arrays`, which has one for each of `wanted`. The draws depend on the
  /// seed and the batch, and not on what is wanted. `starts` gives the starts a seed of their own.
  void run_batch(std::size_t batch, Seed seed, std::span<double* const> arrays,
                 std::optional<Seed> starts = {}) const;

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
    std::vector<bool> reads;  // for each of the run's sources
    std::size_t row_size = 0;
    bool needs_previous = false;
    std::optional<formula::Program> program;
  };
  class Writer;
  /// Where the first draw of an element of one of the wanted goes.
  using Destination = std::function<double*(std::size_t array, std::size_t element, std::size_t draws)>;

  /// A chain's draws are put `spacing` apart.
  void run(std::size_t batch, Seed seed, const Destination& destination, std::size_t spacing,
           std::optional<Seed> starts = {}) const;

  const Run& run_;
  Group each_draw_, at_end_;
};

}  // namespace mixwell::models
