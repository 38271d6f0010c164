#include "mixwell/diagnostics/averages.h"

#include <numeric>

#include "mixwell/error.h"

namespace mixwell::diagnostics {

double mean_lag_products(Chains chains, std::size_t first, std::size_t last) {
  if (last >= chains.length()) fail("a lag of {} needs longer chains than {} draws", last, chains.length());
  const std::size_t count = chains.length() - last;
  double total = 0;
  for (std::size_t chain = 0; chain < chains.count; ++chain) {
    const std::span<const double> x = chains[chain];
    double window = 0;
    for (std::size_t lag = first; lag <= last; ++lag) window += x[lag];
    total += x[0] * window;
    for (std::size_t t = 1; t < count; ++t) {
      window += x[t + last] - x[t + first - 1];
      total += x[t] * window;
    }
  }
  return total / static_cast<double>(chains.count * count);
}

std::vector<double> running_means(Chains chains, std::span<const std::size_t> lengths) {
  std::vector<double> means;
  std::size_t summed = 0;
  double sum = 0;
  for (const std::size_t length : lengths) {
    if (length <= summed || length > chains.length())
      fail("the numbers of draws must rise from 1 to at most {}, unlike {}", chains.length(), length);
    for (std::size_t i = 0; i < chains.count; ++i)
      sum += std::reduce(chains[i].data() + summed, chains[i].data() + length);
    summed = length;
    means.push_back(sum / static_cast<double>(length * chains.count));
  }
  return means;
}

}  // namespace mixwell::diagnostics
