#include "verification/kinds/tuning.h"

#include "mixwell/formula/compiler/compiler.h"
#include "mixwell/spelling.h"

namespace mixwell {
namespace {

template <class Choice>
std::optional<Choice> choose(const Field& keys, const std::string& key,
                             std::initializer_list<std::pair<const char*, Choice>> choices) {
  const auto field = keys.find(key);
  if (!field) return std::nullopt;
  std::vector<std::string> names;
  for (const auto& [name, choice] : choices) {
    if (field->text() == name) return choice;
    names.emplace_back(name);
  }
  field->fail(fmt::format("unknown {} '{}'; {}", key, field->text(), suggestion(field->text(), names)));
}

Metric read_metric(const formula::Formula& formula, formula::Scope& scope) {
  const formula::Value value = compile_constant(formula, scope);
  return blame(formula, [&] {
    if (value->shape.size() <= 1) return Metric(value->values);
    const std::size_t rows = value->shape[0];
    if (value->shape != formula::Shape{rows, rows})
      fail("this must be a vector or a square matrix, not {}", formula::describe(value->shape));
    PlainMatrix matrix(rows, rows);
    matrix.values = value->values;
    return Metric::dense(matrix);
  });
}

/// `known` are the keys that the kind takes.
SamplerOptions read_options(const SamplerRequest& request, const std::vector<std::string>& known) {
  request.expect_keys(known);
  const Field& keys = request.keys;
  formula::Scope& scope = request.scope.without_state();
  SamplerOptions options{
      .metric = choose<MetricKind>(keys, "metric",
                                   {{"auto", MetricKind::automatic},
                                    {"unit", MetricKind::unit},
                                    {"diagonal", MetricKind::diagonal},
                                    {"low_rank", MetricKind::low_rank},
                                    {"dense", MetricKind::dense}}),
      .adaptation = choose<Adaptation>(keys, "adaptation",
                                       {{"fisher", Adaptation::fisher}, {"stan", Adaptation::stan}})};
  if (keys.find("step")) options.step = request.setting("step");
  if (keys.find("leapfrogs")) options.leapfrogs = request.setting("leapfrogs", models::positive_count);
  if (const auto given = keys.find_formula("max_depth")) options.max_depth = compile_count(*given, scope, 1);
  if (const auto given = keys.find_formula("inverse_metric"))
    options.inverse_metric = read_metric(*given, scope);
  options.target_acceptance = read_number(request, "target_acceptance", "between 0 and 1, such as 0.9");
  options.length = read_number(request, "length", "above 0, such as 1.5");
  options.energy_variance = read_number(request, "energy_variance", "above 0, such as 0.0005");
  options.integrator =
      choose<IntegratorMaker>(keys, "integrator", {{"leapfrog", nullptr}, {"two_stage", two_stage}})
          .value_or(nullptr);
  options.max_error = read_number(request, "max_error", "above 0, such as 0.5");
  return options;
}

}  // namespace

std::optional<double> read_number(const SamplerRequest& request, const std::string& key,
                                  std::string_view range) {
  const auto given = request.keys.find_formula(key);
  if (!given) return std::nullopt;
  const formula::Value value = compile_constant(*given, request.scope.without_state());
  if (!value->scalar()) given->fail(fmt::format("this must be a single number {}", range));
  return value->values[0];
}

std::size_t dimension_moved(const SamplerRequest& request) {
  std::size_t dimension = 0;
  for (const formula::Value part : request.scope.model().density(request.parameters).free)
    dimension += part->size;
  return dimension;
}

models::Sampler with_options(const SamplerRequest& request, const Method& method) {
  const Tunable by_default = method({});
  std::vector<std::string> known = by_default.own_keys;
  if (by_default.has_settings) known.emplace_back("step");
  if (by_default.has_settings && by_default.takes_metric)
    known.insert(known.end(), {"metric", "inverse_metric", "adaptation"});
  if (by_default.acceptance) known.emplace_back("target_acceptance");
  SamplerOptions options = read_options(request, known);
  if (const auto& observe = request.registry.on_options)
    at_keys(request.keys, [&] { observe(request, by_default, options); });

  const KernelMaker make =
      at_keys(request.keys, [&] { return tuned(method(options), options, request.lengths.warmup); });
  KernelMaker placed = [make, keys = request.keys](Target& target, double* position, Batch& batch) {
    return at_keys(keys, [&] { return make(target, position, batch); });
  };
  placed.batching = make.batching;
  placed.tunes_abreast = make.tunes_abreast;
  models::Sampler sampler = request.generic(by_default.gradient, placed);
  if (by_default.fewest_chains) sampler.least_chains = by_default.fewest_chains(dimension_moved(request));
  return sampler;
}

models::Sampler with_tuning(const SamplerRequest& request, const Tunable& kind) {
  return with_options(request, [&](const SamplerOptions& /*options*/) { return kind; });
}

Registry::Factory factory_of(Method method) {
  return
      [method = std::move(method)](const SamplerRequest& request) { return with_options(request, method); };
}

}  // namespace mixwell
