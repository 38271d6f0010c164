#include "verification/invariance/invariance.h"

#include <bit>
#include <cmath>
#include <numeric>

#include "mixwell/models/runs/batch_size.h"
#include "verification/invariance/interplay.h"
#include "verification/kinds/sampler_argument.h"
#include "verification/parallel.h"

namespace mixwell::invariance {
namespace {

constexpr double finest_tolerance = 0.001;
constexpr double coarsest_tolerance = 0.05;
constexpr std::size_t longest = 1'000'000;  // of `thin` and `warmup`

// The shifts are judged after 32 replicates, and then whenever there are a quarter more. The last time there
// are about 4000, which decides a correct sampler even if its draws are worth no more than its starts.
constexpr std::size_t first_replicates = 32;
constexpr std::size_t most_judgements = 23;
constexpr double margin_risk = miss_rate / most_judgements;

/// The test multiplies `thin` by at most this.
constexpr std::size_t most_thinning = 32;
/// The long runs of a sampler with state multiply `thin` by this, and settle for a tolerance no finer than
/// that.
constexpr std::size_t long_thinning = 32;
constexpr double finest_long_tolerance = 0.02;
/// Transitions from a fixed start, at a `thin` of 1.
constexpr std::size_t longest_approach = 8192;

/// The chains that must do for any sampler that does not say otherwise. It is free to refuse fewer.
constexpr std::size_t fewest_in_a_batch = 16;

/// The numbers of chains to try, from the 4 of a usual run, for a sampler that has passed with `many`.
std::vector<std::size_t> few_chains(std::size_t least, std::size_t many) {
  std::vector<std::size_t> counts{std::max<std::size_t>(4, least)};
  for (const std::size_t count : std::to_array<std::size_t>({6, 8, 12, 16, 32, 64})) {
    if (count > least) counts.push_back(count);
  }
  // Nearly as many would show nothing new.
  std::erase_if(counts, [&](std::size_t count) { return 5 * count > 4 * many; });
  return counts;
}

std::size_t divided_up(std::size_t a, std::size_t b) { return (a + b - 1) / b; }

/// Of all the chains of one replicate.
std::size_t starts_in_a_replicate(double tolerance) {
  constexpr std::size_t fewest = 128;
  return std::max(fewest, static_cast<std::size_t>(0.05 / (tolerance * tolerance)));
}

/// The same where calls are dear: so many that the first replicates come near to deciding a correct sampler.
std::size_t starts_if_interpreted(double tolerance) {
  return static_cast<std::size_t>(0.7 / (tolerance * tolerance));
}

std::vector<std::size_t> variables_moved(const TestedSampler& sampler, const JointModel& joint,
                                         const models::Model& model) {
  std::vector<std::size_t> moved(sampler.on.empty() ? joint.parameters : 0);
  std::iota(moved.begin(), moved.end(), 0);
  for (const std::string& name : sampler.on) {
    const std::string place = joint.place + ": the sampler's 'on'";
    moved.push_back(at_place(place, [&] { return model.variable_index(name); }));
    if (moved.back() >= joint.parameters) fail("{}: '{}' is data; list only parameters", place, name);
  }
  return moved;
}

/// The test on one target.
class TargetTest {
 public:
  /// Throws if the target cannot serve.
  TargetTest(const Options& options, const Monitor& monitor, const Result& whole, TargetResult& result)
      : options_(options),
        monitor_(monitor),
        whole_(whole),
        result_(result),
        seed_(Seed(options.seed).derive(result.name)),
        exact_(result.joint),
        moved_(variables_moved(options.sampler, result.joint, exact_.model())) {
    result.statistics = Statistics(exact_, moved_, result.joint.place);
  }

  Finding run() {
    // Enough for two halves of a population to span the space.
    const Ready ready(*this, std::max(fewest_in_a_batch, 2 * result_.statistics.elements + 4));
    const std::size_t least = ready.sampler.least_chains;
    return least > ready.chains ? run(Ready(*this, least)) : run(ready);
  }

