#include "mixwell/formula/distributions/distributions.h"

#include <fmt/format.h>

#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/arrays.h"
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

std::vector<std::string> after_y(std::vector<std::string> parameters) {
  parameters.insert(parameters.begin(), "y");
  return parameters;
}

}  // namespace

Distribution::Distribution(const Definition& definition)
    : name_(definition.name),
      by_logit_(definition.by_logit),
      names_(after_y(definition.parameters)),
      support_kind_(definition.support.kind),
      centre_(definition.centre),
      valid_(definition.valid),
      support_(definition.support.condition),
      log_density_(names_, definition.log_density, definition.ordinary, definition.careful),
      draw_(optional_formula(definition.draw)),
      cdf_(optional_formula(definition.cdf)),
      lcdf_(optional_formula(definition.lcdf)),
      lccdf_(optional_formula(definition.lccdf)),
      outcome_(optional_formula(definition.outcome)) {}

Values Distribution::arguments(Value y, const Values& parameters) const {
  if (parameters.size() + 1 != names_.size()) {
    fail("{} takes {} parameters ({}), not {}", name_, names_.size() - 1,
         fmt::join(names_.begin() + 1, names_.end(), ", "), parameters.size());
  }
  Values all{y};
  all.insert(all.end(), parameters.begin(), parameters.end());
  return all;
}

Value Distribution::evaluate(const BuiltIn& formula, Value y, const Values& parameters) const {
  return callbacks.expand(*y->graph, formula.get(), names_, arguments(y, parameters));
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
  if (const Value logit = by_logit_.empty() ? Value() : logit_of(parameters.back())) {
    Values others = parameters;
    others.back() = logit;
    return find_distribution(by_logit_).log_density(y, others);
  }
  const Value supported = evaluate(support_, y, parameters);
  const Value density = where_supported(supported, log_density_(arguments(y, parameters)));
  return valid ? where_supported(valid, density) : density;
}

Value Distribution::draw(Graph& graph, const Values& parameters, const Shape& shape) const {
  if (!draw_)
    fail("~ cannot draw from {0}, as it does not say how many trials; write = {0}_rng(theta, N)", name_);
  const Value valid = validity(parameters);
  Values shaped = outcome_ ? Values{evaluate(*outcome_, graph.constant(0.0), parameters)} : parameters;
  shaped.push_back(zeros(graph, shape));
  const Value drawn = evaluate(*draw_, zeros(graph, common_shape(shaped)), parameters);
  return valid ? select(valid, drawn, graph.constant(nan)) : drawn;
}

void Distribution::add_to(Functions& functions) const {
  const auto rest = [](const Call& x) { return Values(x.arguments.begin() + 1, x.arguments.end()); };
  functions.add(name_ + (support() == Support::Kind::whole_numbers ? "_lpmf" : "_lpdf"), names_.size(),
                [this, rest](const Call& x) { return log_density(x[0], rest(x)); });
  functions.add(name_ + "_rng", names_.size() - 1,
                [this](const Call& x) { return draw(x.graph, x.arguments, {}); });
  if (!lcdf_ || !lccdf_) return;
  for (const auto& [suffix, formula] : {std::pair("_lcdf", &*lcdf_), std::pair("_lccdf", &*lccdf_)}) {
    functions.add(name_ + suffix, names_.size(), [this, rest, formula = formula](const Call& x) {
      const Value valid = validity(rest(x));
      const Value logarithm = evaluate(*formula, x[0], rest(x));
      return valid ? where_supported(valid, logarithm) : logarithm;
    });
  }
  functions.add(name_ + "_cdf", names_.size(), [this, rest](const Call& x) {
    const Value valid = validity(rest(x));
    const Value probability = cdf_ ? evaluate(*cdf_, x[0], rest(x)) : exp(evaluate(*lcdf_, x[0], rest(x)));
    return valid ? select(valid, probability, x.graph.constant(nan)) : probability;
  });
}

const Distribution& find_distribution(std::string_view name) {
  std::vector<std::string> known;
  for (const Distribution& distribution : distributions()) {
    if (distribution.name() == name) return distribution;
    known.push_back(distribution.name());
  }
  fail("unknown distribution '{}'; {}", name, function_suggestion(name, known));
}

void add_distributions(Functions& functions) {
  for (const Distribution& distribution : distributions()) distribution.add_to(functions);
  // Its parameter does not tell the size of a draw.
  functions.add("lkj_corr_cholesky_rng", 2, [](const Call& x) {
    return find_distribution("lkj_corr_cholesky").draw(x.graph, {x[1]}, {x.count(0), x.count(0)});
  });
  functions.add("multinomial_rng", 2, [](const Call& x) {
    // Constants out of range are an error, and others give NaN, as in any family.
    const Value theta = x.with_axes(0, 1);
    const Value check =
        find_distribution("categorical").draw(x.graph, {theta}, {}) +
        find_distribution("binomial").draw(x.graph, {x.with_axes(1, 0), x.graph.constant(0.0)}, {});
    return call("_multinomial", x.arguments) + 0 * check;
  });
}

}  // namespace mixwell::formula
