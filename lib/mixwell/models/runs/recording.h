#pragma once

#include "mixwell/models/runs/run.h"

namespace mixwell::models {

/// Runs chains and stores some of what a Run offers. Threads may share it.
class Recording {
 public:
  /// `wanted` are values of `run.stored`.
  Recording(const Run& run, const Values& wanted);

  struct Replicate {
    Seeds seeds;
    std::span<double* const> arrays;  // one for each of `wanted`
  };
  /// Runs all the chains of each. Its draws depend on its seeds, and not on what is wanted or on the others.
  void run_replicates(std::span<const Replicate> replicates) const;
  /// How many of so many replicates are best run at once.
  [[nodiscard]] std::size_t together(std::size_t replicates = SIZE_MAX) const;

  /// Runs one batch of each, side by side.
  void run_batch(std::size_t batch, std::span<const Replicate> replicates) const;
  /// Runs one batch, which is a single chain or all of them. Each element of each of `wanted` has a place of
  /// its own, indexed [draw][chain of the batch].
  void run_into_columns(std::size_t batch, Seed seed, std::span<const std::vector<double*>> columns,
                        const OnIterations& on_iterations = {}) const;

  /// The numbers that a batch holds while it runs, roughly.
  [[nodiscard]] std::size_t working_size() const;
  /// Whether any of `wanted` rests on a clock.
  [[nodiscard]] bool is_timed() const { return timed_; }

 private:
  /// The quantities that are stored at the same moments.
  struct Group {
    Group(const Run& run, const Values& wanted, Run::Moment moment);

    std::vector<std::size_t> arrays;  // their places among the wanted
    std::vector<std::size_t> sizes;
    std::vector<const Run::Source*> sources;  // that it reads
    std::size_t row_size = 0;
    bool is_state = false;  // a row is a copy of it
    bool needs_previous = false;
    bool draws = false;  // variates of its own
    std::optional<formula::Program> program;
  };
  class Writer;
  /// Where the first draw of an element of one of the wanted goes.
  using Destination = std::function<double*(std::size_t replicate, std::size_t array, std::size_t element,
                                            std::size_t draws)>;

  /// A chain's draws are put `spacing` apart.
  void run(std::size_t batch, std::vector<Seeds> replicates, const Destination& destination,
           std::size_t spacing, const OnIterations& on_iterations = {}) const;

  const Run& run_;
  Group at_start_, each_draw_, late_, at_end_;
  bool timed_;
};

}  // namespace mixwell::models