 private:
  /// The sampler as it is built for a run of so many chains.
  struct Ready {
    Ready(TargetTest& test, std::size_t count)
        : chains(count),
          start(test.exact_.model(), test.exact_.starts(), count, test.result_.joint.place),
          scope(test.exact_.model()) {
      std::vector<std::size_t> parameters(test.result_.joint.parameters);
      std::iota(parameters.begin(), parameters.end(), 0);
      sampler = test.options_.sampler.build(
          scope, {.chains = count, .warmup = test.options_.warmup, .draws = draws_after_start}, parameters);
    }

    std::size_t chains;
    models::Start start;
    models::SamplerScope scope;
    models::Sampler sampler;
  };

  [[nodiscard]] Trial trial_of(const Ready& ready, std::size_t chains) const {
    return {exact_, result_.statistics, ready.start, ready.sampler, chains, options_.warmup};
  }

  Finding run(const Ready& ready) {
    const models::Sampler& sampler = ready.sampler;
    if (sampler.population) result_.population = ready.chains;
    const Trial trial =
        trial_of(ready, sampler.population ? ready.chains : batch_size(sampler, ready.start.state_size()));
    const Schedule schedule = choose_schedule(trial);
    result_.has_state =
        sampler.has_state ||
        (sampler.foreign &&
         remembers(trial, long_thinning * options_.thin * draws_after_start, seed_.derive("memory")));
    std::vector<std::size_t> few;
    const Interplay interplay = interplay_in(trial, schedule);
    // Code may also go wrong in one place of a batch, or use its size. That would show on any target.
    const bool is_first = &result_ == whole_.targets.data();
    if (interplay != Interplay::none || (sampler.foreign && is_first))
      few = few_chains(sampler.least_chains, trial.chains);
    chains_ = trial.chains;
    sizes_ = 1 + few.size();

    Finding finding = test_invariance(trial, schedule);
    if (finding == Finding::passed && result_.has_state) finding = test_long_runs(trial, seed_);
    if (finding == Finding::passed) finding = test_few_chains(few, schedule, tolerance_of_few(interplay));
    return finding == Finding::passed ? test_reach(trial) : finding;
  }

  [[nodiscard]] Interplay interplay_in(const Trial& trial, const Schedule& schedule) {
    if (trial.sampler.population) return Interplay::certain;
    if (!trial.sampler.foreign || trial.chains == 1) return Interplay::none;
    constexpr std::size_t least_thinning = 8;  // some samplers look at the other chains only now and then
    const std::size_t thin =
        std::max(schedule.thin, (result_.has_state ? long_thinning : least_thinning) * options_.thin);
    const std::size_t transitions = thin * draws_after_start;
    const Seed seed = seed_.derive("interplay");
    const Interplay among_many = find_interplay(trial, transitions, seed);
    const std::vector<std::size_t> few = few_chains(trial.sampler.least_chains, trial.chains);
    if (among_many != Interplay::none || few.empty()) return among_many;
    // Some things happen only among few, such as that no chain moves.
    constexpr std::size_t longer = 4;
    try {
      const Ready ready(*this, few[0]);
      return find_interplay(trial_of(ready, few[0]), longer * transitions, seed);
    } catch (const Cancelled&) {
      throw;
    } catch (const std::exception&) {
      return Interplay::possible;  // independent chains would not mind their number
    }
  }

  /// Small batches make an interpreted sampler many times slower, and its chains may well be independent.
  [[nodiscard]] double tolerance_of_few(Interplay interplay) const {
    if (interplay == Interplay::certain || !options_.sampler.interpreted) return options_.tolerance;
    return std::min(4 * options_.tolerance, coarsest_tolerance);
  }

