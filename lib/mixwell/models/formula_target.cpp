#include "mixwell/models/formula_target.h"

#include <stdexcept>

#include "mixwell/formula/operations/gradient.h"
#include "mixwell/models/charges.h"

namespace mixwell::models {

using formula::Tape;

class CompiledTarget::Instance final : public Target {
 public:
  Instance(const CompiledTarget& compiled, std::size_t chains, const double* context)
      : Target({compiled.dimension_, chains}),
        context_(context),
        widest_(compiled.widest()),
        value_(compiled.value_, chains) {
    if (!compiled.gradients_) return;
    gradient_.emplace(compiled.gradients_->alone, chains);
    both_.emplace(compiled.gradients_->with_value, chains);
  }

  [[nodiscard]] std::size_t work() const override { return 1000 + 15 * widest_; }

 private:
  [[gnu::flatten]] void evaluate(const double* position, double* value, double* gradient) override {
    const formula::Scoped<Charges*> within_one_evaluation(current_charges, nullptr);
    if (gradient == nullptr) return value_.run({position, context_}, {value});
    if (!gradient_ || !both_)
      throw std::logic_error("a sampler that was added without gradients asked for one");
    if (value == nullptr) return gradient_->run({position, context_}, {gradient});
    both_->run({position, context_}, {value, gradient});
  }

  const double* context_;
  std::size_t widest_;
  Tape value_;
  std::optional<Tape> gradient_, both_;
};

CompiledTarget::CompiledTarget(Value log_density, const Values& position, const Values& context,
                               Gradient gradient)
    : value_(*log_density->graph, {position, context}, {{log_density}}) {
  for (const Value part : position) dimension_ += part->size;
  if (gradient == Gradient::unused) return;
  formula::Graph& graph = *log_density->graph;
  const Values slope = formula::gradient(log_density, position);
  gradients_ = {{graph, {position, context}, {slope}}, {graph, {position, context}, {{log_density}, slope}}};
}

std::unique_ptr<Target> CompiledTarget::instantiate(std::size_t chains, const double* context) const {
  return std::make_unique<Instance>(*this, chains, context);
}

}  // namespace mixwell::models
