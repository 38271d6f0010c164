#pragma once

#include <numeric>
#include <thread>

#include "mixwell/formula/testing.h"
#include "mixwell/models/library.h"
#include "mixwell/models/runs/recording.h"
#include "verification/formats/models/model_file.h"
#include "verification/kinds/registry.h"

namespace mixwell::testing {

inline const std::string normal =
    R"j({"parameters": {"x": "real[2]"}, "log_density": "x ~ normal(0, [1, 2])"})j";
// Its tails are normal on the unconstrained scale. In lighter ones a Langevin chain sticks.
inline const std::string constrained =
    R"j({"parameters": {"a": "positive", "b": "real"}, "log_density": ["a ~ lognormal(1, 0.5)", "b ~ normal(2 * log(a), 1)"]})j";

/// A run of a sampler on a model. Formulas also know the model `normal` by the name `known`.
class Sampling {
 public:
  Sampling(const std::string& model, const std::string& sampler, models::Lengths lengths,
           const std::string& start = "{}")
      : run_({"run", lengths, read_model(Field::parse(model, "model")),
              Field::parse(start, "start").named_formulas()},
             bench_.scope, [&](models::SamplerScope& scope) {
               return sampler_ = registry_.build(registry_.resolve(Field::parse(sampler, "sampler")), scope,
                                                 lengths);
             }) {}

  [[nodiscard]] const models::Sampler& sampler() const { return sampler_; }

  /// Indexed [element][draw][chain].
  Numbers operator[](const std::string& name) { return on_threads(name, 1); }

  Numbers on_threads(const std::string& name, std::size_t threads) {
    const formula::Value stored = run_.stored(name);
    Numbers values(stored->size);
    const models::Recording recording(run_, {stored});
    const auto work = [&](std::size_t first) {
      for (std::size_t batch = first; batch < run_.batches(); batch += threads)
        recording.run_batch(batch,
                            std::array{models::Recording::Replicate{{Seed(1)}, std::array{values.data()}}});
    };
    {
      std::vector<std::jthread> others;
      for (std::size_t first = 1; first < threads; ++first) others.emplace_back(work, first);
      work(0);
    }
    return values;
  }

 private:
  formula::Functions functions_ = [this] {
    formula::Functions all(&models::library_functions());
    models::add_target_functions(all, [this](std::string_view) -> const models::Model& { return known_; });
    return all;
  }();
  Bench bench_{functions_};
  models::Model known_{read_model(Field::parse(normal, "known")), bench_.scope};
  Registry registry_;
  models::Sampler sampler_;
  models::Run run_;
};

inline double mean(const Numbers& values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

}  // namespace mixwell::testing
