#include "mixwell/finite/simulation.h"

#include <algorithm>

namespace mixwell::finite {

Simulator::Simulator(const Matrix& transitions)
    : size_(static_cast<int>(transitions.rows())), cells_(transitions.size()) {
  std::vector<int> light;
  std::vector<int> heavy;
  for (Index state = 0; state < size_; ++state) {
    const auto cell = [&](Index column) -> Cell& { return cells_[column * size_ + state]; };
    // What rounding leaves of a cell goes to the likeliest move, and never to an impossible one.
    int likeliest = 0;
    transitions.row(state).maxCoeff(&likeliest);
    light.clear();
    heavy.clear();
    for (int j = 0; j < size_; ++j) {
      cell(j) = {transitions(state, j) * size_, {j, likeliest}};
      (cell(j).threshold < 1 ? light : heavy).push_back(j);
    }
    while (!light.empty() && !heavy.empty()) {
      Cell& filled = cell(light.back());
      light.pop_back();
      const int giver = filled.next[1] = heavy.back();
      cell(giver).threshold -= 1 - filled.threshold;
      if (cell(giver).threshold >= 1) continue;
      heavy.pop_back();
      light.push_back(giver);
    }
  }
}

void Simulator::run(Index start, std::span<const double> uniforms, std::span<int> states) const {
  if (start < 0 || start >= size_) fail("there is no state {}; the chain has {}", start + 1, size_);
  const int size = size_;
  Index state = start;
  for (std::size_t t = 0; t < states.size(); ++t) {
    const double scaled = uniforms[t] * size;
    const Index column = std::min(static_cast<int>(scaled), size - 1);
    const Cell& cell = cells_[column * size + state];
    state = states[t] = cell.next[scaled - static_cast<double>(column) >= cell.threshold ? 1 : 0];
  }
}

}  // namespace mixwell::finite
