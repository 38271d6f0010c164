#pragma once

#include <map>
#include <set>

#include "verification/experiment/inspect/draws_of_run.h"

namespace mixwell {

/// The axis of an array along which its draws, or else its chains, follow one another.
struct SampleAxis {
  std::size_t axis;
  Beginning beginning;
  /// The draws start again after this many elements: the axis's length, unless an array was flattened into
  /// it.
  std::size_t period;
  bool ordered = true;  // if not, its halves are not those of the run
};

/// Follows a few elements back through the graph, so that any way of indexing draws is understood.
class Tracer {
 public:
  explicit Tracer(const DrawsOfRuns& draws) : draws_(draws) {}

  /// An average is divided once; what is made of it has no draws or chains of its own. But an average over
  /// the chains alone may still drift along its draws.
  void stop_at(formula::Value node);

  /// Among the axes from `first` to before `end`.
  std::optional<SampleAxis> find_axis(const formula::Values& arrays, std::size_t first, std::size_t end);

  /// Whether the argument has several draws of a run that is about its target, and the node is of no one
  /// draw.
  bool pools(formula::Value node, formula::Value argument);

 private:
  /// Where an element of an array comes from. A variate's `draw` is its place among those drawn with it.
  struct Source {
    std::optional<std::size_t> draw, chain;
    Beginning beginning = Beginning::none;

    /// Of a sum that runs from this element to the other.
    [[nodiscard]] Source shared_with(const Source& other) const {
      return {draw == other.draw ? draw : std::nullopt, chain == other.chain ? chain : std::nullopt,
              beginning};
    }
    [[nodiscard]] int rank() const { return (draw ? 2 : 0) + (chain ? 1 : 0); }
  };

  std::optional<std::size_t> period_of(formula::Value array, std::size_t axis,
                                       std::optional<std::size_t> Source::*coordinate);
  bool has_several_draws(formula::Value array, std::size_t stride, std::size_t count);
  Source trace(formula::Value node, std::size_t element);
  [[nodiscard]] Source stored(formula::Value input, std::size_t element) const;
  Source computed(formula::Value node, std::size_t element);
  Source rearranged(formula::Value node, std::size_t element);
  Source multiplied(formula::Value node, std::size_t element);

  const DrawsOfRuns& draws_;
  std::set<std::size_t> stops_;
  std::map<std::pair<std::size_t, std::size_t>, Source> known_;
  std::size_t depth_ = 0;
};

}  // namespace mixwell
