#include "verification/experiment/tunable.h"

#include "mixwell/formula/compiler.h"
#include "mixwell/samplers/tuned.h"
#include "mixwell/spelling.h"

namespace mixwell {
namespace {

using models::Batch;

template <class Choice>
Choice choose(const Field& keys, const std::string& key, Choice otherwise,
              std::initializer_list<std::pair<const char*, Choice>> choices) {
  const auto field = keys.find(key);
  if (!field) return otherwise;
  std::vector<std::string> names;
  for (const auto& [name, choice] : choices) {
    if (field->text() == name) return choice;
    names.emplace_back(name);
  }
  field->fail(fmt::format("unknown {} '{}'; {}", key, field->text(), suggestion(field->text(), names)));
}

MetricKind read_metric_kind(const Field& keys, const Tunable& kind) {
  const bool learnt = kind.learns_metric && !keys.find("step") && !keys.find("inverse_metric");
  return choose(keys, "metric", learnt ? MetricKind::automatic : MetricKind::unit,
                {{"auto", MetricKind::automatic},
                 {"unit", MetricKind::unit},
                 {"diagonal", MetricKind::diagonal},
                 {"low_rank", MetricKind::low_rank},
                 {"dense", MetricKind::dense}});
}

void require_room_for_dense(const Field& field, std::size_t dimension) {
  if (dimension <= Metric::largest_dense) return;
  field.fail(
      fmt::format("a dense metric may have {} dimensions, but the target has {}; use the metric 'low_rank'",
                  Metric::largest_dense, dimension));
}

void read_given_metric(const SamplerRequest& request, Tuning& tuning) {
  const Field field = request.keys["inverse_metric"];
  if (request.keys.find("metric"))
    field.fail("'metric' learns a metric and 'inverse_metric' gives one; keep one of the two");
  const formula::Formula formula = field.formula();
  const formula::Value value = compile_constant(formula, request.scope.without_state());
  const std::size_t rows = value->shape.empty() ? 1 : value->shape[0];
  if (value->shape.size() <= 1) {
    tuning.given_metric = blame(formula, [&] { return Metric(value->values); });
    return;
  }
  if (value->shape != formula::Shape{rows, rows})
    field.fail(
        fmt::format("this must be a vector or a square matrix, not {}", formula::describe(value->shape)));
  require_room_for_dense(field, rows);
  Matrix matrix(rows, rows);
  matrix.values = value->values;
  tuning.given_metric = blame(formula, [&] { return Metric::dense(matrix); });
  tuning.metric = MetricKind::dense;
}

std::optional<double> read_acceptance(const SamplerRequest& request) {
  const auto field = request.keys.find("target_acceptance");
  if (!field) return std::nullopt;
  if (request.keys.find("step")) field->fail("a step that is given is not tuned; remove this key or 'step'");
  const formula::Value value = compile_constant(field->formula(), request.scope.without_state());
  if (!value->scalar() || !(value->values[0] > 0 && value->values[0] < 1))
    field->fail("this must be a single number between 0 and 1, such as 0.9");
  return value->values[0];
}

Tuning read_tuning(const SamplerRequest& request, const Tunable& kind) {
  const Field& keys = request.keys;
  Tuning tuning{.warmup = request.lengths.warmup,
                .target_acceptance = read_acceptance(request),
                .metric = read_metric_kind(keys, kind),
                .gradients = kind.gradient == models::Gradient::used};
  tuning.adaptation = choose(keys, "adaptation", tuning.gradients ? Adaptation::fisher : Adaptation::stan,
                             {{"fisher", Adaptation::fisher}, {"stan", Adaptation::stan}});
  if (tuning.adaptation == Adaptation::fisher && !tuning.gradients)
    keys["adaptation"].fail("'fisher' needs gradients, which this sampler does not use; choose 'stan'");
  if (tuning.adaptation == Adaptation::stan && tuning.metric == MetricKind::low_rank)
    keys["metric"].fail(
        "only the adaptation 'fisher' learns a low-rank metric; choose 'diagonal' or 'dense'");
  if (tuning.warmup == 0 && !keys.find("step") && !kind.usual_step && !kind.works_without_warmup)
    keys.fail(
        "there is no warm-up to tune the step in; give the sampler a 'step', or the run a warm-up such as "
        "1000");
  if (tuning.warmup == 0 && keys.find("metric") && tuning.metric != MetricKind::unit)
    keys["metric"].fail(
        "there is no warm-up to learn a metric in; give 'inverse_metric', or the run a warm-up such as 1000");
  tuning.heeds_failures =
      kind.heeds_failures && tuning.adaptation == Adaptation::fisher && !tuning.target_acceptance;
  if (keys.find("inverse_metric")) read_given_metric(request, tuning);
  return tuning;
}

void check_dimension(const Field& keys, const Tuning& tuning, std::size_t dimension) {
  if (tuning.given_metric && tuning.given_metric->dimension() != dimension) {
    keys["inverse_metric"].fail(
        fmt::format("this is for {} dimensions, but the sampler moves in {}; give a row "
                    "for each unconstrained coordinate",
                    tuning.given_metric->dimension(), dimension));
  }
  if (tuning.metric == MetricKind::dense) require_room_for_dense(keys, dimension);
}

}  // namespace

bool has_metric(const Field& keys, const Tunable& kind) {
  return keys.find("inverse_metric") || read_metric_kind(keys, kind) != MetricKind::unit;
}

models::Sampler with_tuning(const SamplerRequest& request, const Tunable& kind) {
  std::vector<std::string> known = kind.own_keys;
  known.insert(known.end(), {"step", "metric", "inverse_metric", "adaptation"});
  if (kind.acceptance) known.emplace_back("target_acceptance");
  request.expect_keys(known);

  const bool step_is_tuned = kind.acceptance && !request.keys.find("step");
  models::SettingMaker step;
  if (kind.usual_step && !request.keys.find("step")) {
    step = [usual = *kind.usual_step](Batch& batch) { return Setting(batch.chains, usual); };
  } else if (!step_is_tuned) {
    step = request.setting("step");
  }
  const Tuning tuning = read_tuning(request, kind);
  if (step && !has_metric(request.keys, kind)) {
    models::Sampler fixed =
        request.generic(kind.gradient, [=](Target& target, double* position, Batch& batch) {
          return kind.make(target, position, step(batch), batch);
        });
    fixed.one_chain_only = kind.one_chain_only;
    return fixed;
  }
  models::Sampler sampler = request.generic(
      kind.gradient, [=, keys = request.keys](Target& target, double* position, Batch& batch) {
        const std::size_t dimension = target.grid().elements;
        check_dimension(keys, tuning, dimension);
        Tuning own = tuning;
        if (step_is_tuned)
          own.target_acceptance = tuning.target_acceptance.value_or(kind.acceptance(dimension));
        const auto make = [&](Target& whitened, double* whitened_position, const double* tuned_step) {
          return kind.make(whitened, whitened_position, step ? step(batch) : following(tuned_step), batch);
        };
        return std::make_unique<Tuned>(target, position, std::move(own), make);
      });
  sampler.one_chain_only = true;
  return sampler;
}

models::Sampler with_nuts_keys(const SamplerRequest& request, NutsMaker make) {
  std::size_t max_depth = Nuts::usual_depth;
  if (const auto field = request.keys.find("max_depth")) {
    max_depth = compile_count(field->formula(), request.scope.without_state(), 1);
    if (max_depth > Nuts::deepest)
      field->fail(fmt::format("this must be from 1 to {}, not {}", Nuts::deepest, max_depth));
  }
  const auto make_kernel = [=](Target& target, double* position, Setting step, Batch& /*batch*/) {
    return make(target, position, std::move(step), static_cast<unsigned>(max_depth));
  };
  return with_tuning(request, {.make = make_kernel,
                               .acceptance = [](std::size_t) { return 0.8; },
                               .own_keys = {"max_depth"},
                               .learns_metric = true,
                               .works_without_warmup = true,
                               .heeds_failures = true,
                               .one_chain_only = true});
}

}  // namespace mixwell
