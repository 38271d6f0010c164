#include "verification/experiment/evidence.h"

#include <cmath>
#include <deque>
#include <limits>

#include "verification/experiment/cluster.h"
#include "verification/experiment/fixed_elements.h"
#include "verification/experiment/saved_work.h"

namespace mixwell {

Sample Sample::part(std::size_t first, std::size_t count) const {
  const std::size_t start = starts[first];
  const std::size_t size = (first + count < starts.size() ? starts[first + count] : sources.size()) - start;
  const std::size_t each = std::max<std::size_t>(replicates, 1);
  const auto own_values = std::span(values).subspan(start * each, size * each);
  const auto own_sources = std::span(sources).subspan(start, size);
  Sample own{
      replicates, {}, {own_values.begin(), own_values.end()}, {own_sources.begin(), own_sources.end()}};
  for (std::size_t i = first; i < first + count; ++i) own.starts.push_back(starts[i] - start);
  return own;
}

/// Evaluates quantities at chosen values of their measures.
class Evidence::Resampler {
 public:
  Resampler(const Evidence& evidence, const Values& quantities) {
    Values inputs;
    for (const Measure* measure : measures_behind(evidence.names_, quantities)) {
      const std::vector<double>& values = evidence.replicates_.at(measure);
      const std::size_t size = measure->average->size;
      const bool random = measure->average->random;
      if (random)
        sample_.replicates =
            std::min(values.size() / size, sample_.replicates > 0 ? sample_.replicates : looks.back());
      for (std::size_t i = 0; i < size; ++i)
        columns_.push_back({&values[i], random ? size : 0, measure->average->logical});
      inputs.push_back(measure->average);
    }
    std::size_t size = 0;
    for (const Value quantity : quantities)
      sample_.starts.push_back(std::exchange(size, size + quantity->size));
    sample_.values.resize(size * count());
    sample_.sources.resize(size);
    arguments_.resize(columns_.size());
    results_.resize(size);
    tape_.emplace(formula::Program(evidence.names_.graph(), {inputs}, {quantities}), 1);
  }

  Sample each_replicate() && {
    for (std::size_t replicate = 0; replicate < count(); ++replicate) {
      evaluate([&](std::size_t i) { return columns_[i][replicate]; });
      for (std::size_t j = 0; j < results_.size(); ++j) sample_.values[j * count() + replicate] = results_[j];
    }
    return std::move(sample_);
  }

  Sample pseudo_values() && {
    if (sample_.replicates == 0) return std::move(*this).each_replicate();
    const auto n = static_cast<double>(count());
    std::vector<double> means;
    for (const Column& column : columns_) {
      double shift = 0;
      for (std::size_t replicate = 0; replicate < count(); ++replicate)
        shift += column.difference(replicate, column[0]);
      means.push_back(column[0] + shift / n);
    }
    evaluate([&](std::size_t i) { return means[i]; });
    const std::vector<double> whole = results_;
    trace_sources(means, whole);
    for (std::size_t left_out = 0; left_out < count(); ++left_out) {
      evaluate(
          [&](std::size_t i) { return means[i] - columns_[i].difference(left_out, means[i]) / (n - 1); });
      for (std::size_t j = 0; j < whole.size(); ++j) {
        sample_.values[j * count() + left_out] =
            whole[j] == results_[j] ? whole[j] : whole[j] + (n - 1) * (whole[j] - results_[j]);
      }
    }
    return std::move(sample_);
  }

 private:
  struct Column {
    const double* first;
    std::size_t stride;
    bool logical;

    double operator[](std::size_t replicate) const { return first[replicate * stride]; }
    /// 0 between equal infinities.
    [[nodiscard]] double difference(std::size_t replicate, double from) const {
      return (*this)[replicate] == from ? 0 : (*this)[replicate] - from;
    }
  };

  [[nodiscard]] std::size_t count() const { return std::max<std::size_t>(sample_.replicates, 1); }

