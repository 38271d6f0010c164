#include "mixwell/formula/distributions.h"

#include <fmt/format.h>

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>

#include "mixwell/formula/arithmetic.h"
#include "mixwell/formula/compiler.h"
#include "mixwell/formula/elementary.h"
#include "mixwell/spelling.h"

namespace mixwell::formula {
namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();

std::optional<BuiltIn> optional_formula(const std::string& source) {
  return source.empty() ? std::nullopt : std::optional(BuiltIn(source));
}

const std::vector<Distribution>& distributions() {
  static const std::vector<Distribution> all = [] {
    const auto definitions = families();
    return std::vector<Distribution>(definitions.begin(), definitions.end());
  }();
  return all;
}

/// The offset of a constant condition's first false element.
std::optional<std::size_t> first_violation(Value condition) {
  const auto found = std::ranges::find(condition->values, 0.0);
  if (found == condition->values.end()) return std::nullopt;
  return found - condition->values.begin();
}

/// What the families' formulas are made of, besides ordinary functions.
void add_ingredients(Functions& functions) {
  add_scalar_function(functions, "gamma_p", 2, [](Scalars x) {
    if (!(x.a > 0 && std::isfinite(x.a) && x.b >= 0)) return nan;
    return std::isinf(x.b) ? 1 : boost::math::gamma_p(x.a, x.b, QuietPolicy());
  });
  add_scalar_function(functions, "gamma_q", 2, [](Scalars x) {
    if (!(x.a > 0 && std::isfinite(x.a) && x.b >= 0)) return nan;
    return std::isinf(x.b) ? 0 : boost::math::gamma_q(x.a, x.b, QuietPolicy());
  });
  add_scalar_function(functions, "inc_beta", 3, [](Scalars x) {
    if (!(x.a > 0 && x.b > 0 && std::isfinite(x.a + x.b) && x.c >= 0 && x.c <= 1)) return nan;
    return boost::math::ibeta(x.a, x.b, x.c, QuietPolicy());
  });
  // A matrix of data has one observation in each row.
  functions.add("_deviations", 2, [](const Call& x) {
    const bool by_row = x[0]->shape.size() == 2 && x[1]->shape.size() == 1;
    return x[0] - (by_row ? call("rep_array", {x[1], call("rows", {x[0]})}) : x[1]);
  });
  functions.add("_row_totals", 1,
                [](const Call& x) { return call(x[0]->shape.size() == 2 ? "row_sums" : "sum", {x[0]}); });
  functions.define("_normal_by_factor", {"y", "mu", "L"},
                   "-_row_totals(_whiten(_deviations(y, mu), L)^2) / 2 - sum(log(diagonal(L))) - rows(L) * "
                   "log(2 * pi) / 2");
  functions.define("_log_multisets", {"n", "k"}, "lgamma(n + k) - lgamma(n) - lgamma(k + 1)");
  functions.define("_t_tail", {"t", "nu"}, "inc_beta(nu / 2, 0.5, nu / (nu + t^2)) / 2");
}

}  // namespace

Distribution::Distribution(const Definition& definition)
    : name_(definition.name),
      names_(definition.parameters),
      discrete_(definition.kind == Definition::discrete),
      valid_(definition.valid),
      support_(definition.support),
      log_density_(definition.log_density),
      draw_(definition.draw),
      cdf_(optional_formula(definition.cdf)),
      outcome_(optional_formula(definition.outcome)) {
  names_.insert(names_.begin(), "y");
}

Value Distribution::evaluate(const BuiltIn& formula, Value y, const Values& parameters) const {
  if (parameters.size() + 1 != names_.size()) {
    fail("{} takes {} parameters ({}), not {}", name_, names_.size() - 1,
         fmt::join(names_.begin() + 1, names_.end(), ", "), parameters.size());
  }
  Values arguments{y};
  arguments.insert(arguments.end(), parameters.begin(), parameters.end());
  return expand(*y->graph, formula.get(), names_, arguments);
}

Value Distribution::validity(const Values& parameters) const {
  if (parameters.empty() && names_.size() == 1) return {};
  if (parameters.empty())
    fail("{} needs its parameters: {}", name_, fmt::join(names_.begin() + 1, names_.end(), ", "));
  const Value valid = evaluate(valid_, parameters[0], parameters);
  if (first_violation(valid)) {
    fail("{}({}) needs {}", name_, fmt::join(names_.begin() + 1, names_.end(), ", "), valid_.get().text());
  }
  return valid->constant ? Value() : valid;
}

void Distribution::check_data(Value y, const Values& parameters) const {
  const Value supported = evaluate(support_, y, parameters);
  const auto violation = first_violation(supported);
  if (!violation || !y->constant) return;
  if (supported->scalar() || supported->shape != y->shape) {
    fail("the left side is outside the support of {}, which needs {}", name_, support_.get().text());
  }
  fail("element [{}] of the left side is {}, outside the support of {}, which needs {}",
       fmt::join(indices_of(y->shape, *violation), ", "), y->values[*violation], name_,
       support_.get().text());
}

Value Distribution::log_density(Value y, const Values& parameters) const {
  const Scoped regrouping(y->graph->regrouping, true);
  const Value valid = validity(parameters);
  const Value supported = evaluate(support_, y, parameters);
  const Value density = where_supported(supported, evaluate(log_density_, y, parameters));
  return valid ? where_supported(valid, density) : density;
}

Value Distribution::draw(Graph& graph, const Values& parameters, const Shape& shape) const {
  const Value valid = validity(parameters);
  Values shaped = outcome_ ? Values{evaluate(*outcome_, graph.constant(0.0), parameters)} : parameters;
  shaped.push_back(zeros(graph, shape));
  const Value drawn = evaluate(draw_, zeros(graph, common_shape(shaped)), parameters);
  return valid ? select(valid, drawn, graph.constant(nan)) : drawn;
}

void Distribution::add_to(Functions& functions) const {
  const auto rest = [](const Call& x) { return Values(x.arguments.begin() + 1, x.arguments.end()); };
  functions.add(name_ + (discrete_ ? "_lpmf" : "_lpdf"), names_.size(),
                [this, rest](const Call& x) { return log_density(x[0], rest(x)); });
  functions.add(name_ + "_rng", names_.size() - 1,
                [this](const Call& x) { return draw(x.graph, x.arguments, {}); });
  if (!cdf_) return;
  functions.add(name_ + "_cdf", names_.size(), [this, rest](const Call& x) {
    const Value valid = validity(rest(x));
    const Value probability = evaluate(*cdf_, x[0], rest(x));
    return valid ? select(valid, probability, x.graph.constant(nan)) : probability;
  });
}

const Distribution& find_distribution(std::string_view name) {
  std::vector<std::string> known;
  for (const Distribution& distribution : distributions()) {
    if (distribution.name() == name) return distribution;
    known.push_back(distribution.name());
  }
  fail("unknown distribution '{}'; {}", name, suggestion(name, known));
}

void add_distributions(Functions& functions) {
  add_ingredients(functions);
  for (const Distribution& distribution : distributions()) distribution.add_to(functions);
  // Its parameter does not tell the size of a draw.
  functions.add("lkj_corr_cholesky_rng", 2, [](const Call& x) {
    return find_distribution("lkj_corr_cholesky").draw(x.graph, {x[1]}, {x.count(0), x.count(0)});
  });
}

}  // namespace mixwell::formula
