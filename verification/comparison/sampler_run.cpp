#include "verification/comparison/sampler_run.h"

#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "mixwell/formula/operations/arrays.h"
#include "verification/experiment/execute/packet.h"

namespace mixwell::comparison {
namespace {

// No model can have a name with a space.
constexpr const char* variables_record = "compared variables";
constexpr double most_numbers_together = 0x1p24;

/// That one replicate stores.
double stored_numbers(const Problem& target, const models::Lengths& lengths) {
  constexpr std::size_t statistics = 2;
  return static_cast<double>(lengths.chains) * static_cast<double>(lengths.draws) *
         static_cast<double>(target.variables.size() + target.state_size + statistics);
}

models::Run::Definition run_definition(const Problem& target, const models::Lengths& lengths) {
  models::Run::Definition run{.place = target.files.model.name, .lengths = lengths, .model = target.model};
  if (target.compares_state()) return run;
  std::vector<formula::Formula> named;
  for (const std::string& variable : target.variables) named.emplace_back(variable, run.place);
  run.record.push_back({variables_record, {std::move(named), run.place}});
  return run;
}

void put_file(Packet& packet, const std::optional<Input>& file) {
  packet.put(file ? 1U : 0U);
  if (file) packet.put(file->name).put(file->bytes);
}

std::optional<Input> take_file(PacketReader& reader) {
  if (reader.number() == 0) return std::nullopt;
  return Input{std::string(reader.text()), std::string(reader.text())};
}

}  // namespace

SamplerRun::SamplerRun(Problem target, Entrant sampler, const RunSettings& settings, const Registry& registry)
    : target_(std::move(target)),
      sampler_(std::move(sampler)),
      settings_(settings),
      pairing_(target_.model, sampler_, registry) {
  run_.emplace(run_definition(target_, settings.lengths), pairing_.constants(),
               [&](models::SamplerScope& scope) {
                 return pairing_.build(scope, settings_.lengths, settings_.metric, facts_);
               });
  choose_what_is_stored();
}

void SamplerRun::choose_what_is_stored() {
  models::Run& run = run_.value();
  const models::Model& model = run.model();
  const auto statistic = [&](const char* name, bool final) {
    const Value value = run.statistic(name);
    return value ? run.store(value, final) : Value();
  };
  Values parameters;
  for (const std::size_t i : model.parameter_indices()) parameters.push_back(model.variables()[i].input);
  const Value compared =
      target_.compares_state() ? join(model.graph(), parameters) : run.find(variables_record);
  if (StateFunction::can_give(model, compared)) {
    variables_.emplace(model, compared);
  } else {
    stored_[variables] = run.store(compared);
  }
  stored_[state] = run.store(join(model.graph(), model.inputs()));
  stored_[evaluations] = statistic("evaluations", false);
  stored_[divergent] = statistic("divergent", false);
  stored_[warmup_evaluations] = statistic("warmup_evaluations", true);
  if (settings_.timed) {
    stored_[warmup_seconds] = statistic("warmup_seconds", true);
    stored_[seconds] = statistic("seconds", true);
  }
  facts_.can_diverge = static_cast<bool>(stored_[divergent]);
  Values wanted(stored_.begin(), stored_.end());
  std::erase(wanted, Value());
  recording_.emplace(run, wanted);
  log_density_.emplace(model, model.log_density_with_jacobians());
  if (!target_.is_fully_known()) balance_.emplace(model);
}

void SamplerRun::add_log_density(Observation& seen, std::span<const double> states) const {
  const std::size_t chains = settings_.lengths.chains;
  const std::size_t draws = settings_.lengths.draws;
  const simd::Buffer all = log_density_.value().at(states, chains * draws);
  if (!std::ranges::all_of(all, [](double density) { return std::isfinite(density); }))
    fail("it returned draws at which the target's log density is not finite");
  if (balance_) seen.imbalances = balance_->imbalances(states, chains, draws);
  const auto count = static_cast<double>(all.size());
  seen.log_density = std::accumulate(all.begin(), all.end(), 0.0) / count;
  seen.log_density_variance = 0;
  for (const double density : all)
    seen.log_density_variance += (density - seen.log_density) * (density - seen.log_density) / count;
}

void SamplerRun::make(std::span<const std::size_t> replicates, const Replicator::Receiver& receive) const {
  const Seed experiment = Seed(settings_.seed).derive(target_.name);
  std::vector<std::array<simd::Buffer, kinds>> arrays(replicates.size());
  std::vector<std::vector<double*>> pointers(replicates.size());
  std::vector<models::Recording::Replicate> all;
  for (std::size_t r = 0; r < replicates.size(); ++r) {
    for (std::size_t k = 0; k < kinds; ++k) {
      if (!stored_[k]) continue;
      arrays[r][k].resize(stored_[k]->size);
      pointers[r].push_back(arrays[r][k].data());
    }
    all.push_back({seeds_of_run(experiment, sampler_.run, replicates[r], true), pointers[r]});
  }
  recording_.value().run_replicates(all);
  for (std::size_t r = 0; r < replicates.size(); ++r) {
    auto& own = arrays[r];
    if (variables_)
      own[variables] = variables_->at(own[state], settings_.lengths.chains * settings_.lengths.draws);
    Observation seen = observe({own[variables], own[evaluations], own[divergent], own[warmup_evaluations],
                                own[warmup_seconds], own[seconds]},
                               target_, settings_.lengths, facts_.population);
    add_log_density(seen, own[state]);
    own = {};
    receive(r, seen.flattened());
  }
}

std::size_t SamplerRun::together() const {
  const auto fitting =
      static_cast<std::size_t>(most_numbers_together / stored_numbers(target_, settings_.lengths));
  return recording_.value().together(std::max<std::size_t>(fitting, 1));
}

double SamplerRun::bytes(const Problem& target, const models::Lengths& lengths) {
  constexpr double working_columns = 16;  // of the diagnostics
  return sizeof(double) * (std::max(stored_numbers(target, lengths), most_numbers_together) +
                           working_columns * static_cast<double>(lengths.chains * lengths.draws));
}

std::uint64_t SamplerRun::hash() const {
  return Seed(target_.hash)
      .derive(std::hash<std::string>{}(packed()))
      .derive(sampler_.keys.value().named_files_hash())
      .key();
}

std::string SamplerRun::packed() const {
  Packet packet;
  const auto& [model, data, reference] = target_.files;
  put_file(packet, model);
  put_file(packet, data);
  put_file(packet, reference);
  const Field& keys = sampler_.keys.value();
  packet.put(target_.name).put(sampler_.run).put(keys.place()).put(keys.json().dump());
  const models::Lengths& lengths = settings_.lengths;
  packet.put(settings_.seed).put(lengths.chains).put(lengths.warmup).put(lengths.draws).put(lengths.thin);
  packet.put(settings_.timed ? 1U : 0U).put(settings_.metric ? 1U : 0U);
  if (settings_.metric) packet.put(static_cast<std::uint64_t>(*settings_.metric));
  return std::move(packet.bytes);
}

std::unique_ptr<Workload> unpack_sampler_run(std::string_view packed, const Registry& registry) {
  PacketReader reader(packed);
  Problem target = read_problem({take_file(reader).value(), take_file(reader), take_file(reader)});
  target.name = reader.text();
  Entrant sampler{.run = std::string(reader.text())};
  const std::string place(reader.text());
  sampler.keys = Field::parse(std::string(reader.text()), place);
  RunSettings settings{.seed = reader.number(),
                       .lengths = {reader.number(), reader.number(), reader.number(), reader.number()},
                       .timed = reader.number() != 0};
  if (reader.number() != 0) settings.metric = static_cast<MetricKind>(reader.number());
  return std::make_unique<SamplerRun>(std::move(target), std::move(sampler), settings, registry);
}

}  // namespace mixwell::comparison
