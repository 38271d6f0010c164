#include "mixwell/models/block.h"
#include "mixwell/models/sampler.h"
#include "mixwell/samplers/tuning/warmup.h"

namespace mixwell::models {
namespace {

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

 private:
  const Block& block_;
  BlockPosition position_;
  std::size_t chains_;
  bool has_metric_;
  simd::Buffer ones_;
};

}  // namespace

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
