#include "verification/invariance/exact_draws.h"

#include <fmt/format.h>

#include <cmath>

#include "mixwell/formula/compiler/compiler.h"
#include "mixwell/formula/distributions/distributions.h"
#include "mixwell/models/library.h"

namespace mixwell::invariance {
namespace {

using formula::Formula;
using formula::Syntax;
using formula::Value;

[[noreturn]] void refuse(const Formula& formula, std::string_view reason) {
  formula.fail(fmt::format("no exact draws can be taken, as {}", reason));
}

using Support = formula::Support::Kind;

Support support_of(const Syntax& law) { return formula::find_distribution(law.text).support(); }

bool is_positive(const Syntax& law) {
  return support_of(law) == Support::positive || support_of(law) == Support::unit_interval;
}

/// Whether the law is its own mirror image about 0, so that its positive half is that of a draw's size.
bool is_centred(const Formula& term, formula::Scope& scope) {
  const Syntax& law = term.root().children[1];
  if (law.text == "std_normal") return true;
  const auto centre = formula::find_distribution(law.text).centre();
  return centre && compile(term, law.children[*centre], scope)->is(0);
}

/// Whether every value of the law is of the type.
bool fits(const Formula& term, const Formula& type, const Syntax& base, formula::Scope& scope) {
  const Syntax& law = term.root().children[1];
  if (base.text == "real") return true;
  if (base.text == "simplex") return support_of(law) == Support::simplex;
  if (base.text == "cholesky_factor_corr") return support_of(law) == Support::correlation_factor;
  if (base.text == "integer") return support_of(law) == Support::whole_numbers;
  const bool uniform = law.text == "uniform";
  const auto law_end = [&](std::size_t i) {
    return uniform ? compile(term, law.children[i], scope) : scope.graph().constant(static_cast<double>(i));
  };
  const auto at_most = [](Value a, Value b) {
    return a == b ||
           (a->constant && b->constant && a->scalar() && b->scalar() && a->values[0] <= b->values[0]);
  };
  if (base.text == "positive") {
    return uniform ? at_most(scope.graph().constant(0.0), law_end(0)) : is_positive(law);
  }
  return base.text == "interval" && (uniform || support_of(law) == Support::unit_interval) &&
         at_most(compile(type, base.children[0], scope), law_end(0)) &&
         at_most(law_end(1), compile(type, base.children[1], scope));
}

Draw read_statement(const Formula& term, const models::Model& model, formula::Scope& scope) {
  const Syntax& root = term.root();
  if (root.kind != Syntax::Kind::draw || root.children[0].kind != Syntax::Kind::name)
    refuse(term,
           "this term is not of the form 'name ~ distribution(...)'; write each term so, or use --exact");
  const std::string& name = root.children[0].text;
  const Syntax& law = root.children[1];
  const Value left = compile(term, root.children[0], scope);
  Draw draw{name, term, left->shape};
  if (is_positive(law) || support_of(law) == Support::simplex)
    draw.highest = support_of(law) == Support::unit_interval ? std::nextafter(1.0, 0.0) : 1 / Draw::lowest;
  const auto parameter = std::ranges::find(model.variables(), name, &models::StateVariable::name);
  if (parameter == model.variables().end()) {
    if (!left->constant)
      refuse(term,
             fmt::format("'{}' is a function of the parameters; put a parameter or data on the left", name));
    draw.is_data = true;
    return draw;
  }
  const Formula& type = parameter->type.value();
  const Syntax& base = type.root().kind == Syntax::Kind::chain ? type.root().children[0] : type.root();
  draw.folded = base.text == "positive" && is_centred(term, scope);
  if (!draw.folded && !fits(term, type, base, scope)) {
    refuse(term, fmt::format("the type {} may cut off part of this law; choose a law that lies within it",
                             type.text()));
  }
  return draw;
}

std::vector<Draw> read_draws(const TestTarget& target) {
  formula::Graph graph;
  formula::Scope constants(graph, models::library_functions());
  const models::Model model(target.model, constants);
  const auto scope = model.scope_at(model.inputs(), constants);
  std::vector<Draw> draws;
  const auto is_drawn = [&](const std::string& name) {
    return std::ranges::count(draws, name, &Draw::name) > 0;
  };
  for (const formula::NamedFormula& given : target.draws) {
    const std::size_t index = blame(given.formula, [&] { return model.variable_index(given.name); });
    draws.push_back({given.name, given.formula, model.variables()[index].input->shape});
  }
  for (const Formula& term : target.model.log_density) {
    if (!target.draws.empty()) break;
    Draw draw = read_statement(term, model, *scope);
    if (is_drawn(draw.name))
      refuse(term, fmt::format("'{}' is on the left of two statements; keep one", draw.name));
    draws.push_back(std::move(draw));
  }
  for (const auto& [name, type] : target.model.parameters) {
    if (is_drawn(name)) continue;
    if (!target.draws.empty()) fail("{}: --exact gives no draw of '{}'; add one", target.place, name);
    refuse(type, fmt::format("'{0}' has no prior; add '{0} ~ distribution(...)'", name));
  }
  return draws;
}

Value compile_draw(const Draw& draw, formula::Scope& scope) {
  if (!draw.is_statement()) {
    const Value given = compile(draw.formula, scope);
    // One variate in every element would be a law that no model has.
    if (given->size != formula::size_of(draw.shape))
      fail("'{}' has {} elements, but this draws {}; draw each", draw.name, formula::size_of(draw.shape),
           given->size);
    return formula::fit(given, draw.shape);
  }
  formula::Graph& graph = scope.graph();
  const Syntax& law = draw.formula.root().children[1];
  formula::Values arguments;
  for (const Syntax& argument : law.children) arguments.push_back(compile(draw.formula, argument, scope));
  Value value =
      formula::fit(formula::find_distribution(law.text).draw(graph, arguments, draw.shape), draw.shape);
  if (draw.folded) value = formula::call("abs", {value});
  if (!draw.highest) return value;
  value = formula::call("max", {value, graph.constant(Draw::lowest)});
  return formula::call("min", {value, graph.constant(*draw.highest)});
}

}  // namespace

JointModel::JointModel(const TestTarget& target)
    : place(target.place), definition(target.model), parameters(target.model.parameters.size()) {
  if (definition.external && target.draws.empty()) refuse_compiled_model(place);
  draws = read_draws(target);
  definition.record.clear();
  for (const Draw& draw : draws) {
    if (!draw.is_data) continue;
    std::erase_if(definition.let, [&](const formula::NamedFormula& each) { return each.name == draw.name; });
    const std::string type =
        draw.shape.empty() ? "real" : fmt::format("real[{}]", fmt::join(draw.shape, ", "));
    definition.parameters.push_back({draw.name, {type, place}});
  }
}

ExactDraws::ExactDraws(const JointModel& joint)
    : joint_(joint),
      constants_(graph_, models::library_functions()),
      model_(joint.definition, constants_),
      draw_(compile_draws()),
      terms_(compile_terms()) {}

formula::Program ExactDraws::compile_draws() {
  const auto scope = model_.scope_at({}, constants_);
  for (const Draw& draw : joint_.draws) {
    scope->bind(draw.name, [&] { return blame(draw.formula, [&] { return compile_draw(draw, *scope); }); });
  }
  formula::Values state;
  for (const models::StateVariable& variable : model_.variables()) {
    // A Start finds the draw under a name that no model can have.
    const std::string name = "exact." + variable.name;
    constants_.bind(name, state.emplace_back(scope->find(variable.name)));
    starts_.push_back({variable.name, {name, joint_.place}});
  }
  return {graph_, {}, {state}};
}

formula::Program ExactDraws::compile_terms() {
  const auto scope = model_.scope_at(model_.inputs(), constants_);
  formula::Values terms;
  for (const Formula& term : joint_.definition.log_density) terms.push_back(compile_term(term, *scope));
  terms.push_back(model_.density(model_.parameter_indices(), models::Model::Scale::declared).log_density);
  return {graph_, {model_.inputs()}, {terms}};
}

void ExactDraws::check(std::span<const double> states, std::span<const double> terms) const {
  const std::size_t count = states.size() / model_.state_size();
  // So few change no statistic by as much as the finest tolerance.
  const std::size_t trace = 1 + count / 10'000;
  for (std::size_t i = 0; i < joint_.draws.size(); ++i) {
    const Draw& draw = joint_.draws[i];
    if (!draw.is_statement()) continue;
    const models::StateVariable& variable = model_.variables()[model_.variable_index(draw.name)];
    const auto values = states.subspan(variable.offset * count, variable.input->size * count);
    const auto at_edge = [&](double x) { return draw.highest && (x <= Draw::lowest || x >= *draw.highest); };
    if (std::ranges::all_of(terms.subspan(i * count, count), [](double x) { return std::isfinite(x); }) &&
        static_cast<std::size_t>(std::ranges::count_if(values, at_edge)) <= trace * variable.input->size)
      continue;
    refuse(draw.formula,
           fmt::format("some draws of '{}' round to the edge of its range or overflow; test with narrower "
                       "priors, such as gamma(2, 1) in place of gamma(0.001, 0.001)",
                       draw.name));
  }
}

}  // namespace mixwell::invariance