  [[nodiscard]] Sample::Source source_of(const Column& column) const {
    std::vector<double> values;
    for (std::size_t replicate = 0; replicate < count(); ++replicate) values.push_back(column[replicate]);
    const auto unusual = too_few_unusual(values);
    if (column.stride == 0 || !unusual) return Sample::Source::varied;
    return *unusual > 0 || column.logical ? Sample::Source::rare : Sample::Source::constant;
  }

  /// Finds the results that depend on rare or constant measures by nudging those, each by another amount.
  void trace_sources(const std::vector<double>& means, const std::vector<double>& whole) {
    std::vector<Sample::Source> sources;
    for (const Column& column : columns_) sources.push_back(source_of(column));
    for (const Sample::Source kind : {Sample::Source::constant, Sample::Source::rare}) {
      evaluate([&](std::size_t i) {
        const double nudge = 1e-3 * (1 + std::abs(means[i])) * (2 + std::sin(static_cast<double>(i)));
        return sources[i] == kind ? means[i] + nudge : means[i];
      });
      for (std::size_t j = 0; j < whole.size(); ++j) {
        if (results_[j] != whole[j]) sample_.sources[j] = kind;
      }
    }
  }

  template <class Argument>
  void evaluate(Argument argument) {
    for (std::size_t i = 0; i < arguments_.size(); ++i) arguments_[i] = argument(i);
    tape_.value().run({arguments_.data()}, {results_.data()});
  }

