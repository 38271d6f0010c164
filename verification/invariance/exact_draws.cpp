#include "verification/invariance/exact_draws.h"

#include <fmt/format.h>

#include "mixwell/formula/compiler/compiler.h"
#include "mixwell/formula/distributions/distributions.h"
#include "mixwell/models/start.h"

namespace mixwell {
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

/// A draw can round to the edge of its law's support, where no chain can start. It is moved just inside.
void keep_inside(ExactDraws::Statement& statement) {
  const Syntax& law = statement.term.root().children[1];
  statement.is_inside = fmt::format("abs({}) < inf", statement.log_density);
  if (!is_positive(law) && support_of(law) != Support::simplex) return;
  const char* top = support_of(law) == Support::unit_interval ? "1 - 2^-53" : "1e300";
  statement.draw = fmt::format("min(max({}, 1e-300), {})", statement.draw, top);
  statement.is_inside += fmt::format(" && all({0} > 1e-300 && {0} < {1})", statement.name, top);
}

/// What stands between the brackets of `y ~ family(...)`.
std::string arguments_of(const Formula& term) {
  const std::string text = term.text();
  const std::size_t open = text.find('(', term.root().children[1].offset);
  return text.substr(open + 1, text.rfind(')') - open - 1);
}

std::string log_density_of(const Formula& term) {
  const Syntax& law = term.root().children[1];
  return fmt::format("sum({}_{}({}{}{}))", law.text,
                     support_of(law) == Support::whole_numbers ? "lpmf" : "lpdf",
                     term.root().children[0].text, law.children.empty() ? "" : ", ", arguments_of(term));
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

ExactDraws::Statement read_statement(const Formula& term, const models::Model& model, formula::Scope& scope) {
  const Syntax& root = term.root();
  if (root.kind != Syntax::Kind::draw || root.children[0].kind != Syntax::Kind::name)
    refuse(term, "this term is not of the form 'name ~ distribution(...)'; write each term so");
  const std::string& name = root.children[0].text;
  ExactDraws::Statement statement{name, fmt::format("{}_rng({})", root.children[1].text, arguments_of(term)),
                                  log_density_of(term), "", term};
  keep_inside(statement);
  const auto parameter = std::ranges::find(model.variables(), name, &models::StateVariable::name);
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
  if (root.children[1].text == "lkj_corr_cholesky" && !parameter->input->scalar())
    statement.draw =
        fmt::format("lkj_corr_cholesky_rng({}, {})", parameter->input->shape[0], arguments_of(term));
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

std::vector<std::vector<double>> ExactDraws::sample(models::Model& joint, std::vector<std::string> formulas,
                                                    const std::string& place) const {
  constexpr std::size_t chains = 64;
  constexpr std::size_t rounds = 256;
  const std::size_t wanted = formulas.size();
  formula::NamedFormulas draws;
  for (const Statement& statement : statements) {
    draws.push_back({statement.name, {statement.draw, place}});
    formulas.push_back(statement.is_inside);
  }
  const models::Start start(joint, draws, chains, place);
  const auto scope = joint.scope_at(joint.inputs(), joint.constants());
  formula::Values values;
  for (const std::string& text : formulas) values.push_back(compile({text, place}, *scope));
  formula::Tape tape(formula::Program(joint.graph(), {joint.inputs()}, {values}), chains);

  models::Batch batch(chains, joint.state_size());
  Stream stream(Seed(0).derive("pilot"));
  simd::Buffer row(values.size() * chains);
  std::vector<std::vector<double>> sample(values.size());
  std::exception_ptr refused;
  for (std::size_t round = 0; round < rounds && !refused; ++round) {
    try {
      start.apply(batch, 0, stream);
    } catch (const Error&) {
      refused = std::current_exception();  // its message is about a start, which the user did not write
    }
    tape.run({batch.state.data()}, {row.data()});
    for (std::size_t i = 0; i < row.size(); ++i) sample[i / chains].push_back(row[i]);
  }
  // One such draw in 16,000 changes no statistic by as much as the finest tolerance.
  for (std::size_t i = 0; i < statements.size(); ++i) {
    if (std::ranges::count(sample[wanted + i], 0.0) <= (refused ? 0 : 1)) continue;
    refuse(statements[i].term,
           fmt::format("some draws of '{}' round to the edge of its range or overflow; test with narrower "
                       "priors, such as gamma(2, 1) in place of gamma(0.001, 0.001)",
                       statements[i].name));
  }
  if (refused) std::rethrow_exception(refused);
  sample.resize(wanted);
  return sample;
}

}  // namespace mixwell
