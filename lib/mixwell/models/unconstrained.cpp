#include "mixwell/models/block.h"
#include "mixwell/models/crowd.h"
#include "mixwell/samplers/tuning/warmup.h"

namespace mixwell::models {
namespace {

/// The block's target for a few chains at a time, each with a copy of its own state as the context.
Lanes lanes_of(const Block& block, Batch& batch) {
  constexpr std::size_t most = 64;
  constexpr std::size_t numbers_in_array = 512;
  const std::size_t count =
      std::clamp(numbers_in_array / block.widest() / Crowd::block * Crowd::block, Crowd::block, most);
  const std::size_t size = batch.state.size() / batch.chains;
  const auto context = std::make_shared<simd::Buffer>(size * count);
  const auto seat = [context, count, size, &batch](std::span<const std::size_t> chains) {
    for (std::size_t i = 0; i < size; ++i) {
      // An empty lane needs a context that can be evaluated too.
      for (std::size_t lane = 0; lane < count; ++lane)
        (*context)[i * count + lane] =
            batch.state[i * batch.chains + chains[std::min(lane, chains.size() - 1)]];
    }
  };
  Lanes lanes{{block.target().instantiate(count, context->data()).release(),
               [context](const Target* target) { delete target; }}};
  if (size > block.target().dimension()) lanes.seat = seat;
  return lanes;
}

/// Keeps a generic kernel's unconstrained positions and the declared state in step.
class Unconstrained final : public KernelWrapper {
 public:
  Unconstrained(const Block& block, const KernelMaker& make, bool has_metric, Batch& batch)
      : block_(block), position_(block, batch), chains_(batch.chains), has_metric_(has_metric) {
    inner_ = make(batch.adopt(block.target().instantiate(batch.chains, batch.state.data())), position_.data(),
                  batch);
  }

  void restart() override {
    position_.read_state();
    inner_->restart();
  }

  void step(Stream& stream) override {
    try {
      inner_->step(stream);
    } catch (const Improper& error) {
      throw Improper(error.coordinate(), fmt::format("'{}'", block_.name_at(error.coordinate())));
    }
    position_.write_state();
  }

  const double* proposed() override {
    const double* proposal = inner_->proposed();
    return proposal == nullptr ? nullptr : position_.state_at(proposal);
  }

  InverseMetric inverse_metric() override {
    if (const InverseMetric own = inner_->inverse_metric(); own.values != nullptr || !has_metric_) return own;
    const std::size_t dimension = block_.target().dimension();
    ones_.resize(dimension * chains_, 1);
    return {ones_.data(), dimension};
  }

  [[nodiscard]] std::optional<Sampler> sampler_for_crowd() {
    // From about here, one chain fills the vectors by itself.
    constexpr std::size_t wide = 128;
    const CrowdMaker make = block_.widest() > wide ? nullptr : inner_->for_crowd({});
    if (!make) return std::nullopt;
    const KernelMaker in_lanes = [this, make](Target& target, double* position, Batch& batch) {
      return make({target, position, lanes_of(block_, batch)});
    };
    return Sampler{.make =
                       [this, in_lanes](Batch& batch) {
                         return std::make_unique<Unconstrained>(block_, in_lanes, has_metric_, batch);
                       },
                   .widest = block_.widest(),
                   .uses_gradients = true};
  }

 private:
  const Block& block_;
  BlockPosition position_;
  std::size_t chains_;
  bool has_metric_;
  simd::Buffer ones_;
};

}  // namespace

std::optional<Sampler> for_crowd(Kernel& kernel) {
  auto* generic = dynamic_cast<Unconstrained*>(&kernel);
  return generic == nullptr ? std::nullopt : generic->sampler_for_crowd();
}

Sampler on_block(const Model& model, std::vector<std::size_t> variables, Model::Scale scale,
                 Gradient gradient, KernelMaker make) {
  const auto block = std::make_shared<const Block>(model, std::move(variables), scale, gradient);
  const Batching batching = make.batching;
  const bool abreast = make.tunes_abreast && !model.definition().external && block->target().is_narrow();
  return {.make =
              [block, scale, make = std::move(make)](Batch& batch) {
                return std::make_unique<Unconstrained>(*block, make, scale == Model::Scale::unconstrained,
                                                       batch);
              },
          .widest = block->widest(),
          .one_chain_only = batching == Batching::one_chain,
          .population = batching == Batching::population,
          .uses_gradients = gradient == Gradient::used,
          .tunes_abreast = abreast};
}

Sampler on_unconstrained(const Model& model, std::vector<std::size_t> parameters, Gradient gradient,
                         KernelMaker make) {
  Sampler sampler = on_block(model, std::move(parameters), Model::Scale::unconstrained, gradient, make);
  sampler.generic = std::move(make);
  return sampler;
}

}  // namespace mixwell::models
