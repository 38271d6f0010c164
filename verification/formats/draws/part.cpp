#include "verification/formats/draws/part.h"

#include <algorithm>

#include "verification/parallel.h"

namespace mixwell {

DrawsPart DrawsPart::of(Draws draws) {
  std::vector<std::size_t> lengths(draws.chains, draws.length);
  return {std::move(draws), std::move(lengths)};
}

void DrawsPart::change_each(const std::function<void(std::vector<double>&)>& change) {
  for_each_index(draws.variables.size(), [&](std::size_t v) { change(draws.variables[v].values); });
  for (std::vector<double>* record : {&draws.divergent, &draws.tree_depth, &draws.energy}) {
    if (!record->empty()) change(*record);
  }
}

void DrawsPart::select(const std::vector<std::size_t>& places) {
  change_each([&](std::vector<double>& values) { values = selected(values, places); });
}

void DrawsPart::keep_last(std::vector<std::size_t> counts) {
  if (counts == lengths) return;
  change_each([&](std::vector<double>& values) {
    std::size_t kept = 0;
    std::size_t end = 0;
    for (std::size_t c = 0; c < counts.size(); ++c) {
      end += lengths[c];
      for (std::size_t t = end - counts[c]; t < end; ++t) values[kept++] = values[t];
    }
    values.resize(kept);
  });
  lengths = std::move(counts);
}

std::vector<double> selected(const std::vector<double>& values, const std::vector<std::size_t>& places) {
  std::vector<double> result(places.size());
  std::ranges::transform(places, result.begin(), [&](std::size_t place) { return values[place]; });
  return result;
}

}  // namespace mixwell
