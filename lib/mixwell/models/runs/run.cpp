#include "mixwell/models/runs/run.h"

#include "mixwell/formula/compiler/axes.h"
#include "mixwell/formula/compiler/compiler.h"
#include "mixwell/models/runs/batch_size.h"

namespace mixwell::models {
namespace {

constexpr std::array<std::pair<const char*, ChainBatch::Cost>, 3> costs{{
    {"gradients", ChainBatch::Cost::gradients},
    {"evaluations", ChainBatch::Cost::evaluations},
    {"seconds", ChainBatch::Cost::seconds},
}};

bool is_final(std::string_view name) {
  return name == "step" || name == "seconds" || name == "inverse_metric" || name.starts_with("warmup_");
}

}  // namespace

Run::Run(const Definition& definition, Scope& constants,
         const std::function<Sampler(SamplerScope&)>& make_sampler)
    : lengths_(definition.lengths),
      model_(definition.model, constants),
      start_(model_, definition.start, lengths_.chains, definition.place),
      sampler_scope_(model_),
      sampler_(abreast_if_possible(make_sampler(sampler_scope_))),
      batch_size_(chains_in_a_batch(sampler_, model_.state_size(), lengths_.chains)),
      statistics_(&sampler_scope_.without_state()),
      records_(model_.scope_at(model_.inputs(), statistics_)) {
  sources_.push_back({model_.inputs(), [](ChainBatch& chains) { return chains.batch().state.data(); }});
  sources_.push_back(
      {{sampler_scope_.iteration()}, [](ChainBatch& chains) { return chains.batch().iteration.data(); }});
  for (const StateVariable& variable : model_.variables()) names_.push_back(variable.name);
  for (const std::string& name : definition.model.derived_names()) names_.push_back(name);

  ChainBatch probe(start_, sampler_, 0, batch_size_, Seed(0));
  previous_ = add_other_state("previous", [](ChainBatch& chains) { return chains.previous(); });
  if (probe.kernel().proposed() != nullptr) {
    add_other_state("proposed", [](ChainBatch& chains) { return chains.kernel().proposed(); });
  }
  add_statistics(probe);

  add_records(definition.model.record);
  add_records(definition.record);
  // A matrix product is the one operation that adds in another order for a batch of one chain.
  const auto multiplies = [&] {
    return !model_.variables().empty() &&
           model_.graph().has_since(
               formula::operations::matrix_product,
               std::ranges::min(model_.inputs(), {}, [](Value input) { return input->id; }));
  };
  shares_batches_ = lengths_.restart == 0 && (lengths_.chains > 1 || !multiplies());
}

bool Run::is_timing(Value stored) const {
  const Values needs = formula::dependencies({quantities_.at(stored->id).value});
  return std::ranges::find_first_of(needs, timings_) != needs.end();
}

void Run::add_records(const NamedFormulas& records) {
  for (const auto& [name, formula] : records) {
    // A bare name asks for what is on offer already.
    if (formula.text() == name) continue;
    if (std::ranges::find(names_, name) != names_.end()) {
      formula.fail(fmt::format("the run already has a '{}'; give this record another name", name));
    }
    records_->define({{name, formula}});
    names_.push_back(name);
  }
  for (const auto& [name, formula] : records) {
    const Value value = formula.text() == name ? compile(formula, *records_) : records_->find(name);
    if (value->random) random_records_.push_back(value);
  }
}

Values Run::add_other_state(const std::string& prefix, std::function<const double*(ChainBatch&)> read) {
  Values inputs;
  for (const StateVariable& variable : model_.variables())
    inputs.push_back(model_.graph().input(variable.input->shape));
  const std::shared_ptr<Scope> there = model_.scope_at(inputs, model_.constants());
  const auto offer = [&](const std::string& name) {
    statistics_.bind(prefix + "." + name, [there, name] { return there->find(name); });
  };
  for (const StateVariable& variable : model_.variables()) offer(variable.name);
  for (const std::string& name : model_.definition().derived_names()) offer(name);
  sources_.push_back({inputs, std::move(read)});
  return inputs;
}

void Run::add_statistics(ChainBatch& probe) {
  for (const auto& [name, which] : statistic_names) {
    if (probe.kernel().statistic(which) == nullptr) continue;
    add_statistic(
        name, {}, [which = which](ChainBatch& chains) { return chains.kernel().statistic(which); },
        which == Statistic::accepted || which == Statistic::divergent);
  }
  if (const InverseMetric metric = probe.kernel().inverse_metric(); metric.values != nullptr) {
    add_statistic("inverse_metric", Shape(metric.dense ? 2 : 1, metric.dimension),
                  [](ChainBatch& chains) { return chains.kernel().inverse_metric().values; });
  }
  for (const auto& [name, cost] : costs) {
    add_statistic(name, {}, [cost = cost](ChainBatch& chains) { return chains.new_cost(cost); });
    add_statistic(std::string("warmup_") + name, {},
                  [cost = cost](ChainBatch& chains) { return chains.warmup_cost(cost); });
  }
  const std::vector<OwnStatistic> own = probe.kernel().own_statistics();
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (std::ranges::count(names_, own[i].name) > 0)
      fail("the sampler reports '{}', but the run already has one; rename one of the two", own[i].name);
    add_statistic(own[i].name, {}, [i](ChainBatch& chains) { return chains.own_statistic(i); });
    own_statistics_.push_back(own[i].name);
  }
  timings_ = {statistics_.find("seconds"), statistics_.find("warmup_seconds")};
}

void Run::add_statistic(const std::string& name, const Shape& shape,
                        std::function<const double*(ChainBatch&)> read, bool logical) {
  const Value input = model_.graph().input(shape, {.logical = logical});
  sources_.push_back({{input}, std::move(read)});
  statistics_.bind(name, input);
  names_.push_back(name);
}

Value Run::stored(std::string_view name) {
  if (const auto found = stored_.find(name); found != stored_.end()) return found->second;
  if (std::ranges::find(names_, name) == names_.end()) return {};
  const Value value = records_->find(name);
  return stored_[std::string(name)] = store(value, is_final(name) && value == statistics_.find(name));
}

Value Run::lost(Value stored) {
  const Values needs = formula::dependencies({quantities_.at(stored->id).value});
  Values state;
  for (const StateVariable& variable : model_.variables()) {
    if (variable.type || std::ranges::find(needs, variable.input) != needs.end())
      state.push_back(variable.input);
  }
  const Value test = formula::call("any", {formula::call("is_nan", {join(model_.graph(), state)})});
  Value& array = lost_[test->id];
  return array ? array : array = store(test, true);
}

Value Run::store_start(Value value) {
  const Value array = store(value, true);
  quantities_[array->id].moment = Moment::start;
  return array;
}

Value Run::store_late(Value value) {
  const Value array = store(value, true);
  quantities_[array->id].moment = Moment::late;
  return array;
}

Value Run::store(Value value, bool final) {
  Shape shape = value->shape;
  if (!final) shape.insert(shape.begin(), lengths_.draws);
  shape.insert(shape.begin(), lengths_.chains);
  const bool random = start_.random() || sampler_.random || value->random;
  const Value array = model_.graph().input(shape, {.random = random, .logical = value->logical});
  quantities_[array->id] = {value, final ? Moment::end : Moment::each_draw};
  using formula::Axis;
  return with_axes(array, {Axis::chain, final ? Axis::element : Axis::draw});
}

}  // namespace mixwell::models
