#include "mixwell/diagnostics/averages.h"

#include <cmath>
#include <numeric>

#include "mixwell/error.h"

namespace mixwell::diagnostics {

double mean_lag_products(simd::Grid draws, const double* x, std::size_t first, std::size_t last) {
  if (last >= draws.elements) fail("a lag of {} needs longer chains than {} draws", last, draws.elements);
  const std::size_t chains = draws.chains;
  const std::size_t terms = (draws.elements - last) * chains;
  const auto dot = [](const double* a, const double* b, std::size_t count) {
    double total = 0;
    simd::Loop(simd::Op::dot, {count, 1}, &total, simd::each(a), simd::each(b))();
    return total;
  };
  if (first == last) return dot(x, x + last * chains, terms) / static_cast<double>(terms);
  // Each draw's window is the one before it, moved on. A stretch of them at a time stays in cache.
  constexpr std::size_t cached_numbers = 1024;
  const std::size_t stretch = (cached_numbers / chains + 1) * chains;
  std::vector<double> windows(chains + stretch);
  for (std::size_t lag = first; lag <= last; ++lag) {
    for (std::size_t i = 0; i < chains; ++i) windows[i] += x[lag * chains + i];
  }
  double total = dot(x, windows.data(), chains);
  for (std::size_t done = chains; done < terms; done += stretch) {
    const std::size_t count = std::min(stretch, terms - done);
    const double* entering = x + done + last * chains;
    const double* leaving = x + done + first * chains - chains;
    for (std::size_t i = 0; i < count; ++i) windows[chains + i] = windows[i] + (entering[i] - leaving[i]);
    total += dot(x + done, &windows[chains], count);
    std::copy_n(&windows[count], chains, windows.begin());
  }
  return total / static_cast<double>(terms);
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

double cost_to_reach(std::span<const double> costs, std::span<const double> errors, double level) {
  std::size_t next = errors.size();
  while (next > 0 && errors[next - 1] < level) --next;
  if (next == errors.size()) return undefined;
  if (next == 0) return costs[0];
  const double error = errors[next - 1];
  return costs[next - 1] *
         std::pow(costs[next] / costs[next - 1], std::log(error / level) / std::log(error / errors[next]));
}

}  // namespace mixwell::diagnostics
