#include "verification/experiment/execute/replicate.h"

namespace mixwell {

models::Seeds seeds_of_run(Seed experiment, const std::string& run, std::size_t replicate,
                           bool shared_start) {
  // No run can have the name of the starts.
  return {experiment.derive(run).derive(replicate),
          shared_start ? std::optional(experiment.derive("the starts").derive(replicate)) : std::nullopt};
}

ReplicatePlan::ReplicatePlan(Names& names, const Definition& definition, const Point& point,
                             const Values& wanted) {
  Values outputs = wanted;
  const auto generates = [](Value node) { return node->operation != nullptr && node->operation->random; };
  // Random functions share a stream, so all are called: no value may depend on which others are wanted.
  if (std::ranges::any_of(formula::dependencies(wanted), generates)) {
    const Values& generators = names.generators_at(point);
    outputs.insert(outputs.end(), generators.begin(), generators.end());
  }
  for (const Value output : outputs) result_size_ += output->size;

  const Values needs = formula::dependencies(outputs);
  std::vector<Values> inputs;
  double stored_numbers = 0;
  auto numbers = static_cast<double>(result_size_);
  const auto& runs = names.runs_at(point);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    Values stored;
    std::ranges::copy_if(needs, std::back_inserter(stored),
                         [&](Value node) { return runs[i]->stores(node); });
    if (stored.empty()) continue;
    runs_.push_back({definition.runs[i].name, definition.runs[i].shared_start, stored, {*runs[i], stored}});
    auto own = static_cast<double>(runs_.back().recording.working_size());
    for (const Value array : stored) {
      inputs.push_back({array});
      own += static_cast<double>(array->size);
      stored_numbers += static_cast<double>(array->size);
    }
    together_ = std::max(together_, runs_.back().recording.together());
    if (own > numbers) largest_part_ = "runs." + runs_.back().name;
    numbers += own;
  }
  const auto& program = program_.emplace(names.graph(), inputs, std::vector<Values>{outputs});
  constexpr double most_numbers_together = 0x1p24;
  while (together_ > 1 && static_cast<double>(together_) * stored_numbers > most_numbers_together)
    together_ /= 2;
  numbers += static_cast<double>(together_ - 1) * stored_numbers;
  bytes_ = sizeof(double) * (numbers + static_cast<double>(program.scratch_size()));
}

Replicator::Replicator(const ReplicatePlan& plan)
    : plan_(plan), tape_(plan.program_.value(), 1), results_(plan.result_size_) {}

void Replicator::run(Seed experiment, std::span<const std::size_t> replicates, const Receiver& receive) {
  while (pointers_.size() < replicates.size()) {
    std::vector<double*>& own = pointers_.emplace_back();
    for (const auto& run : plan_.runs_) {
      for (const Value array : run.stored) own.push_back(arrays_.emplace_back(array->size).data());
    }
  }
  // No run can have the name of the measures.
  const Seed measures = experiment.derive("the measures");
  std::size_t first = 0;
  for (const auto& [name, shared_start, stored, recording] : plan_.runs_) {
    std::vector<models::Recording::Replicate> all;
    for (const std::size_t replicate : replicates) {
      all.push_back({seeds_of_run(experiment, name, replicate, shared_start),
                     std::span(pointers_[all.size()]).subspan(first, stored.size())});
    }
    recording.run_replicates(all);
    first += stored.size();
  }
  for (std::size_t i = 0; i < replicates.size(); ++i) {
    Stream stream(measures.derive(replicates[i]));
    tape_.run(std::span<const double* const>(pointers_[i].data(), first), std::array{results_.data()},
              &stream);
    receive(i, results_);
  }
}

}  // namespace mixwell
