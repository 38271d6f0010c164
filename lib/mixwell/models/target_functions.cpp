// Functions of a named target. They run the same tapes and integrator as the samplers, on the same
// unconstrained scale.

#include <cmath>

#include "mixwell/formula/operations/arrays.h"
#include "mixwell/models/formula_target.h"
#include "mixwell/models/library.h"
#include "mixwell/models/sampler.h"
#include "mixwell/samplers/leapfrog.h"
#include "mixwell/samplers/trajectory.h"

namespace mixwell::models {
namespace {

using formula::Call;
using formula::Frame;

using Evaluate = void (*)(Target&, const Frame&);

void evaluate_density(Target& target, const Frame& frame) { target.log_density(frame.in[0].data, frame.out); }
void evaluate_gradient(Target& target, const Frame& frame) {
  target.gradient(frame.in[0].data, nullptr, frame.out);
}

/// The result is [point, position or momentum, element]. With one point it is the end; else every step has
/// one.
void integrate(Target& target, const Frame& frame) {
  const std::size_t dimension = target.grid().elements;
  const std::size_t points = frame.grid.elements / (2 * dimension);
  const double size = frame.in[2](0);
  const double count = points == 1 ? frame.in[3](0) : 1;
  if (!positive_count.holds(count))
    fail("the number of steps must be {}, not {}", positive_count.description, count);
  PhasePoint point(target.grid());
  std::ranges::copy(frame.in[0].span(), point.position.begin());
  std::ranges::copy(frame.in[1].span(), point.momentum.begin());
  target.gradient(point.position.data(), nullptr, point.gradient.data());
  Leapfrog leapfrog(target);
  for (std::size_t i = 0; i < points; ++i) {
    if (i > 0 || points == 1) leapfrog.advance(point, &size, &count);
    for (std::size_t j = 0; j < dimension; ++j) {
      frame.out[i + points * 2 * j] = point.position[j];
      frame.out[i + points * (2 * j + 1)] = point.momentum[j];
    }
  }
}

/// The first number of steps at which the rule of NUTS sees a U-turn between the start and the end.
void find_u_turn(Target& target, const Frame& frame) {
  const double size = frame.in[2](0);
  const double most = frame.in[3](0);
  if (!positive_count.holds(most))
    fail("the number of steps must be {}, not {}", positive_count.description, most);
  Trajectory trajectory(target, 3);
  trajectory.start(0, frame.in[0].data);
  std::ranges::copy(frame.in[1].span(), trajectory.momentum(0).begin());
  *frame.out = std::numeric_limits<double>::quiet_NaN();
  for (unsigned steps = 1, from = 0; steps <= most; ++steps) {
    const unsigned to = 1 + steps % 2;
    if (!std::isfinite(trajectory.leap(std::exchange(from, to), to, size))) return;
    if (!trajectory.turned(0, to, size)) continue;
    *frame.out = steps;
    return;
  }
}

/// Evaluates one chain after another, and charges the sampler that is at work, if there is one.
class ChargedStep {
 public:
  ChargedStep(std::shared_ptr<Target> target, Evaluate evaluate, const formula::Node& node)
      : target_(std::move(target)),
        evaluate_(evaluate),
        copies_(node.arguments.size()),
        result_(node.size),
        single_{.grid = {node.size, 1}, .in = std::vector<formula::Argument>(copies_.size())} {}

  void operator()(const Frame& batch) {
    Charges* charges = current_charges;
    const std::size_t chains = batch.grid.chains;
    single_.out = result_.data();
    for (std::size_t chain = 0; chain < chains; ++chain) {
      if (charges != nullptr && charges->gradients.size() == chains && !charges->reaches(chain)) continue;
      for (std::size_t i = 0; i < copies_.size(); ++i) {
        const formula::Argument& all = batch.in[i];
        const bool shared = all.chain_step == 0;
        single_.in[i] = {shared ? all.data : of_chain({all.size, chains}, all.data, chain, copies_[i]),
                         all.size};
      }
      const double gradients = target_->gradients(0);
      const double densities = target_->densities();
      evaluate_(*target_, single_);
      for (std::size_t j = 0; j < result_.size(); ++j) batch.out[j * chains + chain] = result_[j];
      if (charges == nullptr) continue;
      // An operation that runs a formula for one chain at a time does not say for which, so all share the
      // bill.
      const std::size_t payers = charges->gradients.size() / chains;
      for (std::size_t payer = chain * payers; payer < (chain + 1) * payers; ++payer) {
        charges->gradients[payer] += (target_->gradients(0) - gradients) / static_cast<double>(payers);
        charges->densities[payer] += (target_->densities() - densities) / static_cast<double>(payers);
      }
    }
  }

 private:
  std::shared_ptr<Target> target_;
  Evaluate evaluate_;
  std::vector<simd::Buffer> copies_;
  simd::Buffer result_;
  Frame single_;
};

Value apply(const Call& call, const Model& model, Gradient gradient, Evaluate evaluate, Shape shape) {
  const Model::Density density = model.density(model.parameter_indices());
  const auto compiled =
      std::make_shared<const CompiledTarget>(density.log_density, density.free, Values{}, gradient);
  if (call[0]->size != compiled->dimension() || call[0]->shape.size() > 1) {
    fail("mismatched shapes: '{}' has {} dimensions, but the position is {}", call.subject,
         compiled->dimension(), formula::describe(call[0]->shape));
  }
  const auto prepare = [compiled, evaluate](const formula::Node& node) -> formula::Step {
    return ChargedStep(compiled->instantiate(1, nullptr), evaluate, node);
  };
  return call.graph.add(call.graph.keep(formula::Operation{
                            .name = std::string(call.name), .prepare = prepare, .batched = true}),
                        std::move(shape), call.arguments);
}

/// For the arguments position, momentum, step and number of steps.
Value along_trajectory(const Call& call, const Model& model, Evaluate evaluate, Shape shape) {
  const Call checked{call.graph,
                     call.name,
                     {call[0], fit(call[1], call[0]->shape), call.with_axes(2, 0), call.with_axes(3, 0)},
                     call.subject};
  return apply(checked, model, Gradient::used, evaluate, std::move(shape));
}

Value trajectory(const Call& call, const Model& model, Shape shape) {
  shape.push_back(2);
  shape.insert(shape.end(), call[0]->shape.begin(), call[0]->shape.end());
  return along_trajectory(call, model, integrate, std::move(shape));
}

}  // namespace

void add_target_functions(Functions& functions,
                          const std::function<const Model&(std::string_view)>& find_target) {
  const auto add = [&](const std::string& name, std::size_t arity,
                       Value (*build)(const Call&, const Model&)) {
    functions.add(name,
                  {arity, [=](const Call& call) { return build(call, find_target(call.subject)); }, true});
  };
  add("log_density", 2, [](const Call& x, const Model& model) {
    return apply(x, model, Gradient::unused, evaluate_density, {});
  });
  add("grad", 2, [](const Call& x, const Model& model) {
    return apply(x, model, Gradient::used, evaluate_gradient, x[0]->shape);
  });
  add("leapfrog", 5, [](const Call& x, const Model& model) { return trajectory(x, model, {}); });
  add("u_turn", 5,
      [](const Call& x, const Model& model) { return along_trajectory(x, model, find_u_turn, {}); });
  add("leapfrog_path", 5, [](const Call& x, const Model& model) {
    return trajectory(x, model, {to_count(x[3], "the number of steps", 1) + 1});
  });
}

}  // namespace mixwell::models