  /// Every chain of a batch pays for a warm-up, so each should start several times.
  [[nodiscard]] std::size_t batch_size(const models::Sampler& sampler, std::size_t state_size) const {
    const std::size_t starts = starts_in_a_replicate(options_.tolerance);
    if (!options_.sampler.interpreted)
      return chains_in_a_batch(sampler, state_size, starts >= 1024 ? 64 : 16);
    // From about so many numbers, an array costs more than the call that handles it.
    constexpr std::size_t numbers = 2048;
    return std::clamp<std::size_t>(
        std::min(numbers / state_size, starts_if_interpreted(options_.tolerance) / 16), fewest_in_a_batch,
        128);
  }

  /// Of one chain in one replicate.
  [[nodiscard]] std::size_t starts_of_a_chain(const Trial& trial, double tolerance) const {
    const std::size_t usual = divided_up(starts_in_a_replicate(tolerance), trial.chains);
    if (!options_.sampler.interpreted) return usual;
    constexpr std::size_t enough = 32;  // to outweigh the warm-up
    return std::max(usual, std::min(enough, divided_up(starts_if_interpreted(tolerance), trial.chains)));
  }

  /// Makes the replicates from `first` up to `end`, and hands them over in order.
  void replicate(const std::string& activity, std::size_t first, std::size_t end,
                 const std::function<Replicate(std::size_t)>& make,
                 const std::function<void(const Replicate&)>& take) const {
    constexpr std::size_t most_held = 256;
    const Progress progress{activity, static_cast<double>(&result_ - whole_.targets.data()),
                            static_cast<double>(whole_.targets.size())};
    for (; first < end; first += most_held) {
      std::vector<Replicate> made(std::min(most_held, end - first));
      for_each_index(made.size(), [&](std::size_t i) {
        monitor_.report(progress);
        made[i] = make(first + i);
      });
      for (const Replicate& each : made) take(each);
    }
  }

  /// Short runs, which are used for nothing else, find a thinning at which every element moves enough.
  Schedule choose_schedule(const Trial& trial) {
    constexpr std::size_t replicates = 16;
    constexpr std::size_t starts = 16;
    constexpr double to_spare = 1.25;
    const double wanted = to_spare * whole_.least_travel();
    Schedule schedule{.starts = divided_up(starts, trial.chains), .thin = options_.thin};
    std::vector<double> travel;
    for (;; schedule.thin *= 2) {
      Shifts pilot(result_.statistics);
      const Seed seed = seed_.derive("pilot").derive(schedule.thin);
      replicate(
          result_.name + ", finding the sampler's pace", 0, replicates,
          [&](std::size_t i) { return trial.run(schedule, seed.derive(i)); },
          [&](const Replicate& each) { pilot.add(each); });
      travel = pilot.travel();
      if (pilot.share_outside() > 0 || std::ranges::min(travel) >= wanted) break;
      if (schedule.thin < most_thinning * options_.thin) continue;
      // There will be no pass if it is far too slow, and short runs can still show a fault.
      const double slowest = std::ranges::min(travel);
      result_.thin_needed = static_cast<double>(schedule.thin) * wanted / slowest;
      if (slowest < wanted / 2) schedule.thin = options_.thin;
      break;
    }
    // Exact draws matter only as far as the chains leave their starts.
    constexpr double most_exact_draws = 24;
    const double fastest = std::ranges::max(travel);
    schedule.exact_draws =
        static_cast<std::size_t>(std::max(1.0, std::ceil(most_exact_draws * fastest * fastest)));
    // Neighbouring draws of a slow chain say the same, and measuring one costs as much as making it.
    constexpr double slow = 0.4;
    if (fastest < slow) schedule.measured = draws_after_start / 4;
    schedule.starts = starts_of_a_chain(trial, options_.tolerance);
    return schedule;
  }

  [[nodiscard]] Risks risks_of_one_shift() const {
    const std::size_t tests = result_.has_state ? 2 * sizes_ : sizes_;
    const std::size_t arms =
        2 * tests * whole_.targets.size() * result_.statistics.all.size() * most_judgements;
    return {margin_risk, false_alarm_rate / static_cast<double>(arms)};
  }

