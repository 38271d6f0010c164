#include "verification/experiment/replicate.h"

namespace mixwell {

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
  auto numbers = static_cast<double>(result_size_);
  const auto& runs = names.runs_at(point);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    Values stored;
    std::ranges::copy_if(needs, std::back_inserter(stored),
                         [&](Value node) { return runs[i]->stores(node); });
    if (stored.empty()) continue;
    runs_.push_back({definition.runs[i].name,
                     definition.runs[i].shared_start,
                     runs[i]->batches(),
                     stored,
                     {*runs[i], stored}});
    auto own = static_cast<double>(runs_.back().recording.working_size());
    for (const Value array : stored) {
      inputs.push_back({array});
      own += static_cast<double>(array->size);
    }
    if (own > numbers) largest_part_ = "runs." + runs_.back().name;
    numbers += own;
  }
  const auto& program = program_.emplace(names.graph(), inputs, std::vector<Values>{outputs});
  bytes_ = sizeof(double) * (numbers + static_cast<double>(program.scratch_size()));
}

Replicator::Replicator(const ReplicatePlan& plan)
    : plan_(plan), tape_(plan.program_.value(), 1), results_(plan.result_size_) {
  for (const auto& run : plan.runs_) {
    for (const Value array : run.stored) pointers_.push_back(arrays_.emplace_back(array->size).data());
  }
}

std::span<const double> Replicator::run(Seed experiment, std::size_t replicate) {
  std::size_t first = 0;
  for (const auto& [name, shared_start, batches, stored, recording] : plan_.runs_) {
    const Seed seed = experiment.derive(name).derive(replicate);
    const auto starts =
        shared_start ? std::optional(experiment.derive("the starts").derive(replicate)) : std::nullopt;
    for (std::size_t batch = 0; batch < batches; ++batch) {
      recording.run_batch(batch, seed, std::span(pointers_).subspan(first, stored.size()), starts);
    }
    first += stored.size();
  }
  // No run can have this name.
  Stream stream(experiment.derive("the measures").derive(replicate));
  tape_.run(std::span<const double* const>(pointers_.data(), pointers_.size()), std::array{results_.data()},
            &stream);
  return results_;
}

}  // namespace mixwell
