#include "mixwell/models/sampler.h"
#include "mixwell/samplers/warmup.h"

namespace mixwell::models {
namespace {

using formula::Program;
using formula::Tape;

struct Stretch {
  std::size_t offset, size;
};

struct Block {
  CompiledTarget target;
  Program unconstrain, constrain;
  std::vector<Stretch> stretches;  // of the state, which its variables fill
  std::size_t size;                // of all those
  bool has_metric;
  /// Where the block starts in the state, if the kernel can move it there with no transform or copy.
  std::optional<std::size_t> in_place;
  KernelMaker make;
  /// Each parameter's name, by the first unconstrained coordinate past it.
  std::map<std::size_t, std::string> names;
};

/// Keeps a generic kernel's unconstrained positions and the declared state in step.
class Unconstrained final : public KernelWrapper {
 public:
  Unconstrained(const Block& block, Batch& batch)
      : block_(block),
        batch_(batch),
        dimension_(block.target.dimension()),
        in_place_(block.in_place.has_value()),
        own_position_(in_place_ ? 0 : block.target.dimension() * batch.chains),
        position_(block.in_place ? batch.state.data() + *block.in_place * batch.chains
                                 : own_position_.data()),
        declared_(block.size * batch.chains),
        unconstrain_(block.unconstrain, batch.chains),
        constrain_(block.constrain, batch.chains) {
    inner_ =
        block.make(batch.adopt(block.target.instantiate(batch.chains, batch.state.data())), position_, batch);
  }

  void restart() override {
    if (!in_place_) unconstrain_.run({batch_.state.data()}, {position_});
    inner_->restart();
  }

  void step(Stream& stream) override {
    try {
      inner_->step(stream);
    } catch (const Improper& error) {
      throw Improper(error.coordinate(),
                     fmt::format("'{}'", block_.names.upper_bound(error.coordinate())->second));
    }
    if (!in_place_) place(declare(position_), batch_.state);
  }

  const double* proposed() override {
    const double* proposal = inner_->proposed();
    if (proposal == nullptr) return nullptr;
    if (!in_place_) proposal = declare(proposal);
    if (declared_.size() == batch_.state.size()) return proposal;
    proposed_ = batch_.state;
    place(proposal, proposed_);
    return proposed_.data();
  }

  InverseMetric inverse_metric() override {
    if (const InverseMetric own = inner_->inverse_metric(); own.values != nullptr || !block_.has_metric)
      return own;
    ones_.resize(dimension_ * batch_.chains, 1);
    return {ones_.data(), dimension_};
  }

 private:
  const double* declare(const double* position) {
    constrain_.run({position, batch_.state.data()}, {declared_.data()});
    return declared_.data();
  }

  void place(const double* declared, simd::Buffer& state) const {
    for (const auto [offset, size] : block_.stretches) {
      std::copy_n(declared, size * batch_.chains, state.data() + offset * batch_.chains);
      declared += size * batch_.chains;
    }
  }

  const Block& block_;
  Batch& batch_;
  std::size_t dimension_;
  bool in_place_;
  simd::Buffer own_position_;
  double* position_;
  simd::Buffer declared_, proposed_, ones_;
  Tape unconstrain_, constrain_;
};

}  // namespace

Sampler on_block(const Model& model, std::vector<std::size_t> variables, Model::Scale scale,
                 Gradient gradient, KernelMaker make) {
  std::ranges::sort(variables);
  const Model::Density density = model.density(variables, scale);
  std::map<std::size_t, std::string> names;
  std::vector<Stretch> stretches;
  std::size_t size = 0;
  for (std::size_t i = 0, end = 0; i < variables.size(); ++i) {
    const StateVariable& variable = model.variables()[variables[i]];
    names.emplace(end += density.free[i]->size, variable.name);
    if (i == 0 || variables[i] != variables[i - 1] + 1) stretches.push_back({variable.offset, 0});
    stretches.back().size += variable.input->size;
    size += variable.input->size;
  }
  const auto in_place =
      density.identity && stretches.size() == 1 ? std::optional(stretches[0].offset) : std::nullopt;
  const auto block = std::make_shared<const Block>(
      Block{CompiledTarget(density.log_density, density.free,
                           model.inputs_for({density.log_density}, density.free), gradient),
            Program(model.graph(), {model.inputs_for(density.unconstrained)}, {density.unconstrained}),
            Program(model.graph(), {density.free, model.inputs_for(density.declared, density.free)},
                    {density.declared}),
            std::move(stretches), size, scale == Model::Scale::unconstrained, in_place, std::move(make),
            std::move(names)});
  if (block->target.dimension() == 0)
    fail("these parameters have only one possible value, so there is nothing to sample");
  return {
      .make = [block](Batch& batch) { return std::make_unique<Unconstrained>(*block, batch); },
      .widest = std::max(block->target.widest(), in_place ? block->target.dimension() : model.state_size()),
      .one_chain_only = block->make.batching == Batching::one_chain,
      .population = block->make.batching == Batching::population,
      .uses_gradients = gradient == Gradient::used};
}

Sampler on_unconstrained(const Model& model, std::vector<std::size_t> parameters, Gradient gradient,
                         KernelMaker make) {
  return on_block(model, std::move(parameters), Model::Scale::unconstrained, gradient, std::move(make));
}

}  // namespace mixwell::models
