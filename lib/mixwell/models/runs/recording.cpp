#include "mixwell/models/runs/recording.h"

#include "mixwell/models/runs/batch_size.h"

namespace mixwell::models {
namespace {

/// Passes the iterations on, and calls `act` once they go beyond `iteration`.
OnIterations also_on_passing(std::size_t iteration, std::function<void()> act, OnIterations on_iterations) {
  return [iteration, act = std::move(act), on_iterations = std::move(on_iterations),
          done = 0UL](std::size_t more) mutable {
    if (done <= iteration && iteration < done + more) act();
    done += more;
    if (on_iterations) on_iterations(more);
  };
}

}  // namespace

Recording::Group::Group(const Run& run, const Values& wanted, Run::Moment moment) {
  Values row;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const Run::Quantity& quantity = run.quantities_.at(wanted[i]->id);
    if (quantity.moment != moment) continue;
    arrays.push_back(i);
    sizes.push_back(quantity.value->size);
    row.push_back(quantity.value);
  }
  // Random records share a stream, so all are drawn: no value may depend on which others are wanted.
  const auto is_random = [](Value value) { return value->random; };
  draws = std::ranges::any_of(row, is_random);
  if (draws) row.insert(row.end(), run.random_records_.begin(), run.random_records_.end());
  for (const Value value : row) row_size += value->size;

  const Values needs = formula::dependencies(row);
  const auto needed = [&](const Values& inputs) {
    return std::ranges::find_first_of(needs, inputs) != needs.end();
  };
  std::vector<Values> inputs;
  for (const Run::Source& source : run.sources_) {
    if (!needed(source.inputs)) continue;
    inputs.push_back(source.inputs);
    sources.push_back(&source);
  }
  is_state = row == run.model().inputs();
  needs_previous = needed(run.previous_);
  program.emplace(run.model().graph(), inputs, std::vector<Values>{row});
}

/// Collects rows, [element][chain], and moves them into arrays indexed [element][draw][chain] several draws
/// at a time, so that even one wide chain writes whole cache lines.
class Recording::Writer {
 public:
  Writer(const Group& group, ChainBatch& chains, std::size_t replicates, std::size_t draws,
         const Destination& destination, std::size_t spacing)
      : group_(group),
        chains_(chains),
        count_(chains.batch().chains / replicates),
        draws_(draws),
        spacing_(spacing),
        tape_(group.program.value(), chains.batch().chains),
        inputs_(group.sources.size()),
        row_stride_(padded(group.row_size * chains.batch().chains)),
        capacity_(std::min(draws, rows_to_hold(row_stride_, count_))),
        rows_(capacity_ * row_stride_) {
    for (std::size_t i = 0; i < group.arrays.size(); ++i) {
      for (std::size_t element = 0; element < group.sizes[i]; ++element) {
        for (std::size_t r = 0; r < replicates; ++r)
          columns_.push_back(destination(r, group.arrays[i], element, draws));
      }
    }
  }

  void write(Stream& stream) {
    const std::array row{rows_.data() + held_ * row_stride_};
    if (const simd::Buffer& state = chains_.batch().state; !group_.is_state) {
      for (std::size_t i = 0; i < inputs_.size(); ++i) inputs_[i] = group_.sources[i]->read(chains_);
      tape_.run(inputs_, row, &stream);
    } else if (state.size() == 1) {
      *row[0] = state[0];
    } else {
      std::ranges::copy(state, row[0]);
    }
    if (++held_ == capacity_ || written_ + held_ == draws_) flush();
  }

  static std::size_t rows_to_hold(std::size_t row_size, std::size_t chains) {
    constexpr std::size_t cached_numbers = 1024;
    constexpr std::size_t run_of_numbers = 32;
    return std::max(cached_numbers / (row_size + 1), run_of_numbers / chains) + 1;
  }

 private:
  /// Rows a power of two apart would compete for the same cache sets.
  static std::size_t padded(std::size_t size) { return size >= 256 ? (size + 7) / 8 * 8 + 8 : size; }

  void flush() {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const double* source = rows_.data() + i * count_;
      double* out = columns_[i] + written_ * spacing_;
      if (count_ == 1) {
        for (std::size_t row = 0; row < held_; ++row) out[row * spacing_] = source[row * row_stride_];
      } else if (count_ == row_stride_ && count_ == spacing_) {
        std::copy_n(source, held_ * count_, out);
      } else {
        for (std::size_t row = 0; row < held_; ++row)
          std::copy_n(source + row * row_stride_, count_, out + row * spacing_);
      }
    }
    written_ += std::exchange(held_, 0);
  }

  const Group& group_;
  ChainBatch& chains_;
  std::size_t count_;  // the chains of one replicate
  std::size_t draws_, spacing_;
  std::vector<double*> columns_;
  formula::Tape tape_;
  std::vector<const double*> inputs_;
  std::size_t row_stride_, capacity_;
  simd::Buffer rows_;
  std::size_t held_ = 0;
  std::size_t written_ = 0;
};

