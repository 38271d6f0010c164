#include "verification/experiment/doubt/sample.h"

namespace mixwell {

Sample Sample::part(std::size_t first, std::size_t count) const {
  const std::size_t start = starts[first];
  const std::size_t size = (first + count < starts.size() ? starts[first + count] : sources.size()) - start;
  const std::size_t each = std::max<std::size_t>(replicates, 1);
  const auto own_values = std::span(values).subspan(start * each, size * each);
  const auto own_sources = std::span(sources).subspan(start, size);
  const auto own_doubts = std::span(doubts).subspan(start, size);
  Sample own{replicates,
             {},
             {own_values.begin(), own_values.end()},
             {own_sources.begin(), own_sources.end()},
             {own_doubts.begin(), own_doubts.end()}};
  for (std::size_t i = first; i < first + count; ++i) own.starts.push_back(starts[i] - start);
  return own;
}

}  // namespace mixwell
