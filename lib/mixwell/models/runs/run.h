#pragma once

#include "mixwell/models/runs/chain_batch.h"

namespace mixwell::models {

struct Lengths {
  std::size_t chains = 1;
  std::size_t warmup = 0;
  std::size_t draws = 1;  // that are kept
  std::size_t thin = 1;
  /// After warm-up, and after each stretch of this many draws, the chains start afresh. 0 is never.
  std::size_t restart = 0;

  [[nodiscard]] std::size_t iterations() const { return warmup + draws * thin; }
};

/// Chains of one sampler on one model, compiled but not yet run, and all that can be stored of them.
class Run {
 public:
  struct Definition {
    std::string place;
    Lengths lengths;
    ModelDefinition model;
    NamedFormulas start;
    NamedFormulas record;  // formulas of the state, the statistics, `previous.x` and `proposed.x`
  };

  /// Throws if the chains cannot start.
  Run(const Definition& definition, Scope& constants,
      const std::function<Sampler(SamplerScope&)>& make_sampler);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const Start& start() const { return start_; }
  [[nodiscard]] const Lengths& lengths() const { return lengths_; }
  [[nodiscard]] std::size_t batches() const { return (lengths_.chains + batch_size_ - 1) / batch_size_; }

  /// Variables, the model's `let`, records, and the statistics that the sampler has.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  /// Those of the statistics that the sampler adds to the usual ones.
  [[nodiscard]] const std::vector<std::string>& own_statistics() const { return own_statistics_; }

  /// One chain's value of one of `names`.
  [[nodiscard]] Value find(std::string_view name) { return records_->find(name); }
  /// The same for a statistic, even one that a name of the model hides. Empty if the sampler has none.
  [[nodiscard]] Value statistic(std::string_view name) { return statistics_.find(name); }

  /// An input of the graph that stands for the stored array: [chain, draw, ...], or [chain, ...] for what
  /// each chain ends with. Empty if there is nothing of this name.
  [[nodiscard]] Value stored(std::string_view name);
  /// The same for any value of one chain, at every draw or only the `final` one.
  [[nodiscard]] Value store(Value value, bool final = false);
  /// The same before the warm-up, for a value of the state alone.
  [[nodiscard]] Value store_start(Value value);
  /// The same with an eighth of all iterations to go, warm-up included.
  [[nodiscard]] Value store_late(Value value);
  /// A stored array that says, for each chain, whether it ended with NaN in the state behind this one.
  [[nodiscard]] Value lost(Value stored);
  [[nodiscard]] bool stores(Value input) const { return quantities_.contains(input->id); }

 private:
  friend class Recording;

  /// Inputs of the graph that lie together in an array that a batch can give after any step.
  struct Source {
    Values inputs;
    std::function<const double*(ChainBatch&)> read;
  };
  enum class Moment { start, each_draw, late, end };
  struct Quantity {
    Value value;  // for one chain at one moment
    Moment moment = Moment::each_draw;
  };

  [[nodiscard]] bool is_timing(Value stored) const;

  void add_records(const NamedFormulas& records);
  void add_statistics(ChainBatch& probe);
  void add_statistic(const std::string& name, const Shape& shape,
                     std::function<const double*(ChainBatch&)> read, bool logical = false);
  /// Offers each variable and `let` at another state, as `prefix.name`.
  Values add_other_state(const std::string& prefix, std::function<const double*(ChainBatch&)> read);

  Lengths lengths_;
  Model model_;
  Start start_;
  SamplerScope sampler_scope_;
  Sampler sampler_;
  std::size_t batch_size_;
  bool shares_batches_ = false;  // with other replicates, which leaves its draws as they are
  Scope statistics_;
  std::unique_ptr<Scope> records_;
  std::vector<Source> sources_;
  Values previous_, random_records_, timings_;
  std::vector<std::string> names_, own_statistics_;
  std::map<std::string, Value, std::less<>> stored_;
  std::map<std::size_t, Value> lost_;           // by the id of the test
  std::map<std::size_t, Quantity> quantities_;  // by the id of the stored array
};

}  // namespace mixwell::models
