#pragma once

#include "mixwell/formula/tape/program.h"
#include "verification/experiment/doubt/sample.h"

namespace mixwell {

/// Evaluates quantities of the averages at chosen values of their measures.
class Resampler {
 public:
  /// One element of a measure, in every replicate.
  struct Column {
    const Measure* measure;
    std::size_t element;
    const double* first;
    std::size_t stride;  // 0 if the measure is not random

    double operator[](std::size_t replicate) const { return first[replicate * stride]; }
    /// Only for a measure that has halves.
    [[nodiscard]] double part(std::size_t index, std::size_t replicate) const {
      return first[replicate * stride + (index + 1) * measure->average->size];
    }
    /// One part of one of the margins of its measure's halves.
    [[nodiscard]] double margin(std::size_t which, std::size_t index, std::size_t replicate) const {
      constexpr std::size_t parts = std::tuple_size_v<Parts>;
      return (first -
              element)[replicate * stride + (1 + parts) * measure->average->size + which * parts + index];
    }
    /// The count of one of its measure's events.
    [[nodiscard]] double event(std::size_t which, std::size_t replicate) const {
      return (first - element)[(replicate + 1) * stride - measure->events.found.size() + which];
    }
  };
  /// What stands for a column's value in a replicate.
  using Reading = std::function<double(const Column&, std::size_t replicate)>;

  Resampler(Names& names, const Replicates& replicates, Values quantities);
  /// For other quantities of the same measures, from as many replicates.
  Resampler(const Resampler& other, Values quantities);

  [[nodiscard]] Names& names() const { return names_; }
  [[nodiscard]] const Values& quantities() const { return quantities_; }
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] std::size_t count() const { return std::max<std::size_t>(replicates_, 1); }
  [[nodiscard]] std::vector<double> values_of(const Column& column) const;
  /// Of each column.
  [[nodiscard]] const std::vector<double>& means() const { return means_; }

  [[nodiscard]] Sample each_replicate();
  [[nodiscard]] Sample pseudo_values();
  [[nodiscard]] Sample pseudo_values(const Reading& read);

  /// All elements of the quantities, with `argument(i)` for the ith column. Valid until the next call.
  template <class Argument>
  const std::vector<double>& evaluate(Argument argument) {
    for (std::size_t i = 0; i < arguments_.size(); ++i) arguments_[i] = argument(i);
    tape_.value().run({arguments_.data()}, {results_.data()});
    return results_;
  }

 private:
  void compile();
  [[nodiscard]] Sample empty_sample() const;
  template <class Read>
  [[nodiscard]] std::vector<double> means_of(const Read& read) const;
  template <class Read>
  [[nodiscard]] Sample jackknife(const Read& read, const std::vector<double>& means);

  Names& names_;
  Values quantities_, inputs_;
  std::vector<Column> columns_;
  std::size_t replicates_ = 0;
  std::vector<double> means_, arguments_, results_;
  std::optional<formula::Tape> tape_;
};

}  // namespace mixwell
