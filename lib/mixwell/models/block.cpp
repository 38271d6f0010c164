#include "mixwell/models/block.h"

namespace mixwell::models {
namespace {

const std::vector<std::size_t>& sort_in_place(std::vector<std::size_t>& indices) {
  std::ranges::sort(indices);
  return indices;
}

}  // namespace

Block::Block(const Model& model, std::vector<std::size_t> variables, Model::Scale scale, Gradient gradient)
    : density_(model.density(sort_in_place(variables), scale)),
      target_(density_.log_density, density_.free, model.inputs_for({density_.log_density}, density_.free),
              gradient),
      unconstrain_(model.graph(), {model.inputs_for(density_.unconstrained)}, {density_.unconstrained}),
      constrain_(model.graph(), {density_.free, model.inputs_for(density_.declared, density_.free)},
                 {density_.declared}) {
  if (target_.dimension() == 0)
    fail("these parameters have only one possible value, so there is nothing to sample");
  for (std::size_t i = 0, end = 0; i < variables.size(); ++i) {
    const StateVariable& variable = model.variables()[variables[i]];
    names_.emplace(end += density_.free[i]->size, variable.name);
    if (i == 0 || variables[i] != variables[i - 1] + 1) spans_.push_back({variable.offset, 0});
    spans_.back().size += variable.input->size;
    size_ += variable.input->size;
  }
  if (density_.identity && spans_.size() == 1) in_place_ = spans_[0].offset;
  widest_ = std::max(target_.widest(), in_place_ ? target_.dimension() : model.state_size());
}

BlockPosition::BlockPosition(const Block& block, Batch& batch)
    : block_(block),
      batch_(batch),
      own_position_(block.in_place_ ? 0 : block.target_.dimension() * batch.chains),
      position_(block.in_place_ ? batch.state.data() + *block.in_place_ * batch.chains
                                : own_position_.data()),
      declared_(block.size_ * batch.chains),
      unconstrain_(block.unconstrain_, batch.chains),
      constrain_(block.constrain_, batch.chains) {}

const double* BlockPosition::state_at(const double* position) {
  const double* declared = block_.in_place_ ? position : declare(position);
  if (declared_.size() == batch_.state.size()) return declared;
  other_state_ = batch_.state;
  place(declared, other_state_);
  return other_state_.data();
}

const double* BlockPosition::declare(const double* position) {
  constrain_.run({position, batch_.state.data()}, {declared_.data()});
  return declared_.data();
}

void BlockPosition::place(const double* declared, simd::Buffer& state) const {
  for (const auto [offset, size] : block_.spans_) {
    std::copy_n(declared, size * batch_.chains, state.data() + offset * batch_.chains);
    declared += size * batch_.chains;
  }
}

}  // namespace mixwell::models
