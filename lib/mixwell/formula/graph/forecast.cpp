#include "mixwell/formula/graph/forecast.h"

#include <array>
#include <cmath>
#include <numbers>

namespace mixwell::formula {
namespace {

struct Use {
  const char* what;
  std::size_t amount, limit;
};

std::array<Use, 3> uses_of(const Graph& graph) {
  return {{{"operations", graph.size(), Graph::most_nodes},
           {"numbers in constants", graph.constant_elements(), Graph::most_constant_elements},
           {"steps of the compiler", graph.steps(), Graph::most_steps}}};
}

}  // namespace

void within_limits(const Graph& graph, std::size_t count, Excess excess,
                   const std::function<void(std::size_t)>& compile) {
  constexpr std::size_t fewest_to_forecast = 1024;
  constexpr std::size_t first_sample = 16;
  constexpr std::size_t items_for_each_sampled = 16;  // at least
  constexpr double margin = 64;  // a sample of n must forecast 1 + margin / n times a limit to be believed
  std::vector<bool> done(count);
  std::size_t left = count;
  const auto take = [&](std::size_t i) {
    if (done[i]) return;
    done[i] = true;
    --left;
    compile(i);
  };
  // Multiples of the golden ratio are spread evenly, and fall in step with no pattern in the items.
  double position = 0;
  const auto sample = [&](std::size_t size) {
    const std::size_t end = left - size;
    while (left > end) {
      take(static_cast<std::size_t>(position * static_cast<double>(count)));
      position = std::fmod(position + std::numbers::phi, 1);
    }
  };
  // The first items also pay for what all of them share, so they are compiled before anything is measured.
  // Each sample is then twice as large as the last, and forecasts from its own cost alone.
  if (count >= fewest_to_forecast) sample(first_sample);
  for (std::size_t size = first_sample; count >= fewest_to_forecast && size <= count / items_for_each_sampled;
       size *= 2) {
    const auto before = uses_of(graph);
    sample(size);
    const double doubt = 1 + margin / static_cast<double>(size);
    for (std::size_t i = 0; const auto& [what, amount, limit] : uses_of(graph)) {
      const double each = static_cast<double>(amount - before[i++].amount) / static_cast<double>(size);
      const double total = static_cast<double>(amount) + each * static_cast<double>(left);
      if (total > doubt * static_cast<double>(limit)) {
        fail("about {:.2g} {} are needed for the {} {}, and the limit is {}; {}", total, what, count,
             excess.items, limit, excess.remedy);
      }
    }
  }
  for (std::size_t i = 0; i < count; ++i) take(i);
}

}  // namespace mixwell::formula