  /// Adds replicates to `shifts` until they decide.
  Finding decide(const Trial& trial, const Schedule& schedule, double tolerance, Seed seed,
                 const std::string& label, Shifts& shifts) const {
    const Risks risks = risks_of_one_shift();
    std::size_t count = first_replicates;
    for (std::size_t judgement = 0; judgement < most_judgements; ++judgement, count += count / 4) {
      replicate(
          fmt::format("{}, {} replicates{}", result_.name, count, label), shifts.replicates(), count,
          [&](std::size_t i) { return trial.run(schedule, seed.derive(i)); },
          [&](const Replicate& each) { shifts.add(each); });
      if (const auto finding = judge(shifts.from_exact_starts(risks), shifts.share_outside(), tolerance))
        return *finding;
    }
    return Finding::undecided;
  }

  Finding test_invariance(const Trial& trial, const Schedule& schedule) {
    Shifts shifts(result_.statistics);
    const Finding finding =
        decide(trial, schedule, options_.tolerance, seed_.derive("invariance"), "", shifts);
    note(shifts, schedule);
    return conclusion_of(finding) == Conclusion::failed ? finding : pace().value_or(finding);
  }

  /// These runs replace the result only if they find a shift, or cannot rule one out.
  Finding test_further(const Trial& trial, const Schedule& schedule, double tolerance, Seed seed,
                       const std::string& label) {
    Shifts shifts(result_.statistics);
    const Finding finding = decide(trial, schedule, tolerance, seed, label, shifts);
    const bool refused = finding == Finding::not_finite && trial.chains < chains_;
    if (finding != Finding::passed && !refused) note(shifts, schedule);
    return finding;
  }

  /// A state that is drawn afresh every few transitions cannot show what it does as it builds up, as that of
  /// an adaptation which never stops.
  Finding test_long_runs(const Trial& trial, Seed seed) {
    const double tolerance = std::max(options_.tolerance, finest_long_tolerance);
    const Schedule schedule{.starts = divided_up(starts_in_a_replicate(tolerance), trial.chains),
                            .thin = long_thinning * options_.thin,
                            .exact_draws = draws_after_start};
    if (result_.thin >= schedule.thin) return Finding::passed;
    return test_further(trial, schedule, tolerance, seed.derive("long runs"), " of long runs");
  }

  /// Where chains affect one another, a fault may shrink with their number. So the test is repeated with the
  /// first of `counts` that the sampler takes. An error or a NaN is a refusal, which no user could miss.
  Finding test_few_chains(const std::vector<std::size_t>& counts, Schedule schedule, double tolerance) {
    for (const std::size_t chains : counts) {
      try {
        const Ready ready(*this, chains);
        const Trial trial = trial_of(ready, chains);
        const Seed seed = seed_.derive("few chains").derive(chains);
        schedule.starts = starts_of_a_chain(trial, tolerance);
        Finding finding =
            test_further(trial, schedule, tolerance, seed, fmt::format(" of {} chains", chains));
        if (finding == Finding::passed && result_.has_state) finding = test_long_runs(trial, seed);
        if (finding != Finding::not_finite) {
          result_.few_chains = chains;
          result_.few_tolerance = tolerance;
          if (finding != Finding::passed) result_.population = chains;
          return finding;
        }
      } catch (const Cancelled&) {
        throw;
      } catch (const std::exception&) {
        continue;
      }
    }
    return Finding::passed;
  }

  void note(const Shifts& shifts, const Schedule& schedule) {
    result_.thin = schedule.thin;
    result_.replicates = shifts.replicates();
    result_.starts = shifts.starts();
    result_.share_outside = shifts.share_outside();
    result_.shifts = shifts.from_exact_starts(risks_of_one_shift());
    result_.travel = shifts.travel();
    result_.idle_chain = shifts.idle_chain();
    result_.slowest = std::ranges::min_element(result_.travel) - result_.travel.begin();
    result_.lasting_bias_seen = options_.tolerance / result_.travel[result_.slowest];
  }

