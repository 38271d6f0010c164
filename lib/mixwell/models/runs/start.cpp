#include "mixwell/models/runs/start.h"

#include <fmt/format.h>

#include <cmath>

#include "mixwell/formula/compiler/compiler.h"
#include "mixwell/formula/operations/arithmetic.h"

namespace mixwell::models {
namespace {

constexpr std::size_t most_attempts = 100;

Value compile_start(const Formula& formula, Scope& scope) {
  const Value value = compile(formula, scope);
  return blame(formula, [&] { return fit_move(value, value->shape); });
}

Value given_start(const Formula& formula, Scope& scope, const Shape& shape, Value chain, std::size_t chains) {
  const Value value = compile_start(formula, scope);
  Shape for_each_chain = shape;
  for_each_chain.insert(for_each_chain.begin(), chains);
  if (value->shape == for_each_chain) return index(value, {{chain}});
  if (!value->scalar() || !value->random || shape.empty())
    return blame(formula, [&] { return fit(value, shape); });
  Values elements{value};
  while (elements.size() < formula::size_of(shape)) elements.push_back(compile(formula, scope));
  return join(scope.graph(), elements, shape);
}

Value dispersed_start(const StateVariable& parameter, const Formula& type, Scope& scope) {
  const Constraint constraint(type, scope);
  if (constraint.is_integer()) {
    type.fail(fmt::format(
        "'{}' is an integer, so it needs a value in 'start' (or --start) and a sampler that can move it: "
        "metropolis_hastings or gibbs",
        parameter.name));
  }
  const Value zeros = formula::zeros(scope.graph(), constraint.free_shape());
  return constraint.constrain(formula::call("uniform_rng", {zeros - 2, zeros + 2}));
}

/// Names any data of the term that holds a NaN, which is how a missing value arrives.
std::string describe_failure(const Formula& term, Scope& scope) {
  for (const std::string& name : term.free_names()) {
    const Value value = scope.find(name);
    if (!value || !std::ranges::any_of(value->values, [](double x) { return std::isnan(x); })) continue;
    return fmt::format("{} holds NaN, and '{}' is not finite", name, term.text());
  }
  return fmt::format("'{}' is not finite", term.text());
}

}  // namespace

Start::Start(Model& model, const NamedFormulas& formulas, std::size_t chains, std::string place)
    : model_(model), place_(std::move(place)) {
  formula::Graph& graph = model.graph();
  const Value chain = graph.input({});
  Scope with_chain(&model.constants());
  with_chain.bind("chain", chain);
  const auto scope = model.scope_at({}, with_chain);
  for (const auto& [name, formula] : formulas) {
    if (std::ranges::count(model.definition().derived_names(), name) > 0)
      formula.fail(fmt::format("the target works out '{}' itself, so it cannot be given a start", name));
  }
  for (const auto& each : formulas)
    scope->bind(each.name, [&] { return compile_start(each.formula, *scope); });
  Values dispersed;
  for (const StateVariable& parameter : model.variables()) {
    const auto given = std::ranges::find(formulas, parameter.name, &formula::NamedFormula::name);
    scope->bind(parameter.name, [&, parameter, given] {
      if (given != formulas.end())
        return given_start(given->formula, *scope, parameter.input->shape, chain, chains);
      const Formula& type = parameter.type.value();
      return dispersed.emplace_back(blame(type, [&] { return dispersed_start(parameter, type, *scope); }));
    });
  }
  for (const auto& each : formulas) {
    if (std::ranges::count(model.variables(), each.name, &StateVariable::name) == 0) {
      model.declare(each.name, scope->find(each.name)->shape);
    }
  }

  Values state;
  const auto at_state = model.scope_at(model.inputs(), model.constants());
  for (const StateVariable& variable : model.variables()) {
    state.push_back(scope->find(variable.name));
    random_ = random_ || state.back()->random;
    const Values needs = formula::dependencies({state.back()});
    by_chain_ = by_chain_ || std::ranges::count(needs, chain) > 0;
    const bool ours = std::ranges::find_first_of(needs, dispersed) != needs.end();
    redrawn_.insert(redrawn_.end(), variable.input->size, ours);
    retries_ = retries_ || ours;
    if (!variable.type) continue;
    const Value inside = Constraint(*variable.type, *at_state).contains(variable.input);
    checks_.push_back({fmt::format("{} is not {}", variable.name, variable.type->text()),
                       where_supported(inside, sum(0 * variable.input))});
  }
  for (const Formula& term : model.definition().log_density) {
    checks_.push_back({describe_failure(term, *at_state), compile_term(term, *at_state)});
  }
  Values checked;
  for (const Check& check : checks_) checked.push_back(check.value);
  draw_.emplace(graph, std::vector<Values>{{chain}}, std::vector<Values>{state});
  check_.emplace(graph, std::vector<Values>{model.inputs()}, std::vector<Values>{checked});
}

Start::Workspace::Workspace(const Start& start, std::size_t first_chain, std::size_t chains)
    : draw(start.draw_.value(), chains),
      check(start.check_.value(), chains),
      numbers(chains),
      results(start.checks_.size() * chains) {
  for (std::size_t chain = 0; chain < chains; ++chain)
    numbers[chain] = static_cast<double>(first_chain + chain + 1);
}

void Start::apply(Batch& batch, Workspace& workspace, Stream& stream) const {
  const std::size_t chains = batch.chains;
  auto& [draw, check, numbers, results] = workspace;
  simd::Buffer fresh;
  draw.run({numbers.data()}, {batch.state.data()}, &stream);
  for (std::size_t attempt = 1;; ++attempt) {
    check.run({batch.state.data()}, {results.data()});
    // Under an exponential, a dispersed start can be finite and yet too far out for any warm-up. The bar is
    // lowered at each try, since much data puts every start far out.
    const double lowest =
        retries_ && attempt < most_attempts ? -std::ldexp(1e8, static_cast<int>(attempt)) : -HUGE_VAL;
    const auto usable = [&](double result) { return std::isfinite(result) && result > lowest; };
    const auto failure = std::ranges::find_if_not(results, usable);
    if (failure == results.end()) return;
    // A start that the user chose is never redrawn: that would change its law in silence.
    const auto at = static_cast<std::size_t>(failure - results.begin());
    if (!retries_ || attempt == most_attempts) explain(batch, at % chains, at / chains);
    fresh.resize(batch.state.size());
    draw.run({numbers.data()}, {fresh.data()}, &stream);
    for (std::size_t i = at; i < results.size(); ++i) {
      if (usable(results[i])) continue;
      for (std::size_t j = i % chains; j < fresh.size(); j += chains) {
        if (redrawn_[j / chains]) batch.state[j] = fresh[j];
      }
    }
  }
}

void Start::explain(const Batch& batch, std::size_t chain, std::size_t failed_check) const {
  constexpr std::size_t most_shown = 5;
  std::vector<std::string> values;
  for (const StateVariable& variable : model_.variables()) {
    if (!variable.input->scalar() || values.size() == most_shown) continue;
    values.push_back(
        fmt::format("{} = {:g}", variable.name, batch.state[variable.offset * batch.chains + chain]));
  }
  const std::string where = values.empty() ? "" : fmt::format(" at {}", fmt::join(values, ", "));
  std::string cause = checks_[failed_check].description;
  if (const auto& external = model_.definition().external; external && !external->last_error().empty())
    cause = external->last_error();
  if (retries_) {
    fail(
        "{}: no finite starting point in {} tries, as the start is outside the support: {}{}; declare each "
        "parameter's range in its type, or give a 'start' inside the support",
        place_, most_attempts, cause, where);
  }
  fail("{}: the start is outside the support: {}{}; choose a start where the density is positive", place_,
       cause, where);
}

}  // namespace mixwell::models
