#include "mixwell/models/sampler.h"
#include "mixwell/samplers/tuned.h"

namespace mixwell::models {
namespace {

using formula::Program;
using formula::Tape;

struct Block {
  CompiledTarget target;
  Program unconstrain, constrain;
  /// Where the block starts in the state, if the kernel can move it there with no transform or copy.
  std::optional<std::size_t> in_place;
  KernelMaker make;
  /// Each parameter's name, by the first unconstrained coordinate past it.
  std::map<std::size_t, std::string> names;
};

/// Keeps a generic kernel's unconstrained positions and the declared state in step.
class Unconstrained final : public Kernel {
 public:
  Unconstrained(const Block& block, Batch& batch)
      : block_(block),
        batch_(batch),
        dimension_(block.target.dimension()),
        in_place_(block.in_place.has_value()),
        own_position_(in_place_ ? 0 : block.target.dimension() * batch.chains),
        position_(block.in_place ? batch.state.data() + *block.in_place * batch.chains
                                 : own_position_.data()),
        declared_(batch.state.size()),
        unconstrain_(block.unconstrain, batch.chains),
        constrain_(block.constrain, batch.chains),
        inner_(block.make(batch.adopt(block.target.instantiate(batch.chains, batch.state.data())), position_,
                          batch)) {}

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
    if (!in_place_) std::copy_n(declare(position_), declared_.size(), batch_.state.begin());
  }

  const double* statistic(Statistic which) override { return inner_->statistic(which); }

  const double* proposed() override {
    const double* proposal = inner_->proposed();
    return proposal == nullptr ? nullptr : declare(proposal);
  }

  InverseMetric inverse_metric() override {
    if (const InverseMetric own = inner_->inverse_metric(); own.values != nullptr) return own;
    ones_.resize(dimension_ * batch_.chains, 1);
    return {ones_.data(), dimension_};
  }

 private:
  const double* declare(const double* position) {
    constrain_.run({position, batch_.state.data()}, {declared_.data()});
    return declared_.data();
  }

  const Block& block_;
  Batch& batch_;
  std::size_t dimension_;
  bool in_place_;
  simd::Buffer own_position_;
  double* position_;
  simd::Buffer declared_, ones_;
  Tape unconstrain_, constrain_;
  std::unique_ptr<Kernel> inner_;
};

}  // namespace

Sampler on_unconstrained(const Model& model, std::vector<std::size_t> parameters, Gradient gradient,
                         KernelMaker make) {
  std::ranges::sort(parameters);
  const Model::Density density = model.density(parameters);
  const Values state = model.inputs();
  const bool neighbours = parameters.back() - parameters.front() + 1 == parameters.size();
  std::map<std::size_t, std::string> names;
  for (std::size_t i = 0, end = 0; i < parameters.size(); ++i)
    names.emplace(end += density.free[i]->size, model.variables()[parameters[i]].name);
  const auto block = std::make_shared<const Block>(
      Block{CompiledTarget(density.log_density, density.free, state, gradient),
            Program(model.graph(), {state}, {density.unconstrained}),
            Program(model.graph(), {density.free, state}, {density.state}),
            density.identity && neighbours ? std::optional(model.variables()[parameters.front()].offset)
                                           : std::nullopt,
            std::move(make), std::move(names)});
  if (block->target.dimension() == 0)
    fail("these parameters have only one possible value, so there is nothing to sample");
  return {.make = [block](Batch& batch) { return std::make_unique<Unconstrained>(*block, batch); },
          .widest = std::max(block->target.widest(),
                             block->in_place ? block->target.dimension() : model.state_size())};
}

}  // namespace mixwell::models