  /// Nothing if more replicates are needed.
  [[nodiscard]] std::optional<Finding> judge(const std::vector<Shift>& shifts, double share_outside,
                                             double tolerance) const {
    if (share_outside > 0) return Finding::not_finite;
    const auto is_certain = [&](const Shift& shift) { return shift.exceeds(whole_.negligible_shift()); };
    if (std::ranges::any_of(shifts, is_certain)) return Finding::not_invariant;
    // A shift that is small but looks real is followed up, so that the fault is named and not passed.
    const auto is_settled = [&](const Shift& shift) {
      return shift.is_within(tolerance) && std::abs(shift.estimate) < shift.margin + tolerance / 4;
    };
    if (!std::ranges::all_of(shifts, is_settled)) return std::nullopt;
    return Finding::passed;
  }

  /// Nothing if the sampler moves enough.
  std::optional<Finding> pace() {
    // A transform and its inverse move a value by rounding.
    constexpr double no_travel = 1e-26;
    if (result_.idle_chain) return Finding::stuck;
    const double travel = result_.travel[result_.slowest];
    if (travel >= whole_.least_travel()) return std::nullopt;
    if (travel < no_travel) return Finding::stuck;
    result_.thin_needed = std::max(result_.thin_needed, 2 * static_cast<double>(result_.thin));
    return Finding::too_slow;
  }

  /// The variables that the sampler moves start at one point. A population needs its chains apart, so it
  /// starts as in any other run. The rest are exact draws.
  [[nodiscard]] formula::NamedFormulas fixed_starts() const {
    formula::NamedFormulas starts;
    const std::vector<double>& state = result_.statistics.outlying_state;
    for (std::size_t i = 0; i < exact_.starts().size(); ++i) {
      const models::StateVariable& variable = exact_.model().variables()[i];
      if (std::ranges::count(moved_, i) == 0) {
        starts.push_back(exact_.starts()[i]);
      } else if (result_.population == 0) {
        formula::Array point{variable.input->shape, simd::Buffer(variable.input->size)};
        std::copy_n(&state[variable.offset], point.values.size(), point.values.begin());
        starts.push_back({variable.name, {std::move(point), result_.joint.place}});
      }
    }
    return starts;
  }

  Finding test_reach(const Trial& trial) {
    std::optional<models::Start> start;
    try {
      start.emplace(exact_.model(), fixed_starts(), trial.chains, result_.joint.place);
    } catch (const Error&) {
      return Finding::passed;  // a population of integers has no usual start; the pass says what is untested
    }
    // A chain that loses this share of its start in so many transitions needs about four relaxation times.
    const double expected = 2 * static_cast<double>(result_.transitions()) / result_.travel[result_.slowest];
    const std::size_t most = longest_approach * std::bit_ceil(options_.thin);
    for (std::size_t transitions = std::min(most, std::bit_ceil(static_cast<std::size_t>(expected)));;
         transitions *= 2) {
      result_.reach = approach(trial, *start, transitions);
      if (result_.share_outside > 0) return Finding::not_finite;
      if (!result_.reach || result_.reach->reached()) return Finding::passed;
      if (transitions < most) continue;
      const auto& confinement = result_.reach->confinement;
      return confinement && confinement->is_total ? Finding::confined : Finding::unreached;
    }
  }