  std::vector<Column> columns_;
  Sample sample_;
  std::vector<double> arguments_, results_;
  std::optional<formula::Tape> tape_;
};

Evidence::Evidence(Names& names, const Definition& definition, std::uint64_t seed, std::size_t workers,
                   Sharing sharing)
    : names_(names),
      definition_(definition),
      seed_(seed_of(definition, seed)),
      workers_(workers),
      sharing_(sharing) {
  if (sharing.cluster != nullptr || sharing.saved != nullptr) assignment_ = {definition, seed, workers};
}

void Evidence::extend(const Values& quantities, std::size_t replicates) {
  // Measures that lack the same replicates at the same point are made together.
  std::map<std::tuple<Point, std::size_t, std::size_t>, std::vector<const Measure*>> lacking;
  for (const Measure* measure : measures_behind(names_, quantities)) {
    const std::size_t made = replicates_[measure].size() / measure->average->size;
    const std::size_t wanted = measure->average->random ? replicates : 1;
    if (made < wanted) lacking[{measure->point, made, wanted}].push_back(measure);
  }
  std::deque<Job> jobs;
  std::vector<Task> missing;
  for (const auto& [key, measures] : lacking) {
    const auto& [point, made, wanted] = key;
    std::vector<std::string> measure_names;
    for (const Measure* measure : measures) measure_names.push_back(measure->name);
    Job& job = jobs.emplace_back(names_, definition_, point, measure_names);
    for (std::size_t i = 0; i < measures.size(); ++i) {
      std::vector<double>& values = replicates_[measures[i]];
      values.resize(wanted * measures[i]->average->size);
      job.destinations[i].first = values.data();
    }
    for (std::size_t replicate = made; replicate < wanted; ++replicate) missing.push_back({&job, replicate});
  }
  SavedWork* const saved = sharing_.saved;
  std::erase_if(missing, [&](const Task& task) {
    const auto values = saved != nullptr ? saved->find(task.key(assignment_)) : std::nullopt;
    if (values) task.store(*values);
    return values.has_value();
  });
  Tasks tasks(std::move(missing), [&](const Task& task, std::span<const double> values) {
    task.store(values);
    if (saved != nullptr) saved->add(task.key(assignment_), values);
  });
  if (sharing_.cluster != nullptr) {
    sharing_.cluster->perform(tasks, assignment_);
  } else {
    tasks.perform(seed_, workers_);
  }
  tasks.throw_first_error();
}

Sample Evidence::pseudo_values(const Values& quantities) const {
  Sample sample = Resampler(*this, quantities).pseudo_values();
  for (std::size_t quantity = 0; sample.replicates > 0 && quantity < quantities.size(); ++quantity) {
    std::vector<bool> fixed;  // worked out only where an element never varied
    for (std::size_t i = 0; i < quantities[quantity]->size; ++i) {
      const auto values = sample.of(quantity, i);
      if (std::ranges::count(values, values[0]) < std::ssize(values)) continue;
      if (fixed.empty()) fixed = fixed_elements(quantities[quantity], names_);
      if (fixed[i]) sample.sources[sample.starts[quantity] + i] = Sample::Source::fixed;
    }
  }
  return sample;
}

Sample Evidence::each_replicate(const Values& quantities) const {
  return Resampler(*this, quantities).each_replicate();
}

std::map<std::size_t, std::vector<std::size_t>> Evidence::by_replicates(
    const std::vector<Values>& groups) const {
  constexpr std::size_t exact = std::numeric_limits<std::size_t>::max();
  std::unordered_map<std::size_t, std::size_t> made;  // by a node's id
  const auto fewest = [&](const Values& nodes) {
    std::size_t count = exact;
    for (const Value node : nodes) count = std::min(count, made.at(node->id));
    return count;
  };
  Values all;
  for (const Values& group : groups) all.insert(all.end(), group.begin(), group.end());
  for (const Value node : formula::dependencies(all)) {
    const Measure* measure = node->random ? names_.measure_of(node) : nullptr;
    made[node->id] =
        measure != nullptr ? replicates_.at(measure).size() / node->size : fewest(node->arguments);
  }
  std::map<std::size_t, std::vector<std::size_t>> indices;
  for (std::size_t i = 0; i < groups.size(); ++i) indices[fewest(groups[i])].push_back(i);
  return indices;
}

void Evidence::sample_groups(const std::vector<Values>& groups, Sampling sampling,
                             const std::function<void(std::size_t, const Sample&)>& receive) const {
  constexpr std::size_t elements_at_once = 1U << 15U;
  for (const auto& [replicates, indices] : by_replicates(groups)) {
    for (std::size_t next = 0, end = 0; next < indices.size();) {
      Values quantities;
      for (std::size_t elements = 0; end < indices.size() && elements < elements_at_once; ++end) {
        for (const Value quantity : groups[indices[end]]) elements += quantities.emplace_back(quantity)->size;
      }
      const Sample sample = (this->*sampling)(quantities);
      for (std::size_t first = 0; next < end; first += groups[indices[next++]].size())
        receive(indices[next], sample.part(first, groups[indices[next]].size()));
    }
  }
}

std::vector<std::vector<Estimate>> Evidence::estimates(const Values& quantities) const {
  std::vector<Values> groups;
  for (const Value quantity : quantities) groups.push_back({quantity});
  std::vector<std::vector<Estimate>> estimates(quantities.size());
  sample_groups(groups, &Evidence::pseudo_values, [&](std::size_t index, const Sample& sample) {
    const std::optional<Range> range = natural_range(quantities[index]);
    for (std::size_t i = 0; i < quantities[index]->size; ++i) {
      const auto values = sample.of(0, i);
      const bool exact = sample.replicates == 0 || sample.sources[i] == Sample::Source::fixed;
      estimates[index].push_back((exact ? Interval{values[0]} : interval_of(values, range)).estimate());
    }
  });
  return estimates;
}

std::vector<double> Evidence::first_replicate(const Point& point, const Values& values) const {
  const ReplicatePlan plan(names_, definition_, point, values);
  Replicator replicator(plan);
  const auto results = replicator.run(seed_, 0);
  return {results.begin(), results.end()};
}

std::vector<const Measure*> measures_behind(const Names& names, const Values& quantities) {
  std::vector<const Measure*> measures;
  for (const Value node : formula::dependencies(quantities)) {
    if (const Measure* measure = names.measure_of(node)) measures.push_back(measure);
  }
  return measures;
}

std::optional<Range> natural_range(Value quantity) {
  // A comparison of averages is true or false as well, but says nothing of a single replicate.
  const auto computes = [](Value node) {
    return node->operation != nullptr && node->operation->loop.has_value();
  };
  if (!quantity->logical || computes(quantity) ||
      std::ranges::any_of(formula::dependencies({quantity}), computes))
    return std::nullopt;
  return Range{0, 1};
}

}  // namespace mixwell
