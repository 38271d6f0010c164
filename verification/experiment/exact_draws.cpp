#include "verification/experiment/exact_draws.h"

#include <fmt/format.h>

#include "mixwell/formula/compiler.h"
#include "mixwell/formula/distributions.h"

namespace mixwell {
namespace {

using formula::Formula;
using formula::Syntax;
using formula::Value;

[[noreturn]] void refuse(const Formula& formula, std::string_view reason) {
  formula.fail(fmt::format("no exact draws can be taken, as {}", reason));
}

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) > 0;
}

/// What stands between the brackets of `y ~ family(...)`.
std::string arguments_of(const Formula& term) {
  const std::string text = term.text();
  const std::size_t open = text.find('(', term.root().children[1].offset);
  return text.substr(open + 1, text.rfind(')') - open - 1);
}

std::string log_density_of(const Formula& term) {
  const Syntax& law = term.root().children[1];
  const auto families = formula::families();
  const auto family = std::ranges::find(families, law.text, &formula::Distribution::Definition::name);
  return fmt::format("sum({}_{}({}{}{}))", law.text,
                     family->kind == formula::Distribution::Definition::discrete ? "lpmf" : "lpdf",
                     term.root().children[0].text, law.children.empty() ? "" : ", ", arguments_of(term));
}

/// Whether the law is its own mirror image about 0, so that its positive half is that of a draw's size.
bool is_centred(const Formula& term, formula::Scope& scope) {
  const Syntax& law = term.root().children[1];
  if (law.text == "std_normal") return true;
  return is_among(law.text, {"normal", "student_t", "cauchy", "double_exponential", "logistic"}) &&
         compile(term, law.children[law.text == "student_t" ? 1 : 0], scope)->is(0);
}

/// Whether every value of the law is of the type.
bool fits(const Formula& term, const Formula& type, const Syntax& base, formula::Scope& scope) {
  const Syntax& law = term.root().children[1];
  if (base.text == "real") return true;
  if (base.text == "simplex") return law.text == "dirichlet";
  if (base.text == "integer") return log_density_of(term).starts_with("sum(" + law.text + "_lpmf");
  const bool uniform = law.text == "uniform";
  const auto law_end = [&](std::size_t i) {
    return uniform ? compile(term, law.children[i], scope) : scope.graph().constant(static_cast<double>(i));
  };
  const auto at_most = [](Value a, Value b) {
    return a == b ||
           (a->constant && b->constant && a->scalar() && b->scalar() && a->values[0] <= b->values[0]);
  };
  if (base.text == "positive") {
    return uniform
               ? at_most(scope.graph().constant(0.0), law_end(0))
               : is_among(law.text, {"lognormal", "exponential", "gamma", "inv_gamma", "chi_square", "beta"});
  }
  return base.text == "interval" && (uniform || law.text == "beta") &&
         at_most(compile(type, base.children[0], scope), law_end(0)) &&
         at_most(law_end(1), compile(type, base.children[1], scope));
}

ExactDraws::Statement read_statement(const Formula& term, const models::Model& model, formula::Scope& scope) {
  const Syntax& root = term.root();
  if (root.kind != Syntax::Kind::draw || root.children[0].kind != Syntax::Kind::name)
    refuse(term, "this term is not of the form 'name ~ distribution(...)'; write each term so");
  const std::string& name = root.children[0].text;
  ExactDraws::Statement statement{name, fmt::format("{}_rng({})", root.children[1].text, arguments_of(term)),
                                  log_density_of(term)};
  const auto parameter = std::ranges::find(model.variables(), name, &models::Variable::name);
  if (parameter == model.variables().end()) {
    const Value data = compile(term, root.children[0], scope);
    if (!data->constant)
      refuse(term,
             fmt::format("'{}' is a function of the parameters; put a parameter or data on the left", name));
    statement.simulated_type =
        data->scalar() ? "real" : fmt::format("real[{}]", fmt::join(data->shape, ", "));
    return statement;
  }
  const Formula& type = parameter->type.value();
  const Syntax& base = type.root().kind == Syntax::Kind::chain ? type.root().children[0] : type.root();
  if (base.text == "positive" && is_centred(term, scope)) {
    statement.draw = "abs(" + statement.draw + ")";
  } else if (!fits(term, type, base, scope)) {
    refuse(term, fmt::format("the type {} may cut off part of this law; choose a law that lies within it",
                             type.text()));
  }
  return statement;
}

}  // namespace

ExactDraws::ExactDraws(const models::Model& model) {
  const auto scope = model.scope_at(model.inputs(), model.constants());
  const auto is_drawn = [&](const std::string& name) {
    return std::ranges::count(statements, name, &Statement::name) > 0;
  };
  for (const Formula& term : model.definition().log_density) {
    Statement statement = read_statement(term, model, *scope);
    if (is_drawn(statement.name))
      refuse(term, fmt::format("'{}' is on the left of two statements; keep one", statement.name));
    statements.push_back(std::move(statement));
  }
  for (const auto& [name, type] : model.definition().parameters) {
    if (!is_drawn(name)) refuse(type, fmt::format("'{0}' has no prior; add '{0} ~ distribution(...)'", name));
  }
}

}  // namespace mixwell
