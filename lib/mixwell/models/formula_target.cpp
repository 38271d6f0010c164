#include "mixwell/models/formula_target.h"

#include <stdexcept>

#include "mixwell/formula/operations/arrays.h"
#include "mixwell/formula/operations/gradient.h"
#include "mixwell/models/charges.h"

namespace mixwell::models {

using formula::Tape;

namespace {

/// Whether these follow from `position` alone, by short arrays whose operations take a batch at once.
bool are_narrow(const Values& results, const Values& position) {
  // Beyond these a batch gains nothing, and HMC's chains would lose by waiting for the longest path.
  constexpr std::size_t longest = 24;
  constexpr std::size_t most_outside_loops = 24;
  std::size_t outside_loops = 0;
  return std::ranges::all_of(formula::dependencies(results), [&](Value node) {
    if (node->constant) return true;
    if (node->size > longest) return false;
    if (node->operation == nullptr) return std::ranges::find(position, node) != position.end();
    if (node->operation->loop || node->is(formula::operations::view) || node->is(formula::operations::join))
      return true;
    return node->operation->batched && (outside_loops += node->size) <= most_outside_loops;
  });
}

}  // namespace

class CompiledTarget::Instance final : public Target {
 public:
  Instance(const CompiledTarget& compiled, std::size_t chains, const double* context)
      : Target({compiled.dimension_, chains}),
        compiled_(compiled),
        context_(context),
        value_(compiled.value_, chains) {
    if (!compiled.gradients_) return;
    gradient_.emplace(compiled.gradients_->alone, chains);
    both_.emplace(compiled.gradients_->with_value, chains);
  }

  [[nodiscard]] std::size_t work() const override { return 1000 + 15 * compiled_.widest(); }

  [[nodiscard]] std::unique_ptr<Target> for_one_chain() const override {
    return compiled_.narrow_ ? compiled_.instantiate(1, nullptr) : nullptr;
  }

 private:
  [[gnu::flatten]] void evaluate(const double* position, double* value, double* gradient) override {
    const formula::Scoped<Charges*> within_one_evaluation(current_charges, nullptr);
    if (gradient == nullptr) return value_.run({position, context_}, {value});
    if (!gradient_ || !both_)
      throw std::logic_error("a sampler that was added without gradients asked for one");
    if (value == nullptr) return gradient_->run({position, context_}, {gradient});
    both_->run({position, context_}, {value, gradient});
  }

  const CompiledTarget& compiled_;
  const double* context_;
  Tape value_;
  std::optional<Tape> gradient_, both_;
};

CompiledTarget::CompiledTarget(Value log_density, const Values& position, const Values& context,
                               Gradient gradient)
    : value_(*log_density->graph, {position, context}, {{log_density}}) {
  for (const Value part : position) dimension_ += part->size;
  narrow_ = are_narrow({log_density}, position);
  if (gradient == Gradient::unused) return;
  formula::Graph& graph = *log_density->graph;
  const Values slope = formula::gradient(log_density, position);
  narrow_ = narrow_ && are_narrow(slope, position);
  gradients_ = {{graph, {position, context}, {slope}}, {graph, {position, context}, {{log_density}, slope}}};
}

std::unique_ptr<Target> CompiledTarget::instantiate(std::size_t chains, const double* context) const {
  return std::make_unique<Instance>(*this, chains, context);
}

}  // namespace mixwell::models