  std::optional<Reach> approach(const Trial& trial, const models::Start& start, std::size_t transitions) {
    constexpr std::size_t runs = 1536;
    const std::size_t replicates = std::clamp<std::size_t>(runs / trial.chains, 16, 48);
    const Schedule schedule{.starts = divided_up(runs, replicates * trial.chains),
                            .burn_in = transitions / 2,
                            .thin = transitions / 2 / draws_after_start,
                            .exact_draws = 8};
    const Statistics& statistics = result_.statistics;
    const Seed seed = seed_.derive("reach").derive(transitions);
    Shifts shifts(statistics);
    std::vector<std::vector<double>> ends(statistics.elements);
    std::vector<std::vector<double>> exact(statistics.elements);
    replicate(
        fmt::format("{}, {} transitions from a fixed start", result_.name, transitions), 0, replicates,
        [&](std::size_t i) { return trial.run(schedule, seed.derive(i), &start); },
        [&](const Replicate& each) {
          if (each.starts > 0) shifts.add(each);
          for (std::size_t i = 0; i < each.ends.size(); ++i) {
            ends[i].insert(ends[i].end(), each.ends[i].begin(), each.ends[i].end());
            exact[i].insert(exact[i].end(), each.exact_ends[i].begin(), each.exact_ends[i].end());
          }
        });
    if (shifts.replicates() < replicates) return std::nullopt;
    result_.share_outside = shifts.share_outside();
    if (result_.share_outside > 0) return std::nullopt;

    Reach reach{.transitions = transitions, .replicates = replicates};
    const std::vector<Shift> found = shifts.from_fixed_start(margin_risk);
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (is_tail(statistics.all[i].feature) ||
          found[i].is_within(std::abs(reach.shift.estimate) + reach.shift.margin))
        continue;
      reach.furthest = i;
      reach.shift = found[i];
    }
    reach.confinement = find_confinement(statistics, ends, exact);
    return reach;
  }

  const Options& options_;
  const Monitor& monitor_;
  const Result& whole_;
  TargetResult& result_;
  Seed seed_;
  ExactDraws exact_;
  std::vector<std::size_t> moved_;
  std::size_t chains_ = 0;  // of the first runs
  std::size_t sizes_ = 1;   // how many numbers of chains may be tested
};

}  // namespace

TestedSampler sampler_of(const Field& keys, const Registry& registry) {
  TestedSampler sampler{[keys, registry](models::SamplerScope& scope, const models::Lengths& lengths,
                                         const std::vector<std::size_t>& parameters) {
    return registry.build(keys, scope, lengths, parameters);
  }};
  sampler.interpreted = keys.text("kind", "") == python_kind;
  if (const auto on = keys.find("on")) {
    for (const Field& item : on->items()) sampler.on.push_back(item.text());
  }
  return sampler;
}

Result test_sampler(const Options& options, const Monitor& monitor) {
  if (!(options.tolerance >= finest_tolerance && options.tolerance <= coarsest_tolerance))
    fail("--tolerance takes a number from {} to {}", finest_tolerance, coarsest_tolerance);
  if (options.thin == 0 || options.thin > longest) fail("--thin takes a whole number from 1 to {}", longest);
  if (options.warmup > longest) fail("--warmup takes a whole number up to {}", longest);
  if (options.targets.empty()) fail("there is no target to test on; give at least one");

  Result result{options.tolerance, options.seed, options.warmup};
  for (const TestTarget& target : options.targets) {
    result.targets.push_back({target.name, JointModel(target)});
    result.targets.back().compiled = target.compiled;
    result.targets.back().has_users_draws = target.has_users_draws;
  }
  std::vector<std::unique_ptr<TargetTest>> tests;
  tests.reserve(result.targets.size());
  for (TargetResult& target : result.targets)
    tests.push_back(std::make_unique<TargetTest>(options, monitor, result, target));
  for (std::size_t i = 0; i < tests.size(); ++i) {
    try {
      result.targets[i].finding = tests[i]->run();
    } catch (const Cancelled&) {
      throw;
    } catch (const std::exception& error) {
      result.targets[i].error = error.what();
      if (result.targets[i].has_users_draws) result.targets[i].error += " (the starts are drawn by --exact)";
    }
  }
  return result;
}

}  // namespace mixwell::invariance
