#include "verification/comparison/state_function.h"

namespace mixwell::comparison {

bool StateFunction::can_give(const models::Model& model, formula::Value value) {
  const formula::Values state = model.inputs();
  return std::ranges::all_of(formula::dependencies({value}), [&](formula::Value node) {
    if (node->operation != nullptr) return !node->draws();
    return node->constant || std::ranges::find(state, node) != state.end();
  });
}

StateFunction::StateFunction(const models::Model& model, formula::Value value)
    : program_(model.graph(), std::vector<formula::Values>{model.inputs()},
               std::vector<formula::Values>{formula::Values{value}}),
      size_(value->size) {}

simd::Buffer StateFunction::at(std::span<const double> states, std::size_t count) const {
  constexpr std::size_t cached_numbers = 4096;
  constexpr std::size_t vector_width = 8;
  constexpr std::size_t most_together = 64;
  const std::size_t state_size = states.size() / count;
  const std::size_t fitting = cached_numbers / (state_size + program_.scratch_size() + size_);
  const std::size_t together =
      fitting == 0
          ? 1
          : std::min(count, std::clamp(fitting / vector_width * vector_width, vector_width, most_together));
  formula::Tape tape(program_, together);
  simd::Buffer in(state_size * together);
  simd::Buffer out(size_ * together);
  simd::Buffer all(size_ * count);
  for (std::size_t next = 0; next < count; next += together) {
    const std::size_t first = std::min(next, count - together);  // the last batch overlaps the one before
    for (std::size_t i = 0; i < state_size; ++i)
      std::copy_n(&states[i * count + first], together, &in[i * together]);
    tape.run({in.data()}, {out.data()});
    for (std::size_t i = 0; i < size_; ++i)
      std::copy_n(&out[i * together], together, &all[i * count + first]);
  }
  return all;
}

}  // namespace mixwell::comparison