Recording::Recording(const Run& run, const Values& wanted)
    : run_(run),
      at_start_(run, wanted, Run::Moment::start),
      each_draw_(run, wanted, Run::Moment::each_draw),
      late_(run, wanted, Run::Moment::late),
      at_end_(run, wanted, Run::Moment::end),
      timed_(std::ranges::any_of(wanted, [&](Value each) { return run.is_timing(each); })) {}

std::size_t Recording::together(std::size_t replicates) const {
  if (timed_ || !run_.shares_batches_) return 1;
  const std::size_t width = std::max(run_.sampler_.widest, each_draw_.program.value().widest());
  return replicates_in_a_batch(run_.sampler_, width, run_.model().state_size(), run_.lengths().chains,
                               replicates);
}

void Recording::run_replicates(std::span<const Replicate> replicates) const {
  while (!replicates.empty()) {
    const std::size_t count = together(replicates.size());
    for (std::size_t batch = 0; batch < run_.batches(); ++batch) run_batch(batch, replicates.first(count));
    replicates = replicates.subspan(count);
  }
}

void Recording::run_batch(std::size_t batch, std::span<const Replicate> replicates) const {
  const std::size_t chains = run_.lengths().chains;
  const auto destination = [&](std::size_t r, std::size_t array, std::size_t element, std::size_t draws) {
    return replicates[r].arrays[array] + element * draws * chains + batch * run_.batch_size_;
  };
  std::vector<Seeds> seeds;
  for (const Replicate& replicate : replicates) seeds.push_back(replicate.seeds);
  run(batch, std::move(seeds), destination, chains);
}

void Recording::run_into_columns(std::size_t batch, Seed seed, std::span<const std::vector<double*>> columns,
                                 const OnIterations& on_iterations) const {
  const auto destination = [&](std::size_t, std::size_t array, std::size_t element, std::size_t) {
    return columns[array][element];
  };
  run(batch, {{seed}}, destination, run_.batch_size_, on_iterations);
}

void Recording::run(std::size_t batch, std::vector<Seeds> replicates, const Destination& destination,
                    std::size_t spacing, const OnIterations& on_iterations) const {
  const Lengths& lengths = run_.lengths();
  const std::size_t first = batch * run_.batch_size_;
  const std::size_t count = std::min(run_.batch_size_, lengths.chains - first);
  for (Seeds& seeds : replicates) seeds.own = seeds.own.derive(batch);
  ChainBatch chains(run_.start_, run_.sampler_, first, count, replicates);
  Streams records(each_draw_.draws || at_end_.draws ? replicates.size() : 1, count,
                  [&](std::size_t r) { return replicates[r].own.derive("record"); });
  Writer writer(each_draw_, chains, replicates.size(), lengths.draws, destination, spacing);
  const auto write_once = [&](const Group& group) {
    if (!group.arrays.empty())
      Writer(group, chains, replicates.size(), 1, destination, spacing).write(records.all());
  };
  write_once(at_start_);
  if (on_iterations) on_iterations(0);
  const std::size_t late = lengths.iterations() - (lengths.iterations() + 7) / 8;
  if (late_.arrays.empty() || late >= lengths.warmup) {
    chains.warm_up(lengths.warmup, on_iterations);
  } else {
    chains.warm_up(lengths.warmup, also_on_passing(
                                       late, [&] { write_once(late_); }, on_iterations));
  }
  const std::size_t late_draw = late < lengths.warmup ? SIZE_MAX : (late - lengths.warmup) / lengths.thin;
  const std::size_t stretch = iterations_between_calls(lengths.draws);
  for (std::size_t draw = 0, told = 0; draw < lengths.draws; ++draw) {
    if (lengths.restart > 0 && draw % lengths.restart == 0) chains.restart(run_.start_, first);
    std::size_t unkept = lengths.thin - 1;
    if (draw == late_draw) {
      const std::size_t before = (late - lengths.warmup) % lengths.thin;
      chains.advance(before);
      write_once(late_);
      unkept -= before;
    }
    if (unkept > 0) chains.advance(unkept);
    if (each_draw_.needs_previous) chains.remember();
    chains.advance(1);
    writer.write(records.all());
    if (on_iterations && (draw + 1 == told + stretch || draw + 1 == lengths.draws))
      on_iterations((draw + 1 - std::exchange(told, draw + 1)) * lengths.thin);
  }
  write_once(at_end_);
}

std::size_t Recording::working_size() const {
  constexpr std::size_t arrays_in_a_kernel = 16;
  const std::size_t chains = run_.batch_size_ * together();
  const std::size_t rows =
      std::min(run_.lengths().draws, Writer::rows_to_hold(each_draw_.row_size * chains, run_.batch_size_));
  return chains * (arrays_in_a_kernel * std::max(run_.sampler_.widest, run_.model().state_size()) +
                   rows * each_draw_.row_size + each_draw_.program.value().scratch_size());
}

}  // namespace mixwell::models
