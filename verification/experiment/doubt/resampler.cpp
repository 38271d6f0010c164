#include "verification/experiment/doubt/resampler.h"

namespace mixwell {
namespace {

/// 0 between equal infinities.
double difference(double value, double from) { return value == from ? 0 : value - from; }

constexpr auto as_kept = [](const Resampler::Column& column, std::size_t replicate) {
  return column[replicate];
};

}  // namespace

template <class Read>
std::vector<double> Resampler::means_of(const Read& read) const {
  std::vector<double> means;
  for (const Column& column : columns_) {
    const double first = read(column, 0);
    double shift = 0;
    for (std::size_t replicate = 0; replicate < count(); ++replicate)
      shift += difference(read(column, replicate), first);
    means.push_back(first + shift / static_cast<double>(count()));
  }
  return means;
}

template <class Read>
Sample Resampler::jackknife(const Read& read, const std::vector<double>& means) {
  Sample sample = empty_sample();
  const auto n = static_cast<double>(count());
  const std::vector<double> whole = evaluate([&](std::size_t i) { return means[i]; });
  for (std::size_t left_out = 0; left_out < count(); ++left_out) {
    evaluate([&](std::size_t i) {
      return means[i] - difference(read(columns_[i], left_out), means[i]) / (n - 1);
    });
    for (std::size_t j = 0; j < whole.size(); ++j) {
      sample.values[j * count() + left_out] =
          whole[j] == results_[j] ? whole[j] : whole[j] + (n - 1) * (whole[j] - results_[j]);
    }
  }
  return sample;
}

Resampler::Resampler(Names& names, const Replicates& replicates, Values quantities)
    : names_(names), quantities_(std::move(quantities)) {
  for (const Measure* measure : measures_behind(names, quantities_)) {
    const std::vector<double>& values = replicates.at(measure);
    const std::size_t stride = measure->average->random ? measure->in_replicate->size : 0;
    if (stride > 0)
      replicates_ = std::min(values.size() / stride, replicates_ > 0 ? replicates_ : replicate_counts.back());
    for (std::size_t i = 0; i < measure->average->size; ++i)
      columns_.push_back({measure, i, &values[i], stride});
    inputs_.push_back(measure->average);
  }
  means_ = means_of(as_kept);
  compile();
}

Resampler::Resampler(const Resampler& other, Values quantities)
    : names_(other.names_),
      quantities_(std::move(quantities)),
      inputs_(other.inputs_),
      columns_(other.columns_),
      replicates_(other.replicates_),
      means_(other.means_) {
  compile();
}

void Resampler::compile() {
  std::size_t size = 0;
  for (const Value quantity : quantities_) size += quantity->size;
  arguments_.resize(columns_.size());
  results_.resize(size);
  tape_.emplace(formula::Program(names_.graph(), {inputs_}, {quantities_}), 1);
}

std::vector<double> Resampler::values_of(const Column& column) const {
  std::vector<double> values(count());
  for (std::size_t replicate = 0; replicate < count(); ++replicate) values[replicate] = column[replicate];
  return values;
}

Sample Resampler::empty_sample() const {
  Sample sample{.replicates = replicates_};
  std::size_t size = 0;
  for (const Value quantity : quantities_)
    sample.starts.push_back(std::exchange(size, size + quantity->size));
  sample.values.resize(size * count());
  sample.sources.resize(size);
  sample.doubts.resize(size);
  return sample;
}

Sample Resampler::each_replicate() {
  Sample sample = empty_sample();
  for (std::size_t replicate = 0; replicate < count(); ++replicate) {
    evaluate([&](std::size_t i) { return columns_[i][replicate]; });
    for (std::size_t j = 0; j < results_.size(); ++j) sample.values[j * count() + replicate] = results_[j];
  }
  return sample;
}

Sample Resampler::pseudo_values() { return replicates_ == 0 ? each_replicate() : jackknife(as_kept, means_); }

Sample Resampler::pseudo_values(const Reading& read) { return jackknife(read, means_of(read)); }

}  // namespace mixwell
